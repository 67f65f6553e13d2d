//! The names that the model sees: cleaned, made unique by hashes, and cut to the limit.

use std::collections::{HashMap, HashSet};

use sha1::{Digest, Sha1};

use crate::document::{Code, Diagnostic};
use crate::model::placeholder::is_name_character;
use crate::supported::codex::NAME;

const MAX_LENGTH: usize = 128;
const JOINT: &str = "__";
const SUFFIX_LENGTH: usize = 13;

pub struct Name {
    pub namespace: String,
    pub tool: String,
    pub issue: Option<Diagnostic>,
}

impl Name {
    /// The name before any clash or cut.
    pub fn plain(server: &str, tool: &str) -> Self {
        let ordinary = !tool.is_empty() && tool.chars().all(|c| is_name_character(c) || c == '-');
        let name = Self { namespace: namespace(server), tool: clean(tool), issue: None };
        Self { issue: (!ordinary).then(|| Diagnostic::renamed(NAME, &name.exposed())), ..name }
    }

    pub fn exposed(&self) -> String {
        let joined = self.namespace.ends_with('_') || self.tool.starts_with('_');
        [self.namespace.as_str(), if joined { "" } else { JOINT }, &self.tool].concat()
    }

    fn length(&self) -> usize {
        self.namespace.len() + JOINT.len() + self.tool.len()
    }

    /// Appends `suffix` to the tool, and cuts what is needed to fit.
    fn fit(&mut self, suffix: &str) {
        let room = MAX_LENGTH - JOINT.len() - SUFFIX_LENGTH;
        self.namespace.truncate(room);
        self.tool.truncate(room - self.namespace.len());
        self.tool.push_str(suffix);
    }
}

pub fn namespace(server: &str) -> String {
    let cleaned = clean(server);
    if cleaned.starts_with("mcp__") { cleaned } else { format!("mcp__{cleaned}") }
}

/// The names of `tools`, which are distinct pairs of a server's and a tool's own names.
pub fn assign(tools: &[(&str, &str)]) -> Vec<Name> {
    let mut names: Vec<Name> =
        tools.iter().map(|(server, tool)| Name::plain(server, tool)).collect();
    let server_key = |server: &str| format!("{server}\0{server}\0");
    let keys: Vec<String> = tools
        .iter()
        .map(|(server, tool)| format!("{}\0{tool}\0{tool}", server_key(server)))
        .collect();

    let shared =
        clashes(names.iter().zip(tools).map(|(it, (server, _))| (it.namespace.clone(), *server)));
    for (name, (server, _)) in names.iter_mut().zip(tools) {
        if shared.contains(&name.namespace) {
            name.namespace.push_str(&suffix(&server_key(server)));
            name.issue = Some(clashed("server"));
        }
    }

    let pair = |name: &Name| format!("{}\0{}", name.namespace, name.tool);
    let shared = clashes(names.iter().zip(&keys).map(|(name, key)| (pair(name), key.as_str())));
    for (name, key) in names.iter_mut().zip(&keys).filter(|(name, _)| shared.contains(&pair(name)))
    {
        name.tool.push_str(&suffix(key));
        name.issue = Some(clashed("tool"));
    }

    make_fit(&mut names, &keys);
    names
}

/// Cuts the names that are too long, and hashes those that still run together alike.
fn make_fit(names: &mut [Name], keys: &[String]) {
    let mut in_order: Vec<(&mut Name, &String)> = names.iter_mut().zip(keys).collect();
    in_order.sort_by_key(|(_, key)| *key);
    let mut taken = HashSet::new();
    for (name, key) in in_order {
        let run_together = |name: &Name| [name.namespace.as_str(), &name.tool].concat();
        let too_long =
            Diagnostic::name_too_long(NAME, name.length(), MAX_LENGTH, "cuts it and adds a hash");
        if too_long.is_some() || taken.contains(&run_together(name)) {
            name.issue = too_long.or_else(|| Some(clashed("tool")));
            name.fit(&suffix(key));
        }
        taken.insert(run_together(name));
    }
}

/// The cleaned names that stand for more than one original.
fn clashes<'o>(pairs: impl Iterator<Item = (String, &'o str)>) -> HashSet<String> {
    let mut first = HashMap::new();
    let differs = |(name, original): &(String, &'o str)| {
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
