//! VS Code's stored trust and its switches for single servers.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::document::Location;
use crate::entry::{Entry, Reason, Scope, State, Stop};
use crate::host::Host;
use crate::reading::Reading;
use crate::state_db;

const SWITCHES: &str = "mcp.enablement";

pub struct Stored {
    /// `None` if the editor has state, but no list of trusted folders that can be read.
    pub trusted: Option<bool>,
    /// By a server's id: whether it is on, and where that is stored.
    switches: HashMap<String, (bool, Location)>,
    unreadable: Option<Stop>,
}

impl Stored {
    pub fn read(reading: &mut Reading, data: &Path) -> Self {
        let host = reading.host;
        let mut stored = Self { trusted: None, switches: HashMap::new(), unreadable: None };
        let global = state_db::global(data);
        let trust = stored.take_in(reading, &global);
        if let Some(workspace) = state_db::workspace(reading, data) {
            stored.take_in(reading, &workspace.database);
        }
        stored.trusted = match trust["uriTrustInfo"].as_array() {
            Some(records) => Some(records.iter().any(|record| covers(host, record))),
            None => (!host.exists(&global) && stored.unreadable.is_none()).then_some(false),
        };
        stored
    }

    /// Lays a database's switches over those so far, and returns its record of trust.
    fn take_in(&mut self, reading: &mut Reading, database: &Path) -> Value {
        match state_db::read(reading.host, database, [SWITCHES, "content.trust.model.key"]) {
            Ok([switches, trust]) => {
                let at = Location::file(database);
                let switch = |pair: &Value| {
                    Some((pair[0].as_str()?.to_owned(), (pair[1] != false, at.clone())))
                };
                self.switches.extend(switches.as_array().into_iter().flatten().filter_map(switch));
                trust
            }
            Err(fault) => {
                self.unreadable = Some(reading.unknown(&fault));
                Value::Null
            }
        }
    }

    /// For an entry in one of VS Code's own two files: the ids of other servers are not known.
    pub fn stop(&self, host: &Host, entry: &Entry) -> Option<Stop> {
        let file = if entry.scope == Scope::Project { "ws0" } else { "usrlocal" };
        match self.switches.get(&format!("mcp.config.{file}.{}", entry.name)) {
            Some((false, at)) => {
                let reason = Reason::new("disabled in VS Code").at(at);
                Some(State::Disabled.because(reason.fix("Enable it in the Extensions view")))
            }
            _ if host.accept_prompts => None,
            _ => self.unreadable.clone(),
        }
    }
}

fn covers(host: &Host, record: &Value) -> bool {
    let uri = &record["uri"];
    let Some(path) = uri["fsPath"].as_str().or(uri["path"].as_str()) else { return false };
    record["trusted"] == true
        && uri["scheme"] == "file"
        && host.cwd.ancestors().any(|folder| host.same_path(path, folder))
}
