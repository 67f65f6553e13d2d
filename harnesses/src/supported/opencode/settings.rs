//! One source, parsed and validated.

use std::path::PathBuf;

use super::definition::{self, Definition, VOCABULARY};
use super::schema::{self, CONFIG};
use super::templates::Templates;
use crate::document::{Diagnostic, Dialect, Document, Node, Repeat, Syntax};
use crate::model::entry::Scope;
use crate::reading::{Consequence, Reading};

pub const SYNTAX: Syntax = Syntax::Json(Dialect::JSONC);

/// The settings of one source, in the form of a config file.
#[derive(Clone)]
pub struct Layer {
    pub root: Node,
    /// Set for a JSON file that is the user's or the project's to edit.
    pub file: Option<PathBuf>,
}

/// Reports what is wrong with a source, and returns the servers that it defines.
pub fn validate(
    reading: &mut Reading,
    templates: &Templates,
    document: &Document,
    scope: Scope,
) -> Vec<Definition> {
    let root = &document.root;
    let definitions = match reading.rejection(document, Consequence::RefusesToStart) {
        Some(stop) => {
            let lost =
                |member| Definition { flaw: Some(stop.clone()), ..Definition::new(&member, scope) };
            definition::members(root).into_iter().map(lost).collect()
        }
        None => {
            let mistyped = schema::fault(&CONFIG, &[], root);
            for fault in plural_permissions(root).chain(mistyped) {
                reading.reject(&fault, Consequence::RefusesToStart);
            }
            report_repeats(reading, templates, document, scope);
            definition::judge_all(reading, root, scope)
        }
    };
    VOCABULARY.report_unread_keys(reading, &templates.restore(root), scope, &[&["mcp", "servers"]]);
    definitions
}

fn plural_permissions(root: &Node) -> impl Iterator<Item = Diagnostic> {
    let groups = ["agents", "agent", "mode"].into_iter().filter_map(|key| root.get(key));
    let agents = groups.flat_map(Node::members).map(|(_, agent)| agent);
    [root].into_iter().chain(agents).filter_map(|holder| holder.get("permissions")).map(|key| {
        Diagnostic::malformed(&key.at, "a `permissions` key", "Write the rules under `permission`")
    })
}

fn report_repeats(reading: &mut Reading, templates: &Templates, document: &Document, scope: Scope) {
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
