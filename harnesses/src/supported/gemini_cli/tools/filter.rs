//! The lists that hide tools by name: a server's own, and those for the whole session.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::EntryId;
use crate::model::offer::filter::{Filter, NameList};
use crate::reading::javascript::truthy;
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::settings::{SettingText, Settings};

pub const EXCLUDED_TOOLS: &[&str] = &["tools", "exclude"];

/// No exposed name is long enough to have more parts between underscores.
const MAX_PREFIX_PARTS: usize = 64;

/// What the servers' definitions say about their tools.
#[derive(Default)]
pub struct ServerTools {
    /// The filters of those entries that have any.
    pub filters: HashMap<EntryId, ToolFilters>,
    /// The servers with `trust`, and where that is set.
    pub trusted: IndexMap<String, Location>,
}

impl ServerTools {
    pub fn set_filters(&mut self, entry: EntryId, definition: &Node) {
        match ToolFilters::of(definition) {
            Some(filters) => self.filters.insert(entry, filters),
            None => self.filters.remove(&entry),
        };
    }
}

/// `includeTools` and `excludeTools`, which take the server's own names and no globs.
pub struct ToolFilters {
    pub lists: Filter,
    /// An `excludeTools` that is no list. A string hides every tool whose name is a part of it.
    misshapen: Option<Node>,
}

impl ToolFilters {
    pub fn of(definition: &Node) -> Option<Self> {
        let list = |key, name_in| Some(NameList::new(key, truthy(definition, key)?, name_in));
        let keep = list("includeTools", |item| item.split_once('(').map_or(item, |(name, _)| name));
        let drop = list("excludeTools", |item| item);
        let misshapen =
            truthy(definition, "excludeTools").filter(|node| node.as_list().is_none()).cloned();
        (keep.is_some() || drop.is_some())
            .then_some(Self { lists: Filter { keep, drop }, misshapen })
    }

    pub fn hides(&self, tool: &str) -> Option<Diagnostic> {
        let covers = |node: &&Node| node.as_str().is_none_or(|text| text.contains(tool));
        match self.misshapen.as_ref().filter(covers) {
            Some(node) => Some(Diagnostic::listed("excludeTools", &node.at)),
            None => self.lists.hides(tool),
        }
    }
}

/// `tools.exclude` and the extensions' top-level `excludeTools`, which act on every server.
/// Each name maps to the reason to give for a tool that it hides.
#[derive(Default)]
pub struct Exclusions(HashMap<String, Diagnostic>);

impl Exclusions {
    pub fn of(settings: &Settings, extensions: &[&Extension]) -> Self {
        let lists = extensions.iter().filter_map(|plugin| plugin.manifest.root.get("excludeTools"));
        let excluded = |key, item: SettingText| (item.text, Diagnostic::listed(key, &item.at));
        let provided = lists.flat_map(|list| settings.items(list));
        let provided = provided.map(|item| excluded("excludeTools", item));
        let configured = settings.union(EXCLUDED_TOOLS).into_iter();
        Self(provided.chain(configured.map(|item| excluded("tools.exclude", item))).collect())
    }

    /// `prefix` is what the server's name adds to its tools' names.
    pub fn hides(&self, exposed_as: &str, prefix: &str) -> Option<Diagnostic> {
        let bare = || self.0.get(exposed_as.strip_prefix(prefix)?);
        self.0.get(exposed_as).or_else(bare).cloned()
    }

    /// The items that begin as the tools of a server do, yet name none of `exposed`.
    pub fn unmatched(&self, prefixes: &HashSet<&str>, exposed: &HashSet<&str>) -> Vec<Diagnostic> {
        let is_unmatched = |name: &str| {
            let mut ends = name.match_indices('_').map(|(at, _)| at + 1).take(MAX_PREFIX_PARTS);
            !exposed.contains(name)
                && !name.strip_suffix('*').is_some_and(|prefix| prefixes.contains(prefix))
                && ends.any(|end| prefixes.contains(&name[..end]))
        };
        let mut items: Vec<_> = self.0.iter().filter(|(name, _)| is_unmatched(name)).collect();
        items.sort_by_key(|(_, reason)| &reason.at);
        let spelling = "a tool's whole name, as `mcp_SERVER_TOOL`";
        let items = items.into_iter();
        items
            .map(|(name, reason)| Diagnostic::unmatched_filter(name, &reason.at, spelling))
            .collect()
    }
}
