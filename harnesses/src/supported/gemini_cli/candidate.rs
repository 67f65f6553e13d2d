//! A candidate is one file's definition of a server, expanded, which competes with the others of
//! its name.

use std::borrow::Cow;
use std::collections::HashSet;

use super::definition::{self, Definition};
use super::environment::{Environment, Provenance};
use super::plugins::Extension;
use super::settings::Level;
use super::{expansion, server_command};
use crate::document::{Node, Table, Value};
use crate::model::entry::{Scope, Stop};
use crate::reading::Reading;
use crate::reading::javascript::truthy;

pub struct Candidate<'a> {
    pub definition: Definition<'a>,
    /// `None` for an extension's server that no setting changes.
    pub level: Option<Level>,
    pub extension: Option<&'a Extension>,
    pub expanded: Node,
    pub provenance: Provenance,
}

impl<'a> Candidate<'a> {
    /// Expands a definition of the settings at `level`, or else of `extension`.
    pub fn new(
        reading: &mut Reading,
        environment: &Environment,
        definition: Definition<'a>,
        level: Option<Level>,
        extension: Option<&'a Extension>,
    ) -> Self {
        let mut provenance = extension.map(|it| it.provenance.clone()).unwrap_or_default();
        let env_files = extension.map_or(&[][..], |extension| &extension.env_files);
        let mut lookup = |name: &str| {
            let path = extension.and_then(|extension| extension.path_variable(reading.host, name));
            provenance.project |= path.is_some() && name == "workspacePath";
            path.or_else(|| environment.lookup(reading, name, env_files, &mut provenance))
        };
        let mut expanded =
            expansion::in_tree(definition.line.unwrap_or(&definition.written), &mut lookup);
        if definition.line.is_some() {
            // Variables are filled before the line is split, and unset ones then vanish.
            let words = server_command::split(&expanded);
            expanded = expansion::in_tree(&words, &mut |name| lookup(name).or(Some(String::new())));
        }
        if let Some(keys) = expanded.as_table_mut().filter(|_| extension.is_some()) {
            keys.shift_remove("trust");
        }
        Self { definition, level, extension, expanded, provenance }
    }

    pub fn scope(&self) -> Scope {
        self.level.map_or(Scope::Plugin, Level::scope)
    }

    /// The stop for the definitions that lose to this one.
    pub fn shadow(&self) -> Stop {
        Stop::shadowed(self.scope(), &self.definition.written.at)
    }

    /// This settings entry, laid over an extension's server.
    pub fn over(&self, base: &Self) -> Self {
        let mut provenance = self.provenance.clone();
        provenance.add(&base.provenance);
        provenance.project |= self.level == Some(Level::Workspace);
        let written = Cow::Owned(overlay(&base.definition.written, &self.definition.written));
        let definition = Definition { written, ..self.definition };
        let expanded = overlay(&base.expanded, &self.expanded);
        Self { definition, level: self.level, extension: base.extension, expanded, provenance }
    }

    /// Whether both lead to the same address, or to the same program and arguments.
    pub fn reaches_same_server(&self, other: &Self) -> bool {
        let identity = |definition: &Node| {
            let (key, place) = definition::target(definition)?;
            let arguments = truthy(definition, "args").filter(|_| key == "command");
            Some((place.to_json(), arguments.map(Node::to_json)))
        };
        identity(&self.expanded) == identity(&other.expanded)
    }
}

/// Keys replace one another, except that `env` merges and the tool filters only ever narrow.
fn overlay(base: &Node, patch: &Node) -> Node {
    let mut merged: Table = base.as_table().cloned().unwrap_or_default();
    for (key, higher) in patch.members() {
        let value = match (key, merged.get(key).map(|lower| &lower.value), &higher.value) {
            ("env", Some(Value::Table(lower)), Value::Table(added)) => {
                let mut both = Table::clone(lower);
                both.extend(Table::clone(added));
                Value::Table(both.into())
            }
            ("excludeTools", Some(Value::List(lower)), Value::List(added)) => {
                Value::List([lower.as_slice(), added].concat())
            }
            ("includeTools", Some(Value::List(lower)), Value::List(_)) => {
                let wanted: HashSet<&str> = higher.strings().collect();
                let is_wanted =
                    |item: &&Node| item.as_str().is_some_and(|name| wanted.contains(name));
                Value::List(lower.iter().filter(is_wanted).cloned().collect())
            }
            ("env" | "excludeTools" | "includeTools", Some(_), Value::Null) => continue,
            _ => higher.value.clone(),
        };
        merged.insert(key.to_owned(), Node { at: higher.at.clone(), value });
    }
    Node::table(patch.at.clone(), merged)
}
