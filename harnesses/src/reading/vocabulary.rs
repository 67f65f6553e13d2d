//! Finds the keys that an author meant but the harness ignores: other harnesses' words, and typos.

use std::path::Path;

use super::Reading;
use super::respelling::{respelling, translation};
use crate::document::{Code, Diagnostic, FileFormat, Fix, Node, Operation, Patch, Value};
use crate::model::entry::{Entry, Scope, State};

/// What an entry's key is for, in whichever harness's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Arguments,
    Env,
    EnvFile,
    Folder,
    Url,
    Headers,
    Switch,
    ToolFilter,
    Timeout,
    AutoApprove,
}

const SPELLINGS: &[(Purpose, &[&str])] = &[
    (Purpose::Arguments, &["args", "arguments"]),
    (Purpose::Env, &["env", "environment", "envvars"]),
    (Purpose::EnvFile, &["envfile"]),
    (Purpose::Folder, &["cwd", "workingdirectory", "workingdir"]),
    (Purpose::Url, &["url", "httpurl", "serverurl"]),
    (
        Purpose::Headers,
        &[
            "headers",
            "httpheaders",
            "envhttpheaders",
            "bearertokenenvvar",
            "headershelper",
            "httpheadershelper",
        ],
    ),
    (Purpose::Switch, &["disabled", "enabled"]),
    (
        Purpose::ToolFilter,
        &["includetools", "excludetools", "enabledtools", "disabledtools", "allowedtools", "tools"],
    ),
    (Purpose::Timeout, &["timeout", "startuptimeoutsec", "startuptimeoutms", "tooltimeoutsec"]),
    (Purpose::AutoApprove, &["autoapprove", "alwaysallow", "trust"]),
];

/// One harness's words.
pub struct Vocabulary {
    /// The keys from a file's root down to its servers.
    pub table: &'static [&'static str],
    /// How to get each purpose in this harness: imperative sentences without a full stop.
    pub advice: &'static [(Purpose, &'static str)],
    /// What else a definition with the usual `command` and `args` needs here, as a clause.
    pub reshaping: Option<&'static str>,
}

impl Vocabulary {
    pub const USUAL: Self = Self { table: &["mcpServers"], advice: &[], reshaping: None };

