//! The permission rules that hide tools, or let them run without asking.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::text;
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::Scope;
use crate::model::offer::{Connected, Offered};
use crate::model::wildcard;
use crate::supported::claude_code::config::StartupConfig;

#[derive(Default)]
pub struct Permissions {
    deny: Rules,
    ask: Rules,
    allow: Rules,
}

/// Names are looked up and only globs are tried in turn, as a trimmed setup has thousands of names.
#[derive(Default)]
struct Rules {
    names: IndexMap<String, Location>,
    globs: IndexMap<String, Location>,
}

impl Rules {
    fn new<'n>(items: impl Iterator<Item = &'n Node>) -> Self {
        let rules = items.filter_map(|item| Some((item.as_str()?, &item.at)));
        // A rule with parentheses is about a call's arguments.
        let whole_tools = rules.filter(|(rule, _)| !rule.contains('('));
        let (globs, names) = whole_tools
            .map(|(rule, at)| (rule.to_owned(), at.clone()))
            .partition(|(rule, _)| rule.contains('*'));
        Self { names, globs }
    }

    /// `prefix` is that of the tool's server, and empty for a built-in tool.
    fn find(&self, prefix: &str, tool: &str) -> Option<&Location> {
        let by_server = || self.names.get(prefix.strip_suffix("__")?);
        let by_first_part = || self.names.get(&format!("mcp__{}", split(tool)?.0));
        let by_glob = || Some(self.globs.iter().find(|(glob, _)| wildcard::matches(glob, tool))?.1);
        self.names.get(tool).or_else(by_server).or_else(by_first_part).or_else(by_glob)
    }
}

/// The server and the tool of a full name. The server ends at the first `__`, even if its real name
/// goes on.
fn split(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

impl Permissions {
    pub fn new(config: &StartupConfig) -> Self {
        let managed_only = config.settings.is_locked("allowManagedPermissionRulesOnly");
        let rules = |list: &str, from_project_too: bool| {
            let path = ["permissions", list];
            let items = config.settings.items(&path).filter(|(layer, _)| {
                layer.scope == Scope::Managed
                    || !managed_only && (from_project_too || !layer.from_project)
            });
            Rules::new(items.map(|(_, item)| item))
        };
        let mut allow = rules("allow", !config.trust.is_inherited());
        allow.globs.retain(|glob, _| split(glob).is_some_and(|(server, _)| !server.contains('*')));
        Self { deny: rules("deny", true), ask: rules("ask", true), allow }
    }

    pub fn denial(&self, prefix: &str, tool: &str) -> Option<Diagnostic> {
        let rule = self.deny.find(prefix, tool)?;
        Some(Diagnostic::listed("permissions.deny", rule))
    }

    pub fn denies_built_in(&self, tool: &str) -> bool {
        self.deny.find("", tool).is_some()
    }

    pub fn approval(&self, prefix: &str, tool: &str) -> Option<Diagnostic> {
        let rule =
            self.allow.find(prefix, tool).filter(|_| self.ask.find(prefix, tool).is_none())?;
        let fix = "Narrow that rule, or add the tool to `permissions.ask`";
        Some(Diagnostic::listed("permissions.allow", rule).fix(fix))
    }

    /// The deny rules that name a connected server and match none of its tools. Other rules may be
    /// meant for another project's servers.
    pub fn unmatched(&self, servers: &[Connected], tools: &[Offered]) -> Vec<Diagnostic> {
        let exposed: HashSet<&str> = tools.iter().map(|tool| tool.exposed_as.as_str()).collect();
        let prefixes: HashSet<String> =
            servers.iter().map(|server| text::tool_prefix(server.name)).collect();
        let spelling = |name: &str| text::server_part(name).to_lowercase();
        let connected: HashMap<String, &str> =
            servers.iter().map(|server| (spelling(server.name), server.name)).collect();
        let unmatched = |(rule, at): (&String, &Location)| {
            let named = split(rule).map(|(server, _)| server).or(rule.strip_prefix("mcp__"))?;
            let server = connected.get(&spelling(named))?;
            let matches = exposed.contains(rule.as_str())
                || prefixes.contains(&format!("{rule}__"))
                || rule.contains('*') && exposed.iter().any(|tool| wildcard::matches(rule, tool));
            let spelling = format!("`{}` and a tool's name", text::tool_prefix(server));
            (!matches).then(|| Diagnostic::unmatched_filter(rule, at, &spelling).server(server))
        };
        self.deny.names.iter().chain(&self.deny.globs).filter_map(unmatched).collect()
    }
}
