//! The lists and switches that stop a server by its name.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::places::{Places, SETTINGS};
use super::profile::NAME;
use super::settings::{self, Level, Settings};
use super::trust;
use crate::document::{Code, Diagnostic, Location, Node};
use crate::host::Os;
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Reading, javascript};

pub const ALLOWED: &[&str] = &["mcp", "allowed"];
pub const EXCLUDED: &[&str] = &["mcp", "excluded"];

const SWITCHES_FILE: &str = "mcp-server-enablement.json";

/// The first of these that has an allow list decides how its names must be spelled.
const ALLOW_ORDER: [Level; 4] =
    [Level::System, Level::SystemDefaults, Level::User, Level::Workspace];

/// The form in which some of the lists compare names.
pub fn normalized(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The names common to several `mcp.allowed` lists. If there is none, every server is allowed.
struct AllowList {
    names: HashSet<String>,
    /// The normalized names of each list, by where the list stands.
    lists: IndexMap<Location, HashSet<String>>,
}

impl AllowList {
    fn of(settings: &Settings, levels: &[Level]) -> Self {
        let nodes = levels.iter().filter_map(|level| settings.written(*level, ALLOWED));
        let nodes: Vec<&Node> = nodes.filter(|node| node.as_list().is_some()).collect();
        let normalize =
            |node| settings.items(node).iter().map(|item| normalized(&item.text)).collect();
        let lists: IndexMap<_, HashSet<_>> =
            nodes.iter().map(|node| (node.at.clone(), normalize(node))).collect();
        let first = nodes.first().map(|node| settings.items(node)).unwrap_or_default();
        let is_common = |name: &String| lists.values().all(|list| list.contains(&normalized(name)));
        Self { names: first.into_iter().map(|item| item.text).filter(is_common).collect(), lists }
    }

    /// The list that leaves the server out.
    fn lacking(&self, name: &str) -> Option<&Location> {
        if self.names.is_empty() || self.names.contains(name) {
            return None;
        }
        let lacking = self.lists.iter().find(|(_, list)| !list.contains(&normalized(name)));
        lacking.or(self.lists.first()).map(|(at, _)| at)
    }
}

/// An item of `mcp.excluded`.
struct Exclusion {
    scope: Scope,
    at: Location,
}

pub struct ServerPolicy {
    allowed: AllowList,
    allowed_without_project: AllowList,
    excluded: HashMap<String, Exclusion>,
    /// The keys of the switches file that say "off", or why the file stops every server.
    switched_off: Result<HashMap<String, Location>, Stop>,
}

impl ServerPolicy {
    pub fn load(reading: &mut Reading, places: &Places, settings: &Settings) -> Self {
        let mut excluded = HashMap::new();
        for layer in &settings.layers {
            let scope = layer.level.scope();
            let items = layer.root.find(EXCLUDED).into_iter().flat_map(|list| settings.items(list));
            excluded.extend(items.map(|item| (item.text, Exclusion { scope, at: item.at })));
        }
        let allowed = AllowList::of(settings, &ALLOW_ORDER);
        if allowed.names.is_empty() && !allowed.lists.is_empty() {
            reading.note("No name is in every `mcp.allowed` list, which allows all servers.");
        }
        Self {
            allowed,
            allowed_without_project: AllowList::of(settings, &ALLOW_ORDER[..3]),
            excluded,
            switched_off: load_switches(reading, places),
        }
    }

    pub fn stop(&self, name: &str) -> Option<Stop> {
        if let Some(at) = self.allowed.lacking(name) {
            let fix = "Add its exact name to `mcp.allowed`";
            return Some(State::Blocked.because(Diagnostic::unlisted("mcp.allowed", at).fix(fix)));
        }
        if let Some(Exclusion { at, .. }) = self.excluded.get(name) {
            return Some(State::Blocked.because(Diagnostic::listed("mcp.excluded", at)));
        }
        let at = match &self.switched_off {
            Ok(switches) => switches.get(&normalized(name))?,
            Err(stop) => return Some(stop.clone()),
        };
        let argument = Os::CURRENT.quote(name).unwrap_or("NAME".into());
        let reason = Diagnostic::explanation(format!("switched off in `{SWITCHES_FILE}`"))
            .at(at)
            .fix(format!("Run `gemini mcp enable {argument}`"));
        Some(State::Disabled.because(reason))
    }

    /// Whether the server is allowed only because the project's list left no name in common with
    /// the other lists, which allows every server.
    pub fn is_allowed_by_project(&self, name: &str) -> bool {
        self.allowed_without_project.lacking(name).is_some()
    }

    /// Reports the off switches that stop none of the entries read so far.
    pub fn report_unmatched(&self, reading: &mut Reading, places: &Places) {
        let mut names: HashSet<String> =
            reading.setup.entries.iter().map(|entry| entry.name.clone()).collect();
        if !self.unmatched(&names).is_empty() {
            names.extend(servers_of_other_projects(places));
            reading.setup.problems.extend(self.unmatched(&names));
        }
    }

    fn unmatched(&self, names: &HashSet<String>) -> Vec<Diagnostic> {
        // An administrator's list is written for many machines, so its names need not match here.
        let excluded = self.excluded.iter().filter(|(name, item)| {
            item.scope != Scope::Managed && *name != "*" && !names.contains(*name)
        });
        let excluded =
            excluded.map(|(_, item)| Diagnostic::unmatched_switch("mcp.excluded", &item.at));
        let keys: HashSet<String> = names.iter().map(|name| normalized(name)).collect();
        let switches = self.switched_off.iter().flatten().filter(|(key, _)| !keys.contains(*key));
        let fix = "Write the server's name in lower case, or remove it";
        let switches =
            switches.map(|(_, at)| Diagnostic::unmatched_switch(SWITCHES_FILE, at).fix(fix));
        let mut problems: Vec<Diagnostic> = excluded.chain(switches).collect();
        problems.sort_by(|a, b| a.at.cmp(&b.at));
        problems
    }
}

fn load_switches(
    reading: &mut Reading,
    places: &Places,
) -> Result<HashMap<String, Location>, Stop> {
    let path = places.user.join(SWITCHES_FILE);
    let Some(document) = reading.load_if_present(&path, settings::STRICT_JSON) else {
        return Ok(HashMap::new());
    };
    match &document.fault {
        Some(fault) if fault.is_unreadable() => Err(reading.unknown(fault)),
        Some(fault) => {
            let outcome = format!("{NAME} switches every server off");
            let problem = fault.leads_to(Code::FileRejected, &outcome);
            Err(State::Disabled.because(reading.report(problem)))
        }
        None => {
            let says_off = |flag: &Node| !javascript::is_truthy(flag) && !flag.is_null();
            let off = document
                .root
                .members()
                .filter(|(_, switch)| switch.get("enabled").is_some_and(says_off));
            Ok(off.map(|(key, switch)| (key.to_owned(), switch.at.clone())).collect())
        }
    }
}

/// The servers of the user's other projects, for which a switch in the user's files may be meant.
fn servers_of_other_projects(places: &Places) -> Vec<String> {
    let mut scratch = Reading::new(places.host, NAME);
    let mut names = Vec::new();
    for folder in trust::listed_folders(places) {
        let file = scratch.load(&folder.join(SETTINGS), settings::SYNTAX);
        let servers = file.iter().filter_map(|file| file.root.get("mcpServers"));
        names.extend(servers.flat_map(Node::members).map(|(name, _)| name.to_owned()));
    }
    names
}
