//! One source, parsed and validated.

use std::path::PathBuf;

use super::definition::{self, Definition, VOCABULARY};
use super::schema::{self, CONFIG};
use super::templates::Templates;
use crate::document::{Diagnostic, Document, Node, Repeat};
use crate::model::entry::Scope;
use crate::reading::{Consequence, Reading};

/// The settings of one source, in the form of a config file.
#[derive(Clone)]
pub struct Layer {
    pub root: Node,
    /// Set for a JSON file that is the user's or the project's to edit.
    pub file: Option<PathBuf>,
}

/// The agent that an entry of the deprecated `mode` setting stands for.
pub fn as_primary(mode: &Node) -> Node {
    let mut agent = mode.clone();
    agent.merge(&Node::from_json(&mode.at, &serde_json::json!({"mode": "primary"})));
    agent
}

/// Reports what is wrong with a source, and returns the servers that it defines.
pub fn validate(
    reading: &mut Reading,
    templates: &Templates,
    document: &Document,
    scope: Scope,
) -> Vec<Definition> {
    let root = &document.root;
    let mut definitions = definition::all_in(root, scope);
    if let Some(stop) = reading.rejection(document, Consequence::RefusesToStart) {
        definitions.iter_mut().for_each(|definition| definition.stop = Some(stop.clone()));
    } else {
        for fault in plural_permissions(root).chain(schema::fault(&CONFIG, &[], root)) {
            reading.reject(&fault, Consequence::RefusesToStart);
        }
        report_repeats(reading, templates, document, scope);
        definitions.iter_mut().for_each(|definition| definition.validate(reading, root));
    }
    VOCABULARY.report_unread_keys(reading, &templates.restore(root), scope, &[&["mcp", "servers"]]);
    definitions
}

/// The faults for each `permissions` key, which OpenCode rejects.
fn plural_permissions(root: &Node) -> impl Iterator<Item = Diagnostic> {
    let agents = ["agents", "agent", "mode"].into_iter().flat_map(|key| root.members_of(key));
    let agents = agents.map(|(_, agent)| agent);
    [root].into_iter().chain(agents).filter_map(|holder| holder.get("permissions")).map(|key| {
        Diagnostic::malformed(&key.at, "a `permissions` key", "Write the rules under `permission`")
    })
}

pub fn report_repeats(
    reading: &mut Reading,
    templates: &Templates,
    document: &Document,
    scope: Scope,
) {
    let has_group = document.root.find(&["mcp", "servers"]).is_some_and(definition::is_group);
    for repeat in &document.repeats {
        let in_group = has_group && repeat.path.iter().take(2).eq(["mcp", "servers"]);
        let written = Repeat {
            path: repeat.path.clone(),
            lost: templates.restore(&repeat.lost),
            winner: repeat.winner.clone(),
        };
        let table: &[&str] = if in_group { &["mcp", "servers"] } else { &["mcp"] };
        reading.report_repeats(&[written], table, scope);
    }
}
