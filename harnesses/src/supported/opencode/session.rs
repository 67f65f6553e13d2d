//! What a session keeps of its configuration, and the edits that switch servers off and hide tools.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::servers::OffSwitch;
use super::settings::Layer;
use super::tools::permissions::MergedSettings;
use super::tools::{ToolRules, code_mode};
use crate::document::Node;
use crate::harness::Session;
use crate::host::file_name;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};
use crate::model::offer::{Connected, Offer};

#[derive(Default)]
pub struct OpenCodeSession {
    /// The user's own file, which may not exist yet.
    pub user_file: PathBuf,
    /// Where each server that loads can be switched off, by name.
    pub switches: HashMap<String, OffSwitch>,
    pub tools: ToolRules,
}

impl Session for OpenCodeSession {
    fn model(&self) -> Option<&str> {
        self.tools.model.as_deref()
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        self.tools.offer(servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let mut edits = Edits::default();
        for (_, entry) in trim.servers(entries) {
            if let Some(switch) = self.switches.get(&entry.name) {
                switch_off(&mut edits, self, &entry.name, switch);
            }
        }
        hide(&mut edits, self, &Vec::from_iter(trim.exposed_names()));
        if trim.defer && !self.tools.code_mode {
            let purpose = "for the experimental code mode, which lists tools briefly";
            edits.suggest_variable(code_mode::VARIABLE, "1", purpose);
        }
        edits.finish()
    }
}

fn switch_off(edits: &mut Edits, session: &OpenCodeSession, name: &str, switch: &OffSwitch) {
    let file = &*switch.at.path;
    let mut files = session.tools.layers.iter().filter_map(|layer| layer.file.as_deref());
    let is_editable = !switch.templated && files.any(|editable| editable == file);
    if switch.anywhere && !switch.templated && !(is_editable && switch.scope == Scope::User) {
        edits.set(&session.user_file, &["mcp", name, "enabled"], false);
    } else if is_editable {
        let table: &[&str] = if switch.nested { &["mcp", "servers"] } else { &["mcp"] };
        edits.set(file, &[table, &[name, switch.key]].concat(), switch.key == "disabled");
    } else if switch.scope == Scope::Managed {
        edits.step(format!("Ask your administrator to switch `{name}` off in the managed config"));
    } else {
        let place = file_name(file);
        edits.step(format!("Set `\"enabled\": false` for `{name}` in {place}"));
    }
}

/// A `permission` table that deny rules could be added to.
struct RuleTable<'s> {
    layer: &'s Layer,
    file: &'s Path,
    keys: Vec<&'s str>,
}

/// The last matching rule wins and a key keeps its first position, so whether a new rule takes
/// effect depends on every source. The rules go to the first table that hides the most tools.
fn hide(edits: &mut Edits, session: &OpenCodeSession, names: &[&str]) {
    if names.is_empty() {
        return;
    }
    let merged = MergedSettings::of(&session.tools.layers);
    let tables = rule_tables(session, merged.default_agent().ok()).into_iter();
    let tried = tables.map(|table| (table.still_visible(session, names), table));
    let Some((visible, table)) = tried.min_by_key(|(visible, _)| visible.len()) else { return };
    for (key, action) in table.rules(names) {
        edits.set(table.file, &[&table.keys[..], &[&key]].concat(), action);
    }
    for name in visible {
        edits.step(format!("Remove the later rule that lets `{name}` through"));
    }
}

/// The tables to try, in order of preference: the user's own file first, then those above it.
fn rule_tables<'s>(session: &'s OpenCodeSession, agent: Option<&'s str>) -> Vec<RuleTable<'s>> {
    let layers = &session.tools.layers;
    let own = layers.iter().position(|layer| layer.file.as_ref() == Some(&session.user_file));
    let (mut preferred, mut last_resorts) = (Vec::new(), Vec::new());
    for layer in layers.iter().skip(own.unwrap_or(0)) {
        let Some(file) = layer.file.as_deref() else { continue };
        preferred.push(RuleTable { layer, file, keys: vec!["permission"] });
        let Some(agent) = agent else { continue };
        // An entry under `agent` would displace a version 2 one under `agents`.
        if layer.root.find(&["agents", agent]).is_none() {
            preferred.push(RuleTable { layer, file, keys: vec!["agent", agent, "permission"] });
        }
        // `mode` is deprecated, but it is merged over every agent, Markdown ones included.
        last_resorts.push(RuleTable { layer, file, keys: vec!["mode", agent, "permission"] });
    }
    preferred.into_iter().chain(last_resorts).collect()
}

impl RuleTable<'_> {
    fn rules(&self, names: &[&str]) -> Map<String, Value> {
        // If `permission` is a single word, the new table replaces it, so a `*` rule keeps its
        // meaning.
        let word = self.layer.root.find(&self.keys).and_then(Node::as_str);
        let kept = word.map(|action| ("*".to_owned(), action.into()));
        let denials = names.iter().map(|name| ((*name).to_owned(), "deny".into()));
        kept.into_iter().chain(denials).collect()
    }

    /// The tools that would stay visible with the rules added here.
    fn still_visible<'n>(&self, session: &OpenCodeSession, names: &[&'n str]) -> Vec<&'n str> {
        let rules = Value::from(self.rules(names));
        let patch = self.keys.iter().rfold(rules, |inner, key| json!({*key: inner}));
        let mut layers = session.tools.layers.clone();
        for layer in layers.iter_mut().filter(|layer| layer.file == self.layer.file) {
            layer.root.merge(&Node::from_json(&layer.root.at, &patch));
        }
        let rules = MergedSettings::of(&layers).rules(session.tools.ignores_case);
        names.iter().copied().filter(|name| !rules.hides(name)).collect()
    }
}
