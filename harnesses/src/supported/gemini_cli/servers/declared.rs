//! Definitions as single files give them, and how a settings entry is laid over an extension's.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::document::{Node, Table, Value};
use crate::model::entry::{Entry, Scope, Stop};
use crate::reading::Reading;
use crate::reading::javascript::truthy;
use crate::supported::gemini_cli::environment::{self, Environment, Influences};
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::settings::{Layer, Level};
use crate::supported::gemini_cli::{definition, server_command};

pub struct Declared<'a> {
    pub name: &'a str,
    /// `None` for an extension's server that no setting changes.
    pub level: Option<Level>,
    pub extension: Option<&'a Extension>,
    /// Whether it comes from `mcp.serverCommand`, which beats any entry of its name.
    pub is_server_command: bool,
    pub written: Cow<'a, Node>,
    pub expanded: Node,
    pub influences: Influences,
}

impl<'a> Declared<'a> {
    pub fn in_layer(
        reading: &mut Reading,
        environment: &Environment,
        layer: &'a Layer,
    ) -> Vec<Self> {
        let declare = |(name, written, line): (&'a str, Cow<'a, Node>, Option<&Node>)| {
            let mut influences = Influences::default();
            let mut lookup = |name: &str| environment.lookup(reading, name, &[], &mut influences);
            let expanded = match line {
                // Variables are filled before the line is split, and unset ones then vanish.
                Some(line) => {
                    let words = server_command::split(&environment::expanded(line, &mut lookup));
                    environment::expanded(&words, &mut |name| {
                        Some(lookup(name).unwrap_or_default())
                    })
                }
                None => environment::expanded(&written, &mut lookup),
            };
            let (level, is_server_command) = (Some(layer.level), line.is_some());
            Self { name, level, extension: None, is_server_command, written, expanded, influences }
        };
        definitions(layer).map(declare).collect()
    }

    pub fn in_extension(
        reading: &mut Reading,
        environment: &Environment,
        extension: &'a Extension,
    ) -> Vec<Self> {
        let declare = |(name, written): (&'a str, &'a Node)| {
            let mut influences = extension.influences.clone();
            let mut lookup =
                |name: &str| extension.lookup(reading, environment, name, &mut influences);
            let mut expanded = environment::expanded(written, &mut lookup);
            if let Some(keys) = expanded.as_table_mut() {
                keys.shift_remove("trust");
            }
            let (written, extension) = (Cow::Borrowed(written), Some(extension));
            let (level, is_server_command) = (None, false);
            Self { name, level, extension, is_server_command, written, expanded, influences }
        };
        extension.manifest.servers().map(declare).collect()
    }

    pub fn scope(&self) -> Scope {
        self.level.map_or(Scope::Plugin, Level::scope)
    }

    pub fn entry(&self) -> Entry {
        definition::entry(self.name, self.scope(), &self.written)
    }

    /// The stop for the definitions that lose to this one.
    pub fn shadow(&self) -> Stop {
        Stop::shadowed(self.scope(), &self.written.at)
    }

    /// This settings entry, laid over an extension's server.
    pub fn over(&self, base: &Self) -> Self {
        let mut influences = self.influences.clone();
        influences.add(&base.influences);
        influences.project |= self.level == Some(Level::Workspace);
        Self {
            extension: base.extension,
            written: Cow::Owned(overlay(&base.written, &self.written)),
            expanded: overlay(&base.expanded, &self.expanded),
            influences,
            ..*self
        }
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

/// Each server of a settings file: its name, its definition and the line that this was split from.
pub fn definitions(layer: &Layer) -> impl Iterator<Item = (&str, Cow<'_, Node>, Option<&Node>)> {
    let entries = layer.root.members_of("mcpServers");
    let line = server_command::line_in(&layer.root);
    let split = line
        .map(|line| (server_command::SERVER, Cow::Owned(server_command::split(line)), Some(line)));
    entries.map(|(name, definition)| (name, Cow::Borrowed(definition), None)).chain(split)
}

/// Keys replace one another, except that `env` merges and the tool filters only ever narrow.
fn overlay(base: &Node, patch: &Node) -> Node {
    let mut merged: Table = base.as_table().cloned().unwrap_or_default();
    for (key, higher) in patch.members() {
        let value = match (key, merged.get(key).map(|lower| &lower.value), &higher.value) {
            ("env", Some(Value::Table(lower)), Value::Table(added)) => {
                let both = lower.iter().chain(added.iter());
                Value::Table(Arc::new(both.map(|(name, it)| (name.clone(), it.clone())).collect()))
            }
            ("excludeTools", Some(Value::List(lower)), Value::List(added)) => {
                Value::List([lower.as_slice(), added].concat())
            }
            ("includeTools", Some(Value::List(lower)), Value::List(_)) => {
                let wanted: HashSet<&str> = higher.strings().collect();
                let is_wanted = |item: &&Node| item.as_str().is_some_and(|it| wanted.contains(it));
                Value::List(lower.iter().filter(is_wanted).cloned().collect())
            }
            ("env" | "excludeTools" | "includeTools", Some(_), Value::Null) => continue,
            _ => higher.value.clone(),
        };
        merged.insert(key.to_owned(), Node { at: higher.at.clone(), value });
    }
    Node::table(patch.at.clone(), merged)
}
