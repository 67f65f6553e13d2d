//! One server, with every entry that configures it.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EntryRow, Status, Transport};
use crate::audit::{Audit, ServerGroup};
use crate::base::redact::{Mask, Safe, SafeJson};
use crate::judge::grade::{Grade, Reviews};
use crate::mcp::catalog::Listed;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ServerRow {
    pub name: Safe,
    pub names: Vec<Safe>,
    /// `npm:`, `pypi:`, `image:`, `git:`, `host:` or `command:`, and a name that holds no credential.
    pub identity: Option<Safe>,
    pub transport: Option<Transport>,
    /// `listed` if any harness's launch was; see `configured_in` for each.
    pub status: Status,
    /// The lowest in any harness.
    pub grade: Option<Grade>,
    pub score: Option<u32>,
    /// The most in any harness, as are the tokens.
    pub tools: Option<usize>,
    pub tokens: Option<usize>,
    pub tokens_if_all_loaded: Option<usize>,
    pub configured_in: Vec<EntryRow>,
    /// Each different answer that it gave.
    pub listings: Vec<Listing>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    /// What the server says of itself.
    pub server_name: Option<Safe>,
    pub server_version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub instructions: Option<Safe>,
    /// Whole definitions, before any harness filters them.
    pub tools: Vec<SafeJson>,
}

impl ServerRow {
    pub fn new(audit: &Audit, reviews: &Reviews, server: &ServerGroup, mask: &Mask) -> Self {
        let mut answers: Vec<&Listed> = Vec::new();
        let mut entries = Vec::new();
        for reference in &server.entries {
            let member = audit.loadouts[reference.loadout].member(reference.entry);
            let is_launched = audit.outcome(*reference).remembered.is_none();
            let listing = member.filter(|_| is_launched).map(|member| {
                let known = answers.iter().position(|known| known.same_answer(&member.listed));
                known.unwrap_or_else(|| {
                    answers.push(&member.listed);
                    answers.len() - 1
                })
            });
            entries.push(EntryRow { listing, ..EntryRow::new(audit, reviews, *reference, mask) });
        }
        let names: IndexSet<Safe> = entries.iter().map(|entry| entry.name.clone()).collect();
        let most = |count: fn(&EntryRow) -> Option<usize>| entries.iter().filter_map(count).max();
        Self {
            name: names.first().cloned().unwrap_or_default(),
            names: names.into_iter().collect(),
            identity: audit.identity(server).map(|identity| mask.line(&identity.id())),
            transport: entries.iter().find_map(|entry| entry.transport),
            status: entries.iter().map(|entry| entry.status).min().unwrap_or(Status::NotLaunched),
            grade: entries.iter().filter_map(|entry| entry.grade).min(),
            score: entries.iter().filter_map(|entry| entry.score).min(),
            tools: most(|entry| entry.tools),
            tokens: most(|entry| entry.tokens),
            tokens_if_all_loaded: most(|entry| entry.tokens_if_all_loaded),
            listings: answers.into_iter().map(|listed| Listing::new(listed, mask)).collect(),
            configured_in: entries,
        }
    }

    pub fn loads(&self) -> bool {
        self.configured_in.iter().any(|entry| entry.enabled)
    }
}

impl Listing {
    pub fn new(listed: &Listed, mask: &Mask) -> Self {
        Self {
            server_name: listed.server_name.clone(),
            server_version: listed.server_version.clone(),
            protocol_version: listed.protocol_version.clone(),
            instructions: listed.catalogue.instructions.as_deref().map(|text| mask.text(text)),
            tools: listed.catalogue.tools.iter().map(|tool| mask.json(tool.clone())).collect(),
        }
    }
}
