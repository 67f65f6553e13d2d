//! VS Code's stored trust and its switches for single servers.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::document::{Diagnostic, Location};
use crate::host::{Host, Os};
use crate::model::entry::{Entry, Scope, State, Stop};
use crate::reading::{Reading, state_db};

const SWITCHES: &str = "mcp.enablement";

pub struct StoredState {
    /// `None` if the editor has state, but no list of trusted folders that can be read.
    pub trusted: Option<bool>,
    /// The servers that are switched off, by id, with the database that says so.
    switched_off: HashMap<String, Location>,
    unreadable: Option<Stop>,
}

impl StoredState {
    pub fn read(reading: &mut Reading, data: &Path) -> Self {
        let host = reading.host;
        let mut stored = Self { trusted: None, switched_off: HashMap::new(), unreadable: None };
        let global = state_db::global(data);
        // Newer releases keep trust in a store that all editions share.
        let shared = host.home.join(".vscode-shared/sharedStorage/state.vscdb");
        let trust =
            stored.read_database(reading, &shared).or(stored.read_database(reading, &global));
        if let Some(workspace) = state_db::workspace(reading, data) {
            stored.read_database(reading, &workspace.database);
        }
        stored.trusted = match trust {
            Some(folders) => {
                Some(host.cwd.ancestors().any(|path| folders.contains(&host.spelling(path))))
            }
            None => (!host.exists(&global) && !host.exists(&shared) && stored.unreadable.is_none())
                .then_some(false),
        };
        stored
    }

    /// Lays a database's switches over those so far, and returns the folders that it trusts.
    fn read_database(
        &mut self,
        reading: &mut Reading,
        database: &Path,
    ) -> Option<Arc<HashSet<String>>> {
        let host = reading.host;
        let content = host.cached(database, "switches and trust", || {
            let values = state_db::read(host, database, [SWITCHES, "content.trust.model.key"]);
            values.map(|[switches, trust]| (switches, trusted_folders(host, &trust).map(Arc::new)))
        });
        match &*content {
            Ok((switches, trust)) => {
                for pair in switches.as_array().into_iter().flatten() {
                    let Some(id) = pair[0].as_str() else { continue };
                    if pair[1] == false {
                        self.switched_off.insert(id.to_owned(), Location::file(database));
                    } else {
                        self.switched_off.remove(id);
                    }
                }
                trust.clone()
            }
            Err(fault) => {
                self.unreadable = Some(reading.unknown(fault));
                None
            }
        }
    }

    /// Why an entry is switched off. It must be from one of VS Code's own two files, because the
    /// ids of other servers are not known.
    pub fn stop(&self, host: &Host, entry: &Entry) -> Option<Stop> {
        let file = if entry.scope == Scope::Project { "ws0" } else { "usrlocal" };
        match self.switched_off.get(&format!("mcp.config.{file}.{}", entry.name)) {
            Some(at) => {
                let reason = Diagnostic::explanation("disabled in VS Code").at(at);
                Some(State::Disabled.because(reason.fix("Enable it in the Extensions view")))
            }
            _ if host.accept_prompts => None,
            _ => self.unreadable.clone(),
        }
    }
}

fn trusted_folders(host: &Host, trust: &Value) -> Option<HashSet<String>> {
    let records =
        trust["uriTrustInfo"].as_array()?.iter().filter(|record| record["trusted"] == true);
    let local = records.map(|record| &record["uri"]).filter(|uri| uri["scheme"] == "file");
    let paths = local.filter_map(|uri| uri["fsPath"].as_str().or(uri["path"].as_str()));
    // On Windows, `path` has a slash before the drive.
    let has_drive = |path: &&str| host.os == Os::Windows && path.get(1..2) == Some(":");
    let paths = paths.map(|path| path.strip_prefix('/').filter(has_drive).unwrap_or(path));
    Some(paths.map(|path| host.spelling(Path::new(path))).collect())
}
