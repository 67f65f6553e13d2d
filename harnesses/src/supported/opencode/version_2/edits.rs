//! The edits that switch servers off, hide tools and put servers back into code mode.

use std::path::Path;

use serde_json::{Value, json};

use super::agents::DefaultAgent;
use super::layer::Layer;
use super::servers::{Server, policies_on};
use super::session::OpenCode2Session;
use super::settings::Settings;
use super::syntax::is_native;
use crate::document::Node;
use crate::host::file_name;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};
use crate::supported::opencode::tools::permissions::is_pattern;

pub fn plan(session: &OpenCode2Session, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
    let mut edits = Edits::default();
    let leaving: Vec<&str> = trim.servers(entries).map(|(_, entry)| entry.name.as_str()).collect();
    switch_off(&mut edits, session, &leaving);
    hide(&mut edits, session, &Vec::from_iter(trim.exposed_names()));
    if trim.defer {
        defer(&mut edits, session, &leaving);
    }
    edits.finish()
}

/// An entry without a `type` switches nothing, so a server that is defined outside the user's own
/// files is banned by a policy in them.
fn switch_off(edits: &mut Edits, session: &OpenCode2Session, names: &[&str]) {
    let mut bans = Vec::new();
    for &name in names {
        let Some(server) = session.servers.get(name) else { continue };
        let is_own = server.scope == Scope::User && is_editable(session, server);
        if !is_own && !server.is_templated && can_ban(session, name) {
            bans.push(json!({"action": "mcp.use", "resource": name, "effect": "deny"}));
        } else {
            set_in_entry(edits, session, name, server, server.off_switch);
        }
    }
    let user = session.layers.get(session.user_layer).filter(|_| !bans.is_empty());
    if let Some(Layer { file: Some(file), written, .. }) = user {
        let present = written.items_of("policies").map(Node::to_json);
        edits.set(file, &["policies"], present.chain(bans).collect::<Value>());
    }
}

/// Whether a policy at the end of the user's file would decide on this server, and on no other.
fn can_ban(session: &OpenCode2Session, name: &str) -> bool {
    let is_outranked = policies_on(&session.layers, name).next().is_some_and(|found| {
        found.layer < session.user_layer || session.layers[found.layer].scope == Scope::Managed
    });
    !is_outranked && !is_pattern(name)
}

fn is_editable(session: &OpenCode2Session, server: &Server) -> bool {
    let holds_it = |layer: &Layer| layer.file.as_deref() == Some(&server.at.path);
    !server.is_templated && session.layers.iter().any(holds_it)
}

fn set_in_entry(
    edits: &mut Edits,
    session: &OpenCode2Session,
    name: &str,
    server: &Server,
    (key, value): (&str, bool),
) {
    if is_editable(session, server) {
        let table: &[&str] = if server.is_native { &["mcp", "servers"] } else { &["mcp"] };
        edits.set(&*server.at.path, &[table, &[name, key]].concat(), value);
    } else {
        let verb =
            if server.scope == Scope::Managed { "Ask your administrator to set" } else { "Set" };
        let place = file_name(&server.at.path);
        edits.step(format!("{verb} `\"{key}\": {value}` for `{name}` in {place}"));
    }
}

fn defer(edits: &mut Edits, session: &OpenCode2Session, leaving: &[&str]) {
    if session.agent().permissions.hides("execute") {
        return edits.suggest("Allow `execute` in the permission rules, to turn code mode on");
    }
    for (name, server) in &session.servers {
        let is_sent_in_full = server.code_mode == Some(false) && !server.has_own_code_mode;
        if is_sent_in_full && !leaving.contains(&name.as_str()) {
            set_in_entry(edits, session, name, server, ("codemode", true));
        }
    }
}

/// A `permissions` list or a `permission` table that deny rules could be added to.
struct RulePlace<'s> {
    layer: &'s Layer,
    file: &'s Path,
    keys: Vec<&'s str>,
}

/// The last matching rule wins, so whether a new rule takes effect depends on every source. The
/// rules go to the first place that hides the most tools.
fn hide(edits: &mut Edits, session: &OpenCode2Session, names: &[&str]) {
    if names.is_empty() {
        return;
    }
    let places = rule_places(session, session.agent().name).into_iter();
    let tried = places.map(|place| (place.still_visible(session, names), place));
    let Some((visible, place)) = tried.min_by_key(|(visible, _)| visible.len()) else { return };
    match place.rules(&place.layer.written, names) {
        Value::Object(rules) => {
            for (key, effect) in rules {
                edits.set(place.file, &[&place.keys[..], &[&key]].concat(), effect);
            }
        }
        list => edits.set(place.file, &place.keys, list),
    }
    for name in visible {
        edits.step(format!("Remove the later rule that lets `{name}` through"));
    }
}

/// The places to try, in order of preference: the user's own file first, then those above it. Each
/// file keeps its syntax, since version 1 refuses to start if it meets `permissions`.
fn rule_places<'s>(session: &'s OpenCode2Session, agent: &'s str) -> Vec<RulePlace<'s>> {
    let mut places = Vec::new();
    for layer in session.layers.iter().skip(session.user_layer) {
        let Some(file) = layer.file.as_deref() else { continue };
        let usual = if is_native(&layer.root) { "agents" } else { "agent" };
        // An agent in one of these tables would displace its namesake in the later ones.
        let mut tables = ["agents", "mode", "agent"].into_iter();
        let table =
            tables.find(|table| layer.root.find(&[table, agent]).is_some()).unwrap_or(usual);
        let key = |table| if table == "agents" { "permissions" } else { "permission" };
        places.push(RulePlace { layer, file, keys: vec![key(usual)] });
        places.push(RulePlace { layer, file, keys: vec![table, agent, key(table)] });
    }
    places
}

impl RulePlace<'_> {
    /// The whole new list, or the members to add to the table, given what `root` holds.
    fn rules(&self, root: &Node, names: &[&str]) -> Value {
        let present = root.find(&self.keys);
        if self.keys.last() == Some(&"permissions") {
            let denial = |name| json!({"action": name, "resource": "*", "effect": "deny"});
            let kept = present.into_iter().flat_map(Node::items).map(Node::to_json);
            return kept.chain(names.iter().map(denial)).collect();
        }
        // If `permission` is a single word, the new table replaces it, so a `*` rule keeps its
        // meaning.
        let kept = present.and_then(Node::as_str).map(|effect| ("*", effect));
        kept.into_iter().chain(names.iter().map(|name| (*name, "deny"))).collect()
    }

    /// The tools that would stay visible with the rules added here.
    fn still_visible<'n>(&self, session: &OpenCode2Session, names: &[&'n str]) -> Vec<&'n str> {
        let mut root = self.layer.root.clone();
        let rules = self.rules(&root, names);
        let patch = self.keys.iter().rfold(rules, |inner, key| json!({*key: inner}));
        root.merge(&Node::from_json(&root.at, &patch));
        let edited = Settings::of(&root);
        let layers = session.layers.iter();
        let settings: Vec<&Settings> = layers
            .map(|layer| if layer.file == self.layer.file { &edited } else { &layer.settings })
            .collect();
        let permissions = DefaultAgent::of(&settings, session.ignores_case).permissions;
        let is_hidden = |name: &str| permissions.last_matching(name).is_some_and(|rule| rule.hides);
        names.iter().copied().filter(|name| !is_hidden(name)).collect()
    }
}
