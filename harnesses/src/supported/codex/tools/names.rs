//! The names that the model sees: cleaned, made unique by hashes, and cut to the limit.

use std::collections::{HashMap, HashSet};

use sha1::{Digest, Sha1};

use crate::document::{Code, Diagnostic};
use crate::model::placeholder::is_name_character;
use crate::supported::codex::profile::NAME;

const MAX_LENGTH: usize = 128;
const SEPARATOR: &str = "__";
const SUFFIX_LENGTH: usize = 13;

pub struct ToolName {
    pub namespace: String,
    pub tool: String,
    /// The last change that Codex made to the name, if it made any.
    pub change: Option<Diagnostic>,
    /// What Codex hashes to tell the server, and the tool, from others with the same cleaned name.
    server_key: String,
    tool_key: String,
}

impl ToolName {
    /// The name before any clash or cut.
    pub fn plain(server: &str, tool: &str) -> Self {
        let ordinary = !tool.is_empty() && tool.chars().all(|c| is_name_character(c) || c == '-');
        let server_key = format!("{server}\0{server}\0");
        let tool_key = format!("{server_key}\0{tool}\0{tool}");
        let (namespace, tool) = (namespace(server), clean(tool));
        let name = Self { namespace, tool, change: None, server_key, tool_key };
        Self { change: (!ordinary).then(|| Diagnostic::renamed(NAME, &name.exposed())), ..name }
    }

    pub fn exposed(&self) -> String {
        let joined = self.namespace.ends_with('_') || self.tool.starts_with('_');
        [self.namespace.as_str(), if joined { "" } else { SEPARATOR }, &self.tool].concat()
    }

    fn length(&self) -> usize {
        self.namespace.len() + SEPARATOR.len() + self.tool.len()
    }

    /// Appends a hash to the tool, and cuts what is needed to fit.
    fn fit(&mut self) {
        let room = MAX_LENGTH - SEPARATOR.len() - SUFFIX_LENGTH;
        self.namespace.truncate(room);
        self.tool.truncate(room - self.namespace.len());
        self.tool.push_str(&suffix(&self.tool_key));
    }
}

pub fn namespace(server: &str) -> String {
    let cleaned = clean(server);
    if cleaned.starts_with("mcp__") { cleaned } else { format!("mcp__{cleaned}") }
}

/// Makes the plain names of distinct tools unique, and short enough.
pub fn make_unique(mut names: Vec<&mut ToolName>) {
    let shared = clashes(names.iter().map(|name| (name.namespace.clone(), &name.server_key)));
    for name in names.iter_mut().filter(|name| shared.contains(&name.namespace)) {
        name.namespace.push_str(&suffix(&name.server_key));
        name.change = Some(clashed("server"));
    }

    let pair = |name: &ToolName| format!("{}\0{}", name.namespace, name.tool);
    let shared = clashes(names.iter().map(|name| (pair(name), &name.tool_key)));
    for name in names.iter_mut().filter(|name| shared.contains(&pair(name))) {
        name.tool.push_str(&suffix(&name.tool_key));
        name.change = Some(clashed("tool"));
    }

    // Two names may still be equal once their namespace and tool are joined.
    let joined = |name: &ToolName| [name.namespace.as_str(), &name.tool].concat();
    let mut taken = HashSet::new();
    names.sort_by(|a, b| a.tool_key.cmp(&b.tool_key));
    for name in names {
        let too_long =
            Diagnostic::name_too_long(NAME, name.length(), MAX_LENGTH, "cuts it and adds a hash");
        if too_long.is_some() || taken.contains(&joined(name)) {
            name.change = too_long.or_else(|| Some(clashed("tool")));
            name.fit();
        }
        taken.insert(joined(name));
    }
}

/// The cleaned names that stand for more than one original.
fn clashes<'o>(pairs: impl Iterator<Item = (String, &'o String)>) -> HashSet<String> {
    let mut first = HashMap::new();
    let differs = |(name, original): &(String, &'o String)| {
        *first.entry(name.clone()).or_insert(*original) != *original
    };
    pairs.filter(differs).map(|(name, _)| name).collect()
}

fn clean(name: &str) -> String {
    let cleaned: String =
        name.chars().map(|c| if is_name_character(c) { c } else { '_' }).collect();
    if cleaned.is_empty() { "_".to_owned() } else { cleaned }
}

fn suffix(key: &str) -> String {
    format!("_{}", hex::encode(&Sha1::digest(key)[..SUFFIX_LENGTH / 2]))
}

fn clashed(what: &str) -> Diagnostic {
    let message =
        format!("Codex adds a hash to the name, because another {what} would get the same");
    let fix = format!("Rename one {what}, so that they differ in more than punctuation");
    Diagnostic::on_tool(Code::Renamed, "/name", message, fix)
}
