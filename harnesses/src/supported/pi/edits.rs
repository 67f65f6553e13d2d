//! Writes each change of a trim into the file where it takes effect.

use std::collections::BTreeMap;

use serde_json::Value;

use super::profile::SERVERS;
use super::servers::Server;
use super::tools::Lookups;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::EntryId;

pub fn plan(servers: &BTreeMap<EntryId, Server>, lookups: &Lookups, trim: &Trim) -> Vec<Edit> {
    let (mut edits, hidden) = (Edits::default(), trim.names_by_entry());
    let indirect = lookups.indirect_exposure().filter(|_| trim.defer);
    for server in servers.values() {
        if trim.switch_off.contains(&server.id) {
            set(&mut edits, server, &["enabled"], false);
            continue;
        }
        let hidden = hidden.get(&server.id).map_or(&[][..], Vec::as_slice);
        hidden.iter().for_each(|tool| hide(&mut edits, server, tool));
        if let Some(exposure) = indirect {
            defer(&mut edits, server, hidden, exposure);
        }
    }
    edits.finish()
}

fn hide(edits: &mut Edits, server: &Server, tool: &str) {
    if tool.contains('*') {
        let server = &server.name;
        edits.step(format!(
            "Hide `{tool}` in the `toolExposure` of `{server}`, where `*` covers other tools too"
        ));
    } else {
        set(edits, server, &["toolExposure", tool], "hidden");
    }
}

/// Replaces each `direct` of the server by `exposure`, except for the tools that are being hidden.
fn defer(edits: &mut Edits, server: &Server, hidden: &[&str], exposure: &str) {
    if server.definition.text("exposure") == Some("direct") {
        set(edits, server, &["exposure"], exposure);
    }
    for (tool, present) in server.definition.pairs_of("toolExposure") {
        if present == "direct" && !hidden.contains(&tool) {
            set(edits, server, &["toolExposure", tool], exposure);
        }
    }
}

/// Writes where the first of `keys` is set now, since a project's override replaces it as a whole.
/// A new key goes into the server's definition.
fn set(edits: &mut Edits, server: &Server, keys: &[&str], value: impl Into<Value>) {
    let present = keys.first().and_then(|key| server.definition.get(key));
    let file = &*present.unwrap_or(&server.definition).at.path;
    edits.set(file, &[&[SERVERS, &server.name], keys].concat(), value);
}
