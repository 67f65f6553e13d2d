//! How a server's `exposure` and `toolExposure` apply to each of its tools.

use std::collections::HashSet;

use serde_json::Value;

use super::wire;
use crate::document::{Diagnostic, Node};
use crate::model::offer::{Connected, tool_name};
use crate::model::wildcard;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    Direct,
    CodeMode,
    Deferred,
    Hidden,
}

impl Exposure {
    fn of(setting: Option<&Node>) -> Self {
        match setting.and_then(Node::as_str) {
            Some("direct") => Self::Direct,
            Some("deferred") => Self::Deferred,
            Some("hidden") => Self::Hidden,
            _ => Self::CodeMode,
        }
    }
}

pub struct Exposures<'a> {
    server: Option<&'a Node>,
    tools: Option<&'a Node>,
    /// The members of `tools` with wildcards. Only they are tried in turn.
    patterns: Vec<(&'a str, &'a Node)>,
}

impl<'a> Exposures<'a> {
    pub fn of(definition: Option<&'a Node>) -> Self {
        let member = |key| definition?.get(key);
        let tools = member("toolExposure");
        let patterns =
            tools.into_iter().flat_map(Node::members).filter(|(key, _)| key.contains('*'));
        Self { server: member("exposure"), tools, patterns: patterns.collect() }
    }

    pub fn of_server(&self) -> Exposure {
        Exposure::of(self.server)
    }

    /// A direct tool whose schema would make every request fail is left to code mode.
    pub fn of_tool(&self, tool: &Value) -> Exposure {
        match Exposure::of(self.for_name(tool_name(tool)).or(self.server)) {
            Exposure::Direct if !wire::has_accepted_names(&tool["inputSchema"]) => {
                Exposure::CodeMode
            }
            exposure => exposure,
        }
    }

    /// Whether the server or any item has this exposure, even if no tool does.
    pub fn mentions(&self, exposure: Exposure) -> bool {
        self.of_server() == exposure
            || self.items().any(|(_, setting)| Exposure::of(Some(setting)) == exposure)
    }

    pub fn why_hidden(&self, tool: &str) -> Diagnostic {
        let (setting, clause, fix) = match self.for_name(tool) {
            Some(item) => (Some(item), "`hidden` in `toolExposure`", "Give it another value there"),
            None => {
                (self.server, "its server's `exposure` is `hidden`", "Add it to `toolExposure`")
            }
        };
        let at = setting.map(|setting| setting.at.clone()).unwrap_or_default();
        Diagnostic::explanation(clause).at(&at).fix(fix)
    }

    /// One diagnostic for each exact name in `toolExposure` that `server` does not offer.
    pub fn unmatched(&self, server: &Connected) -> Vec<Diagnostic> {
        let offered: HashSet<&str> = server.catalogue.tools.iter().map(tool_name).collect();
        let unmatched =
            self.items().filter(|(key, _)| !key.contains('*') && !offered.contains(key));
        let spelling = "the server's own name for a tool, without prefix";
        let report = |(key, item): (&str, &Node)| {
            Diagnostic::unmatched_filter(key, &item.at, spelling).server(server.name)
        };
        unmatched.map(report).collect()
    }

    fn items(&self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        self.tools.into_iter().flat_map(Node::members)
    }

    /// An exact name beats the patterns, of which the first wins.
    fn for_name(&self, tool: &str) -> Option<&'a Node> {
        let by_pattern =
            || self.patterns.iter().find(|(pattern, _)| wildcard::matches(pattern, tool));
        self.tools?.get(tool).or_else(|| by_pattern().map(|(_, item)| *item))
    }
}
