//! The editor's approvals and off switches.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::gate::{self, Candidate, List, Origin, Verdict};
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

pub struct Editor {
    /// Whether the editor has left any state on this machine.
    pub in_use: bool,
    pub imports_claude_plugins: bool,
    /// How many tools are switched off. Which ones is stored in a form that is not known.
    /// `None` if not even that can be read.
    pub tools_off: Option<usize>,
    has_opened_folder: bool,
    folder_name: String,
    approvals: List,
    /// The identifiers that have an approval, for whichever definition.
    once_approved: HashSet<String>,
    off_everywhere: List,
    off_here: List,
}

impl Editor {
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
        let stored = values(reading, &global, keys);
        let approvals = list(reading, &global, &stored, 0);
        let local = workspace.as_ref().map_or(global.as_path(), |it| &it.database);
        let stored_here = match &workspace {
            Some(_) => values(reading, local, ["cursor/disabledMcpServers"]),
            None => Ok([Value::Null]),
        };
        let folder = workspace.as_ref().map_or(&host.cwd, |it| &it.folder);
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
            off_everywhere: list(reading, &global, &stored, 1),
            off_here: list(reading, local, &stored_here, 0),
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
        let approved = |it: &Candidate| self.approval(host, it).is_some_and(|it| it.loads());
        self.has_opened_folder && candidates.iter().any(approved)
    }

    /// One verdict for each candidate; `None` for those that the editor does not read.
    pub fn verdicts(&self, host: &Host, candidates: &[Candidate]) -> Vec<Option<Verdict>> {
        let mut by_url: HashMap<&str, &Server> = HashMap::new();
        let mut verdicts = Vec::new();
        for candidate in candidates {
            let server = &candidate.server;
            let mut verdict = self.verdict(host, candidate);
            let competes = !matches!(candidate.origin, Origin::Project { .. })
                && matches!(server.reach, Some(Reach::Remote(_)))
                && server.entry.loads()
                && verdict.as_ref().is_some_and(Verdict::loads);
            if let Some(url) = server.url().filter(|_| competes) {
                match by_url.get(url) {
                    Some(first) => verdict = Some(same_url(first)),
                    None => _ = by_url.insert(url, server),
                }
            }
            verdicts.push(verdict);
        }
        verdicts
    }

    fn verdict(&self, host: &Host, candidate: &Candidate) -> Option<Verdict> {
        let identifier = self.identifier(candidate);
        let off = |list: &List, text| list.switches_off(&[&identifier], text, SWITCH_ON);
        let gate = match candidate.origin {
            Origin::Project { editor: false, .. } => return None,
            Origin::Project { .. } => self.approval(host, candidate),
            _ => off(&self.off_everywhere, "switched off in the editor, for every workspace"),
        };
        let here = off(&self.off_here, "switched off in the editor, for this workspace");
        Some(gate::first_stop([here, gate]))
    }

    fn approval(&self, host: &Host, candidate: &Candidate) -> Option<Verdict> {
        let Origin::Project { editor: true, .. } = candidate.origin else { return None };
        let approvals = match &self.approvals.items {
            Ok(approvals) => approvals,
            Err(stop) => return Some(Verdict::Stops(stop.clone())),
        };
        let identifier = self.identifier(candidate);
        // Whether the editor hashes before or after it expands is not known, so both count.
        let as_written = approved_part(&candidate.server);
        let expanded = expand(&as_written, &mut Expander::new(host, &candidate.server, &host.cwd));
        let listed = |it: &Value| approvals.contains(&format!("{identifier}:{}", hash(it)));
        let reason = |text| Diagnostic::explanation(text).at(&self.approvals.at).fix(SWITCH_ON);
        Some(if approvals.contains(&identifier) || listed(&as_written) || listed(&expanded) {
            Verdict::Loads
        } else if !self.once_approved.contains(&identifier) {
            let reason = reason("not yet approved for this project in the editor");
            let at = if self.in_use { reason.at.clone() } else { Location::default() };
            Verdict::Stops(State::Pending.because(reason.at(&at)))
        } else if as_written == expanded {
            Verdict::Stops(
                State::Pending
                    .because(reason("it has changed since it was approved in the editor")),
            )
        } else {
            Verdict::Stops(
                State::Unknown
                    .because(reason("its approval is for other settings, or for other variables")),
            )
        })
    }
}

fn values<const N: usize>(
    reading: &mut Reading,
    database: &Path,
    keys: [&str; N],
) -> Result<[Value; N], Stop> {
    state_db::read(reading.host, database, keys).map_err(|fault| reading.unknown(&fault))
}

fn list<const N: usize>(
    reading: &mut Reading,
    database: &Path,
    stored: &Result<[Value; N], Stop>,
    index: usize,
) -> List {
    let at = Location::file(database);
    match stored {
        Ok(values) => List::new(reading, at, values.get(index).unwrap_or(&Value::Null)),
        Err(stop) => List { at, items: Err(stop.clone()) },
    }
}

/// Read apart from the gates, which a fault in this large value must not make unknown.
fn tools_off(host: &Host, database: &Path) -> Option<usize> {
    let [user] = state_db::read(host, database, ["*persistentStorage.applicationUser"]).ok()?;
    Some(user["mcpDisabledTools"].as_array().map_or(0, Vec::len))
}

fn same_url(first: &Server) -> Verdict {
    let text = format!("`{}` has the same URL, and the editor keeps only one", first.entry.name);
    Verdict::Stops(
        State::Shadowed.because(
            Diagnostic::explanation(text).at(&first.entry.at).fix("Remove one of the two"),
        ),
    )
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
