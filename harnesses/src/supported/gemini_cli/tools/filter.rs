//! The lists that hide tools by name: a server's own, and those for the whole session.

use std::collections::{HashMap, HashSet};

use crate::document::{Diagnostic, Location, Node};
use crate::model::offer::filter::{Filter, NameList};
use crate::reading::javascript::truthy;
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::settings::Settings;

pub const EXCLUDED_TOOLS: [&str; 2] = ["tools", "exclude"];

/// `includeTools` and `excludeTools`, which take the server's own names and no globs.
pub struct ToolFilters {
    pub lists: Filter,
    /// `excludeTools` where it is no list.
    misshapen: Option<Node>,
}

impl ToolFilters {
    pub fn of(definition: &Node) -> Option<Self> {
        let list = |key, name_in| Some(NameList::new(key, truthy(definition, key)?, name_in));
        let keep = list("includeTools", |item| item.split_once('(').map_or(item, |(name, _)| name));
        let drop = list("excludeTools", |item| item);
        (keep.is_some() || drop.is_some()).then(|| Self {
            lists: Filter { keep, drop },
            misshapen: truthy(definition, "excludeTools")
                .filter(|it| it.as_list().is_none())
                .cloned(),
        })
    }

    pub fn hides(&self, tool: &str) -> Option<Diagnostic> {
        let covers = |node: &&Node| node.as_str().is_none_or(|text| text.contains(tool));
        let by_text = self.misshapen.as_ref().filter(covers);
        by_text
            .map(|node| Diagnostic::listed("excludeTools", &node.at))
            .or_else(|| self.lists.hides(tool))
    }
}

/// `tools.exclude` and the extensions' top-level `excludeTools`, which act on every server.
#[derive(Default)]
pub struct Exclusions(HashMap<String, (&'static str, Location)>);

impl Exclusions {
    pub fn of(settings: &Settings, extensions: &[&Extension]) -> Self {
        let provided = extensions.iter().flat_map(|extension| extension.excluded_tools(settings));
        let provided = provided.map(|item| (item.text, ("excludeTools", item.at)));
        let own = settings.union(&EXCLUDED_TOOLS).into_iter();
        Self(provided.chain(own.map(|item| (item.text, ("tools.exclude", item.at)))).collect())
    }

    /// `prefix` is what the server's name adds to its tools' names.
    pub fn hides(&self, exposed_as: &str, prefix: &str) -> Option<Diagnostic> {
        let bare = || self.0.get(exposed_as.strip_prefix(prefix)?);
        let (list, at) = self.0.get(exposed_as).or_else(bare)?;
        Some(Diagnostic::listed(list, at))
    }

    /// The items that begin as the tools of a server do, yet name none of `exposed`.
    pub fn unmatched(&self, prefixes: &HashSet<&str>, exposed: &HashSet<&str>) -> Vec<Diagnostic> {
        let is_amiss = |name: &str| {
            let mut ends = name.match_indices('_').map(|(at, _)| at + 1).take(MAX_PREFIX_PARTS);
            !exposed.contains(name)
                && !name.strip_suffix('*').is_some_and(|prefix| prefixes.contains(prefix))
                && ends.any(|end| prefixes.contains(&name[..end]))
        };
        let mut items: Vec<_> = self.0.iter().filter(|(name, _)| is_amiss(name)).collect();
        items.sort_by_key(|(_, (_, at))| at);
        let spelling = "a tool's whole name, as `mcp_SERVER_TOOL`";
        items
            .iter()
            .map(|(item, (_, at))| Diagnostic::unmatched_filter(item, at, spelling))
            .collect()
    }
}

/// No exposed name is long enough for more.
const MAX_PREFIX_PARTS: usize = 64;