    pub fn advice_on(&self, purpose: Purpose) -> Option<&'static str> {
        self.advice.iter().find(|(known, _)| *known == purpose).map(|(_, advice)| *advice)
    }

    /// Reports the keys of a definition that are not among `read` yet were meant to do something.
    pub fn report_ignored_keys(
        &self,
        reading: &mut Reading,
        server: &str,
        definition: &Node,
        read: &[&str],
    ) {
        for (key, node) in definition.members() {
            if read.contains(&key) || has_no_effect_anyway(key, node) {
                continue;
            }
            if node.get("command").is_some() && is_server(node) && purpose_of(key).is_none() {
                let message =
                    format!("{} ignores `{key}`, a server inside another's entry", reading.harness);
                let fix = format!("Move it up, beside `{server}`");
                let problem = Diagnostic::new(Code::IgnoredLaunchKey, &node.at, message, fix);
                reading.report(problem.server(server));
                continue;
            }
            // `cmd` is also one letter from `cwd`.
            let spelled_out = if key == "cmd" { "command" } else { key };
            let intended = read.iter().find(|known| is_typo_of(spelled_out, known));
            let purpose = purpose_of(key).or_else(|| purpose_of(intended?));
            let advice = purpose_of(key).and_then(|purpose| self.advice_on(purpose));
            let fix = match (advice, intended) {
                (Some(advice), _) => Fix::with(advice, translation(definition, key, read)),
                (None, Some(known)) => respelling(definition, key, known),
                (None, None) if purpose.is_some() => "Remove the key".into(),
                (None, None) => continue,
            };
            let (kind, effect) = effect_of(purpose);
            let message = format!("{} ignores `{key}`{effect}", reading.harness);
            reading.report(Diagnostic::new(kind, &node.at, message, fix).server(server));
        }
    }

    /// Reports, and adds as entries, the servers that a file holds under another key than the
    /// harness's own. `read` are the other key paths that the harness does take servers from.
    pub fn report_unread_keys(
        &self,
        reading: &mut Reading,
        root: &Node,
        scope: Scope,
        read: &[&[&str]],
    ) {
        for (path, servers) in server_tables(root) {
            if path == self.table || read.contains(&path.as_slice()) {
                continue;
            }
            let (found, own) = (path.join("."), self.table.join("."));
            let message =
                format!("{} never reads `{found}`, so no server under it loads", reading.harness);
            let can_rename = path.len() == 1
                && self.table.len() == 1
                && root.get(&own).is_none()
                && !self.needs_reshaping(servers);
            let rename = can_rename.then(|| Patch::at(&servers.at, Operation::Rename(own.clone())));
            let fix = Fix::with(self.moving_advice(servers, &format!("`{own}`")), rename);
            let problem = Diagnostic::new(Code::UnreadKey, &servers.at, message, fix);
            // Some files list their servers twice, to serve two programs.
            let is_read = |name| root.find(self.table).is_some_and(|own| own.get(name).is_some());
            let is_copy = servers.members().all(|(name, _)| is_read(name));
            let reason = if is_copy { problem } else { reading.report(problem) };
            reading.add_halted(servers, scope, &State::Unread.because(reason));
        }
    }

    /// Reports, and adds as entries, the servers of a file that has lost the key around them.
    pub fn report_bare_servers(&self, reading: &mut Reading, root: &Node, scope: Scope) {
        if root.members().all(|(key, node)| !names_servers(key) && is_server(node)) {
            self.report_outside(reading, root, scope);
        }
    }

    /// The same for `servers`, a table of the servers that stand at the top of a file.
    pub fn report_outside(&self, reading: &mut Reading, servers: &Node, scope: Scope) {
        let Some((_, first)) = servers.members().next() else { return };
        let (harness, key) = (reading.harness, self.table.join("."));
        let message = format!("{harness} reads only `{key}`, so no server outside it loads");
        let fix = format!("Put the servers inside `\"{key}\": {{ }}`");
        let reason = reading.report(Diagnostic::new(Code::UnreadKey, &first.at, message, fix));
        reading.add_halted(servers, scope, &State::Unread.because(reason));
    }

    /// Reports, and adds as entries, the servers of a file that the harness never opens, if there
    /// is such a file. `right_file` is where they belong.
    pub fn report_misplaced(
        &self,
        reading: &mut Reading,
        file: &Path,
        scope: Scope,
        right_file: &str,
    ) {
        if let Some(document) = reading.load_ignored(file, FileFormat::of(file).syntax()) {
            self.report_unread_file(reading, &document.root, scope, right_file);
        }
    }

    /// The same for a file that it opens for other settings.
    pub fn report_unread_file(
        &self,
        reading: &mut Reading,
        root: &Node,
        scope: Scope,
        right_file: &str,
    ) {
        let (harness, key) = (reading.harness, self.table.join("."));
        for (_, servers) in server_tables(root) {
            let message =
                format!("{harness} takes no servers from this file, so none of them loads");
            let fix = self.moving_advice(servers, &format!("`{key}` in {right_file}"));
            let reason =
                reading.report(Diagnostic::new(Code::UnreadFile, &servers.at, message, fix));
            reading.add_halted(servers, scope, &State::Unread.because(reason));
        }
        self.report_unread_switches(reading, root, scope);
    }

    /// Reports, and adds as entries, the off switches in a table that defines no server.
    fn report_unread_switches(&self, reading: &mut Reading, root: &Node, scope: Scope) {
        let table = root.find(self.table).filter(|table| !holds_servers(table));
        for (name, node) in table.into_iter().flat_map(Node::members) {
            if node.switch("disabled", true).or(node.switch("enabled", false)).is_none() {
                continue;
            }
            let harness = reading.harness;
            let message =
                format!("{harness} takes no switch from this file, so the server stays on");
            let fix = self.advice_on(Purpose::Switch).unwrap_or("Switch it off in its own entry");
            let problem = Diagnostic::new(Code::UnreadFile, &node.at, message, fix).server(name);
            let stop = State::Unread.because(reading.report(problem));
            reading.add(Entry::new(name, scope, node).halted(stop));
        }
    }

    fn needs_reshaping(&self, servers: &Node) -> bool {
        self.reshaping.is_some()
            && servers.members().any(|(_, server)| server.text("command").is_some())
    }

    fn moving_advice(&self, servers: &Node, place: &str) -> String {
        match self.reshaping.filter(|_| self.needs_reshaping(servers)) {
            Some(step) => format!("Move the servers to {place}, and {step}"),
            None => format!("Move the servers to {place}"),
        }
    }
}

