//! Lists that choose servers or tools by name.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Connected, tool_name};
use crate::document::{Diagnostic, Location, Node};
use crate::model::wildcard;

pub struct NameList {
    pub key: &'static str,
    pub at: Location,
    items: IndexMap<String, Location>,
    /// The items with wildcards. Only they are tried in turn, as a list may hold thousands.
    patterns: IndexMap<String, Location>,
}

impl NameList {
    /// The list `key` of a table, if that is a list.
    pub fn of(table: &Node, key: &'static str) -> Option<Self> {
        let list = table.get(key).filter(|list| list.as_list().is_some())?;
        Some(Self::new(key, list, |item| item))
    }

    /// `name_in` takes the name out of an item. What is no list names nothing.
    pub fn new(key: &'static str, list: &Node, name_in: fn(&str) -> &str) -> Self {
        let named = |item: &Node| Some((name_in(item.as_str()?).to_owned(), item.at.clone()));
        let items = list.items().filter_map(named).collect();
        Self { key, at: list.at.clone(), items, patterns: IndexMap::new() }
    }

    /// Lets `*` stand for any text in the items that pass `is_pattern`.
    pub fn with_patterns(self, is_pattern: fn(&str) -> bool) -> Self {
        let patterns = self.items.iter().filter(|(item, _)| is_pattern(item));
        Self { patterns: patterns.map(|(item, at)| (item.clone(), at.clone())).collect(), ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str)
    }

    /// The item that covers `name`.
    pub fn find(&self, name: &str) -> Option<&Location> {
        let by_pattern =
            || self.patterns.iter().find(|(pattern, _)| wildcard::matches(pattern, name));
        self.items.get(name).or_else(|| by_pattern().map(|(_, at)| at))
    }

    /// The reason to give if `name` is in the list.
    pub fn lists(&self, name: &str) -> Option<Diagnostic> {
        Some(Diagnostic::listed(self.key, self.find(name)?))
    }

    /// The reason to give if it is not.
    pub fn omits(&self, name: &str) -> Option<Diagnostic> {
        self.find(name).is_none().then(|| Diagnostic::unlisted(self.key, &self.at))
    }
}

/// The lists in an entry that choose among its server's tools, by the server's own names for them.
#[derive(Default)]
pub struct Filter {
    pub keep: Option<NameList>,
    pub drop: Option<NameList>,
}

impl Filter {
    pub fn hides(&self, tool: &str) -> Option<Diagnostic> {
        let dropped = self.drop.as_ref().and_then(|list| list.lists(tool));
        dropped.or_else(|| self.keep.as_ref()?.omits(tool))
    }

    /// One diagnostic for each name in the lists that `server` does not offer.
    pub fn unmatched(&self, server: &Connected) -> Vec<Diagnostic> {
        let offered: HashSet<&str> = server.catalogue.tools.iter().map(tool_name).collect();
        let spelling = "the server's own name for a tool, without prefix or wildcard";
        let mut diagnostics = Vec::new();
        for list in self.keep.iter().chain(&self.drop) {
            let names = list.items.iter().filter(|(item, _)| !list.patterns.contains_key(*item));
            let unmatched = names.filter(|(item, _)| !offered.contains(item.as_str()));
            diagnostics.extend(unmatched.map(|(item, at)| {
                Diagnostic::unmatched_filter(item, at, spelling).server(server.name)
            }));
        }
        diagnostics
    }
}
