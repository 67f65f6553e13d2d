//! Short hashes that tell whether two reports, tool lists or definitions are the same. They are made
//! of masked text only, so they tell nothing of a secret.
//!
//! Users store them as `report_id`, `tools_id` and `definition_id`, so what goes into each must
//! never change.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::installed::{EntryRow, Installed, Listing, ServerRow};
use crate::base::redact::{Safe, SafeJson, safe};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Fingerprint(u64);

/// The fingerprints of a tool list. They do not depend on the order of its tools or keys.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Tools {
    pub id: Fingerprint,
    pub each: Vec<Tool>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Tool {
    pub name: Safe,
    pub definition: Fingerprint,
}

impl Fingerprint {
    fn of(value: &impl Serialize) -> Self {
        let hash = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
        Self(hash.iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// The fingerprint is the same for every copy of a report, however it is indented.
    pub fn of_report(report: &Installed) -> Self {
        let Installed { machine, request, .. } = report;
        let harnesses = BTreeMap::from_iter(&report.harnesses).into_iter().map(|(id, row)| {
            (id.as_str(), json!({"servers": row.servers, "missing": row.missing, "unknown": row.unknown, "tools": row.tools, "tokens": row.tokens}))
        });
        Self::of(&json!({
            "schema_version": report.schema_version,
            "toolscore_version": report.toolscore_version,
            "generated_at": report.time().map(jiff::Timestamp::as_second),
            "machine": {"id": machine.id, "user": machine.user, "project": machine.folders.project, "os": machine.os},
            "request": {"launch": request.launch, "only": request.only, "harnesses": request.harnesses},
            "complete": report.complete,
            "harnesses": harnesses.collect::<Value>(),
            "servers": report.servers.iter().map(hashed_server).collect::<Value>(),
            "findings": report.verdict.findings,
            "ignored": report.verdict.ignored,
        }))
    }

    /// Fixed-width hex, so that the texts sort as the numbers do.
    pub fn text(self) -> Safe {
        safe!("{:016x}", self.0)
    }
}

fn hashed_server(server: &ServerRow) -> Value {
    const ENTRY_KEYS: &str = "harness scope config_path line name enabled state status transport \
        command version runs tools tokens grade listing";
    let entry = |entry: &EntryRow| -> Value {
        let mut all = json!(entry);
        ENTRY_KEYS.split(' ').filter_map(|key| Some((key, all.get_mut(key)?.take()))).collect()
    };
    let listing = |listing: &Listing| json!({"server_version": listing.server_version, "tools": Tools::of(listing)});
    json!({
        "name": server.name,
        "identity": server.identity,
        "configured_in": server.configured_in.iter().map(entry).collect::<Value>(),
        "listings": server.listings.iter().map(listing).collect::<Value>(),
    })
}

impl Tools {
    pub fn of(listing: &Listing) -> Self {
        let tool = |tool: &SafeJson| {
            let mut sorted = tool.value().clone();
            sorted.sort_all_objects();
            Tool {
                name: tool.text_at("/name").unwrap_or_default(),
                definition: Fingerprint::of(&sorted),
            }
        };
        let mut each: Vec<Tool> = listing.tools.iter().map(tool).collect();
        each.sort();
        Self { id: Fingerprint::of(&each), each }
    }
}