/// The tables of servers under any harness's key, or a misspelling of one, with their key paths.
pub fn server_tables(root: &Node) -> Vec<(Vec<&str>, &Node)> {
    let mut tables = Vec::new();
    for (key, node) in root.members().filter(|(key, _)| names_servers(key)) {
        if holds_servers(node) {
            tables.push((vec![key], node));
        }
        let nested =
            node.members().filter(|(inner, table)| names_servers(inner) && holds_servers(table));
        tables.extend(nested.map(|(inner, servers)| (vec![key, inner], servers)));
    }
    tables
}

/// Whether any member of `table` looks like a server's definition.
pub fn holds_servers(table: &Node) -> bool {
    table.members().any(|(_, definition)| is_server(definition))
}

fn is_server(definition: &Node) -> bool {
    let keys = ["command", "url", "httpUrl", "serverUrl"].into_iter();
    keys.filter_map(|key| definition.get(key))
        .any(|place| place.as_str().is_some() || place.as_list().is_some())
}

fn names_servers(key: &str) -> bool {
    let key = simplified(key);
    ["mcp", "mcps", "servers", "contextservers", "ampmcpservers"].contains(&key.as_str())
        || key.len() < 16 && strsim::osa_distance(&key, "mcpservers") <= 2
}

/// The key in small letters, without punctuation.
pub(super) fn simplified(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub(super) fn purpose_of(key: &str) -> Option<Purpose> {
    let key = simplified(key);
    SPELLINGS.iter().find(|(_, words)| words.contains(&key.as_str())).map(|(purpose, _)| *purpose)
}

pub(super) fn is_typo_of(key: &str, known: &str) -> bool {
    // A leading `_`, `$` or `//` is how people comment a key out in JSON.
    let (plain, known) = (simplified(key), simplified(known));
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        && plain.len().abs_diff(known.len()) <= 1
        && strsim::osa_distance(&plain, &known) <= 1
}

/// Whether ignoring the key gives what its author asked for anyway.
fn has_no_effect_anyway(key: &str, node: &Node) -> bool {
    match &node.value {
        Value::Null => true,
        Value::Bool(flag) => *flag == (simplified(key) == "enabled"),
        Value::List(items) => items.iter().all(|item| key == "tools" && item.as_str() == Some("*")),
        Value::Table(members) => members.is_empty(),
        Value::String(_) if purpose_of(key) == Some(Purpose::Folder) => {
            matches!(node.as_str(), Some("." | "./" | "${workspaceFolder}"))
        }
        _ => false,
    }
}

/// The code for an ignored key, and the end of its message.
fn effect_of(purpose: Option<Purpose>) -> (Code, &'static str) {
    use Code::{IgnoredKey, IgnoredLaunchKey};
    match purpose {
        Some(Purpose::Arguments) => {
            (IgnoredLaunchKey, ", so the server starts without those arguments")
        }
        Some(Purpose::Env | Purpose::EnvFile) => {
            (IgnoredLaunchKey, ", so the server does not get those variables")
        }
        Some(Purpose::Folder) => (IgnoredLaunchKey, ", so the server starts in another folder"),
        Some(Purpose::Url) => (IgnoredLaunchKey, ", so that URL is not contacted"),
        Some(Purpose::Headers) => (IgnoredLaunchKey, ", so those headers are not sent"),
        Some(Purpose::Switch) => (IgnoredLaunchKey, ", so the server stays on"),
        Some(Purpose::ToolFilter) => (IgnoredKey, ", so the model gets every tool"),
        Some(Purpose::Timeout) => (IgnoredKey, ", so the default timeout holds"),
        Some(Purpose::AutoApprove) => (IgnoredKey, ", so it approves nothing"),
        None => (IgnoredKey, ""),
    }
}
