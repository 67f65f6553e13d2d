//! The four settings files, and what a key comes to across them.

use std::path::Path;

use super::definition::{self, Definition, KEYS, VOCABULARY};
use super::places::{Places, SETTINGS};
use super::profile::NAME;
use super::{expansion, ownership, server_command};
use crate::document::{Code, Diagnostic, Dialect, Document, Location, Node, Syntax};
use crate::host::Env;
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Consequence, Reading, javascript};

pub const SYNTAX: Syntax = Syntax::Json(Dialect { comments: true, ..Dialect::STRICT });
pub const STRICT_JSON: Syntax = Syntax::Json(Dialect::STRICT);

/// Each key of older releases, the key that replaced it, and the code to report it with.
const RETIRED_KEYS: [(&str, &str, Code); 6] = [
    ("allowMCPServers", "mcp.allowed", Code::IgnoredLaunchKey),
    ("excludeMCPServers", "mcp.excluded", Code::IgnoredLaunchKey),
    ("mcpServerCommand", "mcp.serverCommand", Code::IgnoredLaunchKey),
    ("allowedTools", "tools.allowed", Code::IgnoredKey),
    ("coreTools", "tools.core", Code::IgnoredKey),
    ("excludeTools", "tools.exclude", Code::IgnoredKey),
];

/// Which settings file a layer comes from, from the lowest precedence to the highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    SystemDefaults,
    User,
    Workspace,
    System,
}

impl Level {
    pub fn scope(self) -> Scope {
        match self {
            Self::SystemDefaults | Self::System => Scope::Managed,
            Self::User => Scope::User,
            Self::Workspace => Scope::Project,
        }
    }
}

pub struct Layer {
    pub level: Level,
    pub root: Node,
}

impl Layer {
    pub fn servers(&self) -> impl Iterator<Item = Definition<'_>> {
        let line = server_command::line_in(&self.root);
        definition::all_in(&self.root, KEYS).chain(line.map(server_command::definition))
    }

    /// Adds every server of the file as an entry that does not load.
    pub fn add_halted(&self, reading: &mut Reading, stop: &Stop) {
        for server in self.servers() {
            reading.add(server.entry(self.level.scope()).halted(stop.clone()));
        }
    }
}

/// A string from the settings, with its placeholders expanded.
pub struct SettingText {
    pub text: String,
    pub at: Location,
}

pub struct Settings {
    /// The files that count, lowest first.
    pub layers: Vec<Layer>,
    /// What placeholders are filled from.
    pub env: Env,
    /// Set if a file that could change anything is unreadable.
    pub unreadable: Option<Stop>,
}

impl Settings {
    /// Loads every layer but the workspace's, which counts only once the folder is trusted.
    pub fn load(reading: &mut Reading, places: &Places) -> Self {
        let mut settings = Self::empty(reading);
        let files = [
            (Level::SystemDefaults, places.system_defaults()),
            (Level::User, places.home.join(SETTINGS)),
            (Level::System, places.system_settings()),
        ];
        for (level, path) in files {
            let layer = settings.load_layer(reading, level, &path);
            settings.layers.extend(layer);
        }
        settings
    }

    pub fn load_workspace(&mut self, reading: &mut Reading, places: &Places) -> Option<Layer> {
        let path = (!places.starts_in_home).then(|| reading.host.cwd.join(SETTINGS))?;
        self.load_layer(reading, Level::Workspace, &path)
    }

    pub fn empty(reading: &Reading) -> Self {
        Self { layers: Vec::new(), env: reading.host.env.clone(), unreadable: None }
    }

    /// Returns `None` for a file that is absent or rejected. The servers of a rejected file are
    /// added as entries that do not load.
    pub fn load_layer(
        &mut self,
        reading: &mut Reading,
        level: Level,
        path: &Path,
    ) -> Option<Layer> {
        let mut document = match level {
            Level::SystemDefaults => reading.load_if_present(path, SYNTAX),
            _ => reading.load(path, SYNTAX),
        }?;
        let scope = level.scope();
        review_server_table(reading, &mut document, scope);
        VOCABULARY.report_bare_servers(reading, &document.root, scope);
        let stop =
            if scope == Scope::Managed && !ownership::is_protected_throughout(reading.host, path) {
                Some(ownership::reject_unprotected(reading, path))
            } else {
                reading.rejection(&document, Consequence::RefusesToStart)
            };
        let layer = Layer { level, root: document.root };
        let Some(stop) = stop else {
            report_ignored_keys(reading, &layer.root);
            return Some(layer);
        };
        layer.add_halted(reading, &stop);
        if stop.state == State::Unknown {
            self.unreadable = Some(stop);
        }
        None
    }

