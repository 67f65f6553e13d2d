//! VS Code's stored trust and its switches for single servers.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::document::{Diagnostic, Location};
use crate::host::Host;
use crate::model::entry::{Entry, Scope, State, Stop};
use crate::reading::{Reading, state_db};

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
        stored.trusted = match trust {
            Some(folders) => {
                Some(host.cwd.ancestors().any(|it| folders.contains(&host.spelling(it))))
            }
            None => (!host.exists(&global) && stored.unreadable.is_none()).then_some(false),
        };
        stored
    }

    /// Lays a database's switches over those so far, and returns the folders that it trusts.
    fn take_in(&mut self, reading: &mut Reading, database: &Path) -> Option<Arc<HashSet<String>>> {
        let host = reading.host;
        let content = host.once(database, "switches and trust", || {
            let values = state_db::read(host, database, [SWITCHES, "content.trust.model.key"]);
            values.map(|[switches, trust]| (switches, trusted_folders(host, &trust).map(Arc::new)))
        });
        match &*content {
            Ok((switches, trust)) => {
                let at = Location::file(database);
                let switch = |pair: &Value| {
                    Some((pair[0].as_str()?.to_owned(), (pair[1] != false, at.clone())))
                };
                self.switches.extend(switches.as_array().into_iter().flatten().filter_map(switch));
                trust.clone()
            }
            Err(fault) => {
                self.unreadable = Some(reading.unknown(fault));
                None
            }
        }
    }

    /// For an entry in one of VS Code's own two files: the ids of other servers are not known.
    pub fn stop(&self, host: &Host, entry: &Entry) -> Option<Stop> {
        let file = if entry.scope == Scope::Project { "ws0" } else { "usrlocal" };
        match self.switches.get(&format!("mcp.config.{file}.{}", entry.name)) {
            Some((false, at)) => {
                let reason = Diagnostic::explanation("disabled in VS Code").at(at);
                Some(State::Disabled.because(reason.fix("Enable it in the Extensions view")))
            }
            _ if host.accept_prompts => None,
            _ => self.unreadable.clone(),
        }
    }
}

fn trusted_folders(host: &Host, trust: &Value) -> Option<HashSet<String>> {
    let records = trust["uriTrustInfo"].as_array()?.iter().filter(|it| it["trusted"] == true);
    let local = records.map(|record| &record["uri"]).filter(|uri| uri["scheme"] == "file");
    let paths = local.filter_map(|uri| uri["fsPath"].as_str().or(uri["path"].as_str()));
    Some(paths.map(|path| host.spelling(Path::new(path))).collect())
}
