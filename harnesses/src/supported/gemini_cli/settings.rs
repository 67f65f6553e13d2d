//! The four settings files, and what a key comes to across them.

use std::path::Path;

use super::definition::VOCABULARY;
use super::places::{Places, SETTINGS};
use super::{NAME, expansion, ownership, servers};
use crate::document::{Code, Diagnostic, Dialect, Document, Location, Node, Syntax};
use crate::host::Env;
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Consequence, Reading, javascript};

pub const SYNTAX: Syntax = Syntax::Json(Dialect { comments: true, ..Dialect::STRICT });

/// Keys of older releases, their successors, and what ignoring them costs.
const RETIRED_KEYS: [(&str, &str, Code); 6] = [
    ("allowMCPServers", "mcp.allowed", Code::IgnoredLaunchKey),
    ("excludeMCPServers", "mcp.excluded", Code::IgnoredLaunchKey),
    ("mcpServerCommand", "mcp.serverCommand", Code::IgnoredLaunchKey),
    ("allowedTools", "tools.allowed", Code::IgnoredKey),
    ("coreTools", "tools.core", Code::IgnoredKey),
    ("excludeTools", "tools.exclude", Code::IgnoredKey),
];

/// From the lowest to the highest.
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

/// One string of a list, expanded.
pub struct Item {
    pub text: String,
    pub at: Location,
}

pub struct Settings {
    /// The files that count, lowest first.
    pub layers: Vec<Layer>,
    /// What placeholders are filled from.
    pub env: Env,
    /// Set if a file that could change anything is unreadable.
    pub doubt: Option<Stop>,
}

impl Settings {
    /// Every layer but the workspace's, which is returned beside them since it needs trust.
    pub fn load(reading: &mut Reading, places: &Places) -> (Self, Option<Layer>) {
        let mut settings = Self::empty(reading);
        let files = [
            (Level::SystemDefaults, places.system_defaults()),
            (Level::User, places.user_settings()),
            (Level::System, places.system_settings()),
        ];
        for (level, path) in files {
            let layer = settings.load_layer(reading, level, &path);
            settings.layers.extend(layer);
        }
        let path = (!places.starts_in_home).then(|| reading.host.cwd.join(SETTINGS));
        let workspace = path.and_then(|path| settings.load_layer(reading, Level::Workspace, &path));
        (settings, workspace)
    }

    pub fn empty(reading: &Reading) -> Self {
        Self { layers: Vec::new(), env: reading.host.env.clone(), doubt: None }
    }

    /// `None` for a file that is absent or does not count. The latter's servers are added.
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
        name_by_position(reading, &mut document.root);
        reading.report_repeats(&document.repeats, VOCABULARY.table, scope);
        VOCABULARY.report_unread_keys(reading, &document.root, scope, &[]);
        VOCABULARY.report_bare_servers(reading, &document.root, scope);
        let layer = |document: Document| Layer { level, root: document.root };
        let Some(stop) = rejection(reading, scope, path, &document) else {
            report_ignored_keys(reading, &document.root);
            return Some(layer(document));
        };
        servers::add_stopped(reading, &layer(document), &stop);
        if stop.state == State::Unknown {
            self.doubt = Some(stop);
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

    pub fn text(&self, path: &[&str]) -> Option<Item> {
        self.item(self.highest(path)?)
    }

    /// A boolean, and where it is set.
    pub fn flag(&self, path: &[&str]) -> Option<(bool, &Location)> {
        let node = self.highest(path)?;
        let expanded = self.item(node).map(|item| Node::string(item.at, &item.text));
        Some((is_on(expanded.as_ref().unwrap_or(node)), &node.at))
    }

    /// A list that a higher file replaces.
    pub fn list(&self, path: &[&str]) -> Vec<Item> {
        self.highest(path).map(|list| self.items(list)).unwrap_or_default()
    }

    /// A list that adds up across files.
    pub fn union(&self, path: &[&str]) -> Vec<Item> {
        let lists = self.layers.iter().filter_map(|layer| layer.root.find(path));
        lists.flat_map(|list| self.items(list)).collect()
    }

    pub fn items(&self, list: &Node) -> Vec<Item> {
        list.items().filter_map(|node| self.item(node)).collect()
    }

    fn item(&self, node: &Node) -> Option<Item> {
        let lookup = |name: &str| self.env.get(name).map(str::to_owned);
        Some(Item { text: expansion::on_reading(node.as_str()?, lookup), at: node.at.clone() })
    }
}

/// A boolean setting, which may also be spelled as a string.
pub fn is_on(node: &Node) -> bool {
    javascript::is_truthy(node)
        && !node.as_str().is_some_and(|text| text.eq_ignore_ascii_case("false"))
}

pub fn unprotected(path: &Path) -> Diagnostic {
    Diagnostic::malformed(
        &Location::file(path),
        "permissions that let others than root change it",
        "Make root the owner of it and the folders above it, and run `chmod go-w` on them",
    )
}

fn rejection(reading: &mut Reading, scope: Scope, path: &Path, file: &Document) -> Option<Stop> {
    if scope == Scope::Managed && !ownership::is_protected_throughout(reading.host, path) {
        return Some(reading.reject(&unprotected(path), Consequence::SkipsFile));
    }
    reading.rejection(file, Consequence::RefusesToStart)
}

/// A list in place of `mcpServers` works, with each server named after its index.
pub fn name_by_position(reading: &mut Reading, root: &mut Node) {
    let Some(servers) = root.as_table_mut().and_then(|keys| keys.get_mut("mcpServers")) else {
        return;
    };
    if servers.items().next().is_none() {
        return;
    }
    let named = servers.items().enumerate().map(|(index, it)| (index.to_string(), it.clone()));
    *servers = Node::table(servers.at.clone(), named.collect());
    reading.report(Diagnostic::new(
        Code::InvalidServerName,
        &servers.at,
        format!("`mcpServers` is a list, so {NAME} names the servers `0`, `1` and so on"),
        "Write an object with each server under its name",
    ));
}

fn report_ignored_keys(reading: &mut Reading, root: &Node) {
    for (old, new, kind) in RETIRED_KEYS {
        if let Some(node) = javascript::truthy(root, old) {
            let message = format!("{NAME} no longer reads `{old}`, so it has no effect");
            reading.report(Diagnostic::new(kind, &node.at, message, format!("Move it to `{new}`")));
        }
    }
    if let Some(node) = root.find(&["admin", "mcp"]) {
        reading.report(Diagnostic::new(
            Code::IgnoredKey,
            &node.at,
            format!("{NAME} takes `admin.mcp` from Google's service only, never from a file"),
            "Use `mcp.allowed` or `mcp.excluded`",
        ));
    }
}
