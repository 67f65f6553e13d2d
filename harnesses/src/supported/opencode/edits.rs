//! The config changes that switch servers off and hide tools.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::servers::OffSwitch;
use super::session::OpenCodeSession;
use super::settings::Layer;
use super::tools::code_mode;
use super::tools::permissions::Merged;
use crate::document::Node;
use crate::host::file_name;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};

pub fn plan(session: &OpenCodeSession, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
    let mut edits = Edits::default();
    for (_, entry) in trim.servers(entries) {
        if let Some(switch) = session.switches.get(&entry.name) {
            switch_off(&mut edits, session, &entry.name, switch);
        }
    }
    let names: Vec<&str> = trim.exposed_names().collect();
    hide(&mut edits, session, &names);
    if trim.defer && !session.code_mode {
        let purpose = "for the experimental code mode, which lists tools briefly";
        edits.suggest_variable(code_mode::VARIABLE, "1", purpose);
    }
    edits.finish()
}

fn switch_off(edits: &mut Edits, session: &OpenCodeSession, name: &str, switch: &OffSwitch) {
    let file = &*switch.at.path;
    let is_editable =
        !switch.templated && session.layers.iter().any(|it| it.file.as_deref() == Some(file));
    if switch.anywhere && !switch.templated && !(is_editable && switch.scope == Scope::User) {
        edits.set(&session.own_file, &["mcp", name, "enabled"], false);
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

/// A `permission` map that deny rules could be added to.
struct Spot<'s> {
    layer: &'s Layer,
    file: &'s Path,
    keys: Vec<&'s str>,
}

/// The last matching rule wins and a key keeps its first position, so where a new rule holds
/// depends on every source. Each spot is tried, the user's own file first.
fn hide(edits: &mut Edits, session: &OpenCodeSession, names: &[&str]) {
    let merged = Merged::of(&session.layers);
    let mut best: Option<(Spot, Vec<&str>)> = None;
    for spot in spots(session, merged.default_agent().ok()) {
        let missed = spot.misses(session, names);
        if best.as_ref().is_none_or(|(_, fewest)| missed.len() < fewest.len()) {
            best = Some((spot, missed));
        }
        if best.as_ref().is_some_and(|(_, missed)| missed.is_empty()) {
            break;
        }
    }
    let Some((spot, missed)) = best.filter(|_| !names.is_empty()) else { return };
    for (key, action) in spot.rules(names) {
        edits.set(spot.file, &[&spot.keys[..], &[&key]].concat(), action);
    }
    for name in missed {
        edits.step(format!("Remove the later rule that lets `{name}` through"));
    }
}

fn spots<'s>(session: &'s OpenCodeSession, agent: Option<&'s str>) -> Vec<Spot<'s>> {
    let mut files: Vec<_> =
        session.layers.iter().filter_map(|it| Some((it, it.file.as_deref()?))).collect();
    let own = files.iter().position(|(_, file)| *file == session.own_file).unwrap_or(0);
    files.drain(..own);
    let mut spots = Vec::new();
    for &(layer, file) in &files {
        spots.push(Spot { layer, file, keys: vec!["permission"] });
        // An entry under `agent` would displace a version 2 one under `agents`.
        let agent = agent.filter(|agent| layer.root.find(&["agents", agent]).is_none());
        spots.extend(agent.map(|agent| Spot {
            layer,
            file,
            keys: vec!["agent", agent, "permission"],
        }));
    }
    // The deprecated `mode` is the last resort: it is merged over every agent, Markdown included.
    for (layer, file) in files {
        spots.extend(agent.map(|agent| Spot {
            layer,
            file,
            keys: vec!["mode", agent, "permission"],
        }));
    }
    spots
}

impl Spot<'_> {
    fn rules(&self, names: &[&str]) -> Map<String, Value> {
        // A map replaces a single word, so it has to say what the word said.
        let word = self.layer.root.find(&self.keys).and_then(Node::as_str);
        let kept = word.map(|action| ("*".to_owned(), action.into()));
        kept.into_iter()
            .chain(names.iter().map(|name| ((*name).to_owned(), "deny".into())))
            .collect()
    }

    /// The tools that would stay visible with the rules added here.
    fn misses<'n>(&self, session: &OpenCodeSession, names: &[&'n str]) -> Vec<&'n str> {
        let patch = self
            .keys
            .iter()
            .rfold(Value::from(self.rules(names)), |inner, key| json!({*key: inner}));
        let mut layers = session.layers.clone();
        for layer in layers.iter_mut().filter(|layer| layer.file == self.layer.file) {
            layer.root.merge(&Node::from_json(&layer.root.at, &patch));
        }
        let rules = Merged::of(&layers).rules(session.ignores_case);
        names.iter().copied().filter(|name| !rules.hides(name)).collect()
    }
}
