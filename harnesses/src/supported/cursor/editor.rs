//! The editor's approvals and off switches.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::candidate::{Candidate, Origin, StoredList, Verdict, deciding_stop};
use crate::document::{Diagnostic, Location, Node};
use crate::host::{Host, file_name};
use crate::model::entry::{State, Stop};
use crate::model::written::Field;
use crate::reading::mcp_json::expander::Expander;
use crate::reading::mcp_json::server::{Reach, Server};
use crate::reading::{Reading, state_db};

const SWITCH_ON: &str = "Switch it on in Cursor's MCP settings";

pub fn data_folder(host: &Host) -> PathBuf {
    host.app_config_dir().join("Cursor/User")
}

pub struct EditorState {
    /// Whether the editor has left any state on this machine.
    pub in_use: bool,
    pub imports_claude_plugins: bool,
    /// How many tools are switched off. Which ones is stored in a form that is not known.
    /// `None` if not even that can be read.
    pub tools_off: Option<usize>,
    has_opened_folder: bool,
    folder_name: String,
    approvals: StoredList,
    /// The identifiers that have an approval, for whichever definition.
    once_approved: HashSet<String>,
    off_everywhere: StoredList,
    off_here: StoredList,
}

impl EditorState {
    pub fn read(reading: &mut Reading) -> Self {
        let host = reading.host;
        let data = data_folder(host);
        let global = state_db::global(&data);
        let workspace = state_db::workspace(reading, &data);
        let keys = [
            "cursor/approvedProjectMcpServers",
            "cursor/disabledGlobalMcpServers",
            "cursor/thirdPartyExtensibilityEnabled",
        ];
        let stored = state_db::read(host, &global, keys).map_err(|fault| reading.unknown(&fault));
        let approvals = StoredList::new(reading, &global, stored.as_ref().map(|[list, ..]| list));
        let local = workspace.as_ref().map_or(global.as_path(), |workspace| &workspace.database);
        let stored_here = match &workspace {
            Some(_) => state_db::read(host, local, ["cursor/disabledMcpServers"]),
            None => Ok([Value::Null]),
        };
        let stored_here = stored_here.map_err(|fault| reading.unknown(&fault));
        let folder = workspace.as_ref().map_or(&host.cwd, |workspace| &workspace.folder);
        let in_use = workspace.is_some() || stored.is_err() || host.exists(&global);
        let imports = |[.., switch]: &[Value; 3]| switch != false && switch != "false";
        let hashed = approvals.items.iter().flatten().filter_map(|item| item.rsplit_once(':'));
        Self {
            in_use,
            imports_claude_plugins: in_use && stored.as_ref().map_or(true, imports),
            tools_off: tools_off(host, &global),
            has_opened_folder: workspace.is_some(),
            folder_name: file_name(folder).into_owned(),
            once_approved: hashed.map(|(identifier, _)| identifier.to_owned()).collect(),
            approvals,
            off_everywhere: StoredList::new(
                reading,
                &global,
                stored.as_ref().map(|[_, off, _]| off),
            ),
            off_here: StoredList::new(reading, local, stored_here.as_ref().map(|[off]| off)),
        }
    }

    pub fn identifier(&self, candidate: &Candidate) -> String {
        let name = &candidate.server.entry.name;
        match &candidate.origin {
            Origin::User => format!("user-{name}"),
            Origin::Project { .. } => format!("project-0-{}-{name}", self.folder_name),
            Origin::Plugin(plugin) => format!("plugin-{plugin}-{name}"),
        }
    }

    /// An approval names a folder by its last part only, so a clone of the same name would inherit
    /// it. It shows trust only if the editor has also opened this very folder.
    pub fn trusts(&self, host: &Host, candidates: &[Candidate]) -> bool {
        let approved = |candidate: &Candidate| {
            matches!(candidate.origin, Origin::Project { editor: true, .. })
                && self.unapproved(host, candidate).is_none()
        };
        self.has_opened_folder && candidates.iter().any(approved)
    }