    pub fn insert(&mut self, layer: Layer) {
        self.layers.push(layer);
        self.layers.sort_by_key(|layer| layer.level);
    }

    /// The value as written in one file.
    pub fn written(&self, level: Level, path: &[&str]) -> Option<&Node> {
        self.layers.iter().find(|layer| layer.level == level)?.root.find(path)
    }

    pub fn project_sets(&self, path: &[&str]) -> bool {
        self.written(Level::Workspace, path).is_some()
    }

    /// The value in the highest file that has one.
    pub fn highest(&self, path: &[&str]) -> Option<&Node> {
        self.layers.iter().rev().find_map(|layer| layer.root.find(path))
    }

    /// Where the boolean at `path` is set, if it is set to `position`.
    pub fn switch(&self, path: &[&str], position: bool) -> Option<&Location> {
        let node = self.highest(path)?;
        let expanded = self.item(node).map(|item| Node::string(item.at, &item.text));
        (is_on(expanded.as_ref().unwrap_or(node)) == position).then_some(&node.at)
    }

    /// A list that a higher file replaces.
    pub fn list(&self, path: &[&str]) -> Vec<SettingText> {
        self.highest(path).map(|list| self.items(list)).unwrap_or_default()
    }

    /// A list that adds up across files.
    pub fn union(&self, path: &[&str]) -> Vec<SettingText> {
        let lists = self.layers.iter().filter_map(|layer| layer.root.find(path));
        lists.flat_map(|list| self.items(list)).collect()
    }

    pub fn items(&self, list: &Node) -> Vec<SettingText> {
        list.items().filter_map(|node| self.item(node)).collect()
    }

    pub fn item(&self, node: &Node) -> Option<SettingText> {
        let lookup = |name: &str| self.env.get(name).map(str::to_owned);
        Some(SettingText {
            text: expansion::on_reading(node.as_str()?, lookup),
            at: node.at.clone(),
        })
    }
}

/// A boolean setting, which may also be spelled as a string.
pub fn is_on(node: &Node) -> bool {
    javascript::is_truthy(node)
        && !node.as_str().is_some_and(|text| text.eq_ignore_ascii_case("false"))
}

/// Names the servers of a settings file or manifest, and reports those that are lost or misplaced.
pub fn review_server_table(reading: &mut Reading, document: &mut Document, scope: Scope) {
    name_by_position(reading, &mut document.root);
    reading.report_repeats(&document.repeats, VOCABULARY.table, scope);
    VOCABULARY.report_unread_keys(reading, &document.root, scope, &[]);
}

/// A list in place of `mcpServers` works, with each server named after its index.
fn name_by_position(reading: &mut Reading, root: &mut Node) {
    let servers = root.as_table_mut().and_then(|keys| keys.get_mut("mcpServers"));
    let Some(servers) = servers.filter(|list| list.items().next().is_some()) else { return };
    let named = servers.items().enumerate().map(|(index, item)| (index.to_string(), item.clone()));
    *servers = Node::table(servers.at.clone(), named.collect());
    let message = format!("`mcpServers` is a list, so {NAME} names the servers `0`, `1` and so on");
    let fix = "Write an object with each server under its name";
    reading.report(Diagnostic::new(Code::InvalidServerName, &servers.at, message, fix));
}

fn report_ignored_keys(reading: &mut Reading, root: &Node) {
    for (old, new, code) in RETIRED_KEYS {
        if let Some(node) = javascript::truthy(root, old) {
            let message = format!("{NAME} no longer reads `{old}`, so it has no effect");
            reading.report(Diagnostic::new(code, &node.at, message, format!("Move it to `{new}`")));
        }
    }
    if let Some(node) = root.find(&["admin", "mcp"]) {
        let message =
            format!("{NAME} takes `admin.mcp` from Google's service only, never from a file");
        let fix = "Use `mcp.allowed` or `mcp.excluded`";
        reading.report(Diagnostic::new(Code::IgnoredKey, &node.at, message, fix));
    }
}
