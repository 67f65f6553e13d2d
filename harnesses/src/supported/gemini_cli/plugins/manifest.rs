//! An extension's manifest, judged by itself.

use std::path::Path;

use crate::document::{Diagnostic, Dialect, Node, Syntax};
use crate::model::entry::{Scope, Stop};
use crate::reading::{Consequence, Reading, javascript};
use crate::supported::gemini_cli::definition::VOCABULARY;
use crate::supported::gemini_cli::settings::name_by_position;

pub const FILE: &str = "gemini-extension.json";
pub const SYNTAX: Syntax = Syntax::Json(Dialect::STRICT);

pub struct Manifest {
    pub root: Node,
    /// Why Gemini CLI skips the extension.
    pub rejection: Option<Stop>,
}

impl Manifest {
    pub fn load(reading: &mut Reading, path: &Path, scope: Scope) -> Option<Self> {
        let mut document = reading.load_if_present(path, SYNTAX)?;
        name_by_position(reading, &mut document.root);
        reading.report_repeats(&document.repeats, VOCABULARY.table, scope);
        VOCABULARY.report_unread_keys(reading, &document.root, scope, &[]);
        let fault = document.fault.or_else(|| fault_of(&document.root));
        let rejection = fault.map(|it| reading.reject(&it, Consequence::SkipsFile));
        Some(Self { root: document.root, rejection })
    }

    pub fn name(&self) -> &str {
        self.root.text("name").unwrap_or_default()
    }

    pub fn servers(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.root.members_of("mcpServers")
    }

    /// The variables that the extension asks its user for, and whether each is sensitive.
    pub fn declared_variables(&self) -> impl Iterator<Item = (&str, bool)> {
        self.root.items_of("settings").filter_map(|setting| {
            let is_sensitive = javascript::truthy(setting, "sensitive").is_some();
            Some((setting.text("envVar")?, is_sensitive))
        })
    }
}

fn fault_of(root: &Node) -> Option<Diagnostic> {
    let required = ["name", "version"];
    if let Some(key) = required.into_iter().find(|key| javascript::truthy(root, key).is_none()) {
        return Some(Diagnostic::malformed(
            &root.at,
            format!("a missing `{key}`"),
            format!("Add `{key}`"),
        ));
    }
    let name = root.get("name")?;
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !name.as_str().is_some_and(is_plain) {
        let fix = "Use only letters, digits and `-`";
        return Some(Diagnostic::malformed(&name.at, "an invalid extension name", fix));
    }
    let mut servers = root.get("mcpServers")?.members();
    let (_, null) = servers.find(|(_, definition)| definition.is_null())?;
    Some(Diagnostic::malformed(&null.at, "a server that is `null`", "Remove the entry"))
}