    /// Gives a verdict to each candidate that the editor reads.
    pub fn judge(&self, host: &Host, candidates: &mut [Candidate]) {
        let mut taken_urls: HashMap<String, Stop> = HashMap::new();
        for candidate in candidates {
            let (server, identifier) = (&candidate.server, self.identifier(candidate));
            let off = |list: &StoredList, text| list.switches_off(&[&identifier], text, SWITCH_ON);
            let by_origin = match candidate.origin {
                Origin::Project { editor: false, .. } => continue,
                Origin::Project { .. } => self.unapproved(host, candidate),
                _ => off(&self.off_everywhere, "switched off in the editor, for every workspace"),
            };
            let here = off(&self.off_here, "switched off in the editor, for this workspace");
            let mut stop = deciding_stop([here, by_origin]);
            let competes = !matches!(candidate.origin, Origin::Project { .. })
                && matches!(server.reach, Some(Reach::Remote(_)))
                && server.entry.loads()
                && stop.is_none();
            if let Some(url) = server.url().filter(|_| competes) {
                stop = taken_urls.get(url).cloned();
                taken_urls.entry(url.to_owned()).or_insert_with(|| same_url(server));
            }
            candidate.in_editor = Some(Verdict { in_use: self.in_use, stop });
        }
    }

    /// The stop of a project's server that the user has not approved as it now stands.
    fn unapproved(&self, host: &Host, candidate: &Candidate) -> Option<Stop> {
        let approvals = match &self.approvals.items {
            Ok(approvals) => approvals,
            Err(stop) => return Some(stop.clone()),
        };
        let identifier = self.identifier(candidate);
        // Whether the editor hashes before or after it expands is not known, so both count.
        let as_written = approved_part(&candidate.server);
        let expanded = expand(&as_written, &mut Expander::new(host, &candidate.server, &host.cwd));
        let listed = |part: &Value| approvals.contains(&format!("{identifier}:{}", hash(part)));
        if approvals.contains(&identifier) || listed(&as_written) || listed(&expanded) {
            return None;
        }
        let (state, text) = if !self.once_approved.contains(&identifier) {
            (State::Pending, "not yet approved for this project in the editor")
        } else if as_written == expanded {
            (State::Pending, "it has changed since it was approved in the editor")
        } else {
            (State::Unknown, "its approval is for other settings, or for other variables")
        };
        let has_file = self.in_use || self.once_approved.contains(&identifier);
        let at = if has_file { self.approvals.at.clone() } else { Location::default() };
        Some(state.because(Diagnostic::explanation(text).at(&at).fix(SWITCH_ON)))
    }
}

/// This large value is read by itself, so that a fault in it does not make the lists unknown.
fn tools_off(host: &Host, database: &Path) -> Option<usize> {
    let [user] = state_db::read(host, database, ["*persistentStorage.applicationUser"]).ok()?;
    Some(user["mcpDisabledTools"].as_array().map_or(0, Vec::len))
}

/// The stop of any later server with the URL of `first`.
fn same_url(first: &Server) -> Stop {
    let text = format!("`{}` has the same URL, and the editor keeps only one", first.entry.name);
    let reason = Diagnostic::explanation(text).at(&first.entry.at).fix("Remove one of the two");
    State::Shadowed.because(reason)
}

/// The keys that an approval covers, in the order in which the editor hashes them.
fn approved_part(server: &Server) -> Value {
    let keys: &[&str] = match server.reach {
        Some(Reach::Remote(_)) => &["url", "headers", "auth"],
        _ => &["command", "args", "env", "envFile"],
    };
    let present =
        |key: &&str| Some(((*key).to_owned(), Node::to_json(server.as_written.get(key)?)));
    keys.iter().filter_map(present).collect()
}

fn expand(value: &Value, expander: &mut Expander) -> Value {
    match value {
        Value::String(text) => expander.expand(Field::Other, text).into(),
        Value::Array(items) => items.iter().map(|item| expand(item, expander)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, item)| (key.clone(), expand(item, expander))).collect()
        }
        other => other.clone(),
    }
}

fn hash(approved_part: &Value) -> String {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    let hash = approved_part.to_string().encode_utf16().fold(149_417, step);
    format!("{}{:x}", if hash < 0 { "-" } else { "" }, hash.unsigned_abs())
}
