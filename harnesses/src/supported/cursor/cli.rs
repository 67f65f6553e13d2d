//! The CLI's approvals, off switches and trust, which it keeps for each project.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::candidate::{Candidate, Origin, StoredList, Verdict, deciding_stop};
use super::editor::EditorState;
use crate::document::{self, Diagnostic, Location};
use crate::host::{Host, Os};
use crate::model::entry::{Scope, State, Stop};
use crate::reading::Reading;

const HASH_DIGITS: usize = 16;

pub struct CliState {
    /// The nearest folder that holds `.git`, else the session's.
    pub root: PathBuf,
    /// Whether the CLI has left any state for this project.
    pub in_use: bool,
    pub trusts: bool,
    approvals: StoredList,
    approved_names: HashSet<String>,
    off: StoredList,
}

impl CliState {
    pub fn read(reading: &mut Reading) -> Self {
        let host = reading.host;
        let root = host.ancestors(&host.cwd).find(|folder| host.exists(&folder.join(".git")));
        let root = root.unwrap_or(&host.cwd).to_owned();
        let moved = host.config_path("CURSOR_DATA_DIR");
        let data = moved.clone().unwrap_or_else(|| host.home.join(".cursor"));
        let state = data.join("projects").join(slug(&root));
        let files = [".workspace-trusted", "mcp-approvals.json", "mcp-disabled.json"];
        let files = files.map(|name| state.join(name));
        let [marker, approvals, off] = &files;
        let approvals = list(reading, approvals);
        let names = approvals.items.iter().flatten().filter_map(|item| approved_name(item));
        let kept_in_project =
            moved.is_some_and(|path| host.files.real_path(&path).starts_with(&root));
        Self {
            in_use: files.iter().any(|file| host.may_exist(file)),
            trusts: !kept_in_project && marks_trust(host, marker, &root),
            approved_names: names.map(str::to_owned).collect(),
            approvals,
            off: list(reading, off),
            root,
        }
    }

    /// Gives a verdict to each candidate that the CLI reads.
    pub fn judge(&self, editor: &EditorState, candidates: &mut [Candidate]) {
        let mut project: HashMap<String, Location> = HashMap::new();
        for Candidate { server, origin, .. } in &*candidates {
            if matches!(origin, Origin::Project { cli: true, .. }) {
                project.insert(server.entry.name.clone(), server.entry.at.clone());
            }
        }
        for candidate in candidates {
            let name = candidate.server.entry.name.as_str();
            let stop = match (&candidate.origin, project.get(name)) {
                (Origin::Plugin(_) | Origin::Project { cli: false, .. }, _) => continue,
                (Origin::User, Some(winner)) => Some(Stop::shadowed(Scope::Project, winner)),
                _ => {
                    let names = [name, &editor.identifier(candidate)];
                    let off =
                        self.off.switches_off(&names, "switched off in the CLI", &enable(name));
                    deciding_stop([off, self.unapproved(candidate)])
                }
            };
            candidate.in_cli = Some(Verdict { in_use: self.in_use, stop });
        }
    }

    /// Whether an approval bears the server's name but not the hash expected of its definition.
    /// Nobody has reproduced the hash for every entry, so such an approval counts.
    pub fn approves_by_name_only(&self, candidate: &Candidate) -> bool {
        let name = &candidate.server.entry.name;
        let hashed = json!({
            "path": self.root.to_string_lossy(),
            "server": candidate.server.as_written.to_json(),
        });
        let mut hash = hex::encode(Sha256::digest(hashed.to_string()));
        hash.truncate(HASH_DIGITS);
        let exact = |items: &HashSet<String>| items.contains(&format!("{name}-{hash}"));
        self.approved_names.contains(name) && !self.approvals.items.as_ref().is_ok_and(exact)
    }

    /// The stop of a server that the user has not approved.
    fn unapproved(&self, candidate: &Candidate) -> Option<Stop> {
        let name = &candidate.server.entry.name;
        let (state, text) = match &self.approvals.items {
            Err(stop) => return Some(stop.clone()),
            Ok(_) if self.approved_names.contains(name) => return None,
            Ok(_) if candidate.origin == Origin::User => (
                State::Unknown,
                "not approved in the CLI, which some versions require of the user's own servers",
            ),
            Ok(_) => (State::Pending, "not yet approved for this project in the CLI"),
        };
        let at = if self.in_use { self.approvals.at.clone() } else { Location::default() };
        Some(state.because(Diagnostic::explanation(text).at(&at).fix(enable(name))))
    }
}

fn enable(name: &str) -> String {
    format!("Run `{}`", command("enable", name))
}

/// The name is quoted: it may come from a stranger's project, and users paste this into a shell.
pub fn command(verb: &str, name: &str) -> String {
    format!("agent mcp {verb} {}", Os::CURRENT.quote(name).unwrap_or("NAME".into()))
}

/// The name of the folder in which the CLI keeps a project's state.
fn slug(root: &Path) -> String {
    let path = root.to_string_lossy();
    let words = path.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Two folders can share a slug, so a marker that names a folder must name this one.
fn marks_trust(host: &Host, marker: &Path, root: &Path) -> bool {
    host.read_text(marker).is_some_and(|text| {
        let record: Value = serde_json::from_str(&text).unwrap_or_default();
        record["workspacePath"].as_str().is_none_or(|path| host.same_path(path, root))
    })
}

fn approved_name(item: &str) -> Option<&str> {
    let (name, hash) = item.rsplit_once('-')?;
    (hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(name)
}

fn list(reading: &mut Reading, file: &Path) -> StoredList {
    let parse = |bytes: Vec<u8>| {
        let list = serde_json::from_str::<Vec<Value>>(&document::text_of(&bytes));
        let fix = "Delete the file, and set the servers again with `agent mcp`";
        let fault = |_| Diagnostic::malformed(&Location::file(file), "it is not a JSON list", fix);
        list.map(Value::from).map_err(fault)
    };
    let stored = reading.host.read_small(file).map_or(Ok(Value::Null), |bytes| parse(bytes?));
    let stored = stored.map_err(|fault| reading.unknown(&fault));
    StoredList::new(reading, file, stored.as_ref())
}
