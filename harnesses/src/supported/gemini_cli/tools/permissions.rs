//! The policy engine: the matching rule of highest priority decides. Only a denial hides a tool.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::filter::EXCLUDED_TOOLS;
use super::policy_files;
use crate::document::{Diagnostic, Location};
use crate::reading::{Reading, javascript};
use crate::supported::gemini_cli::places::Places;
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::policy;
use crate::supported::gemini_cli::settings::{Item, Settings};

/// Priorities, in thousandths. A file's rule adds its own, 0 to 999, to its tier's.
pub mod priority {
    pub const ADMIN_TIER: u32 = 5000;
    pub const EXCLUDED_SERVER: u32 = 4900;
    pub const EXCLUDED_TOOL: u32 = 4400;
    pub const CONFIRMED_TOOL: u32 = 4350;
    pub const ALLOWED_TOOL: u32 = 4300;
    pub const CORE_TOOL: u32 = 4250;
    pub const OUTSIDE_CORE: u32 = 4240;
    pub const TRUSTED_SERVER: u32 = 4200;
    pub const ALLOWED_SERVER: u32 = 4100;
    pub const USER_TIER: u32 = 4000;
    pub const EXTENSION_TIER: u32 = 2000;
    pub const PLAN_READ: u32 = 1050;
    pub const PLAN_OTHER: u32 = 1040;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

/// A rule that applies in this session's mode.
#[derive(Clone)]
pub struct Rule {
    /// `*`, `mcp_*`, `mcp_SERVER_*` or an exposed name.
    pub pattern: String,
    pub server: Option<String>,
    pub annotations: Vec<(String, Value)>,
    /// Whether it holds for some arguments only.
    pub conditional: bool,
    pub decision: Decision,
    pub priority: u32,
    /// What makes the rule, as the subject of a sentence.
    pub source: &'static str,
    pub at: Location,
}

impl Rule {
    pub fn new(item: Item, decision: Decision, priority: u32, source: &'static str) -> Self {
        let Item { text: pattern, at } = item;
        let (server, annotations, conditional) = (None, Vec::new(), false);
        Self { pattern, server, annotations, conditional, decision, priority, source, at }
    }

    /// Narrows the pattern, taken as a tool's own name, to one server.
    pub fn on_server(self, server: &str) -> Self {
        let pattern = match (server, self.pattern.as_str()) {
            ("*", "*") => "mcp_*".to_owned(),
            (server, tool) => format!("mcp_{server}_{tool}"),
        };
        Self { pattern, server: (server != "*").then(|| server.to_owned()), ..self }
    }

    fn fits(&self, server: &str, tool: &Value) -> bool {
        self.server.as_ref().is_none_or(|named| named == server)
            && self.annotations.iter().all(|(key, value)| tool["annotations"][key] == *value)
            && !(self.conditional && self.decision == Decision::Deny)
    }

    pub fn denial(&self) -> Option<Diagnostic> {
        (self.decision == Decision::Deny).then(|| {
            let fix = match self.priority {
                priority::OUTSIDE_CORE if self.pattern == "*" => "Add it to `tools.core`",
                priority::PLAN_OTHER => "Leave plan mode",
                _ => "Remove or narrow that rule",
            };
            Diagnostic::explanation(format!("denied by {}", self.source)).at(&self.at).fix(fix)
        })
    }

    pub fn approval(&self) -> Option<Diagnostic> {
        (self.decision == Decision::Allow && !self.conditional)
            .then(|| approval(self.source, &self.at))
    }
}

pub fn approval(source: &str, at: &Location) -> Diagnostic {
    Diagnostic::explanation(format!("approved in advance by {source}"))
        .at(at)
        .fix("List the tool in `tools.confirmationRequired`, and leave `trust` off")
}

#[derive(Default)]
pub struct Policy {
    /// By pattern, each rule with its rank: the lowest wins.
    rules: HashMap<String, Vec<(usize, Rule)>>,
}

impl Policy {
    pub fn load(
        reading: &mut Reading,
        places: &Places,
        settings: &Settings,
        extensions: &[&Extension],
        trusted: &IndexMap<String, Location>,
    ) -> Self {
        let chosen = settings.text(&["general", "defaultApprovalMode"]);
        let can_plan = !matches!(settings.flag(&["general", "plan", "enabled"]), Some((false, _)));
        let (mode, mode_rules) = match chosen {
            Some(Item { text, at }) if text == "plan" && can_plan => ("plan", plan_rules(&at)),
            Some(item) if item.text == "auto_edit" => {
                ("autoEdit", working_rules(settings, trusted))
            }
            _ => ("default", working_rules(settings, trusted)),
        };
        let mut ranked = policy_files::load(reading, places, settings, extensions, mode);
        ranked.extend(standing_rules(settings).chain(mode_rules));
        // Stable, so that a file's rule wins a tie with a setting.
        ranked.sort_by_key(|rule| std::cmp::Reverse(rule.priority));
        let mut policy = Self::default();
        for (rank, rule) in ranked.into_iter().enumerate() {
            policy.rules.entry(rule.pattern.clone()).or_default().push((rank, rule));
        }
        policy
    }

    pub fn deciding_rule(&self, server: &str, exposed_as: &str, tool: &Value) -> Option<&Rule> {
        // The server's name is not rewritten here, so its wildcard misses tools whose names were.
        let prefix = format!("mcp_{server}_");
        let whole_server = exposed_as.starts_with(&prefix).then(|| format!("{prefix}*"));
        // What `mcpName` makes of a `toolName` that already has the prefix.
        let prefixed_twice = format!("{prefix}{exposed_as}");
        let patterns = ["*", "mcp_*", exposed_as, &prefixed_twice].into_iter();
        let lists = patterns.chain(whole_server.as_deref()).filter_map(|it| self.rules.get(it));
        let best = lists.filter_map(|rules| rules.iter().find(|(_, rule)| rule.fits(server, tool)));
        best.min_by_key(|(rank, _)| *rank).map(|(_, rule)| rule)
    }
}

fn everything(at: &Location) -> Item {
    Item { text: "*".to_owned(), at: at.clone() }
}

fn for_server(name: &Item, decision: Decision, priority: u32, source: &'static str) -> Rule {
    Rule::new(everything(&name.at), decision, priority, source).on_server(&name.text)
}

/// Allows the tools of a list, in which `name(arguments)` stands for the whole tool.
fn allowing(items: Vec<Item>, priority: u32, source: &'static str) -> impl Iterator<Item = Rule> {
    items.into_iter().map(move |mut item| {
        if let Some(start) = item.text.find('(').filter(|_| item.text.ends_with(')')) {
            item.text.truncate(start);
        }
        Rule::new(item, Decision::Allow, priority, source)
    })
}

/// What settings say in every mode.
fn standing_rules(settings: &Settings) -> impl Iterator<Item = Rule> {
    use Decision::{Ask, Deny};
    let servers = settings.list(&policy::EXCLUDED).into_iter();
    let excluded = settings.union(&EXCLUDED_TOOLS).into_iter();
    let confirmed = settings.list(&["tools", "confirmationRequired"]).into_iter();
    let allowed = settings.list(&["tools", "allowed"]);
    servers
        .map(|name| for_server(&name, Deny, priority::EXCLUDED_SERVER, "`mcp.excluded`"))
        .chain(excluded.map(|it| Rule::new(it, Deny, priority::EXCLUDED_TOOL, "`tools.exclude`")))
        .chain(confirmed.map(|it| Rule::new(it, Ask, priority::CONFIRMED_TOOL, "a setting")))
        .chain(allowing(allowed, priority::ALLOWED_TOOL, "`tools.allowed`"))
}

/// What settings say outside plan mode.
fn working_rules(settings: &Settings, trusted: &IndexMap<String, Location>) -> Vec<Rule> {
    use Decision::{Allow, Deny};
    let mut rules = Vec::new();
    if let Some(core) = settings.highest(&["tools", "core"]).filter(|it| javascript::is_truthy(it))
    {
        rules.extend(allowing(settings.items(core), priority::CORE_TOOL, "`tools.core`"));
        let source = "`tools.core`, which hides every tool that it does not list";
        rules.push(Rule::new(everything(&core.at), Deny, priority::OUTSIDE_CORE, source));
    }
    for (name, at) in trusted {
        let rule = Rule::new(everything(at), Allow, priority::TRUSTED_SERVER, "`trust`");
        rules.push(rule.on_server(name));
    }
    for name in settings.list(&policy::ALLOWED) {
        rules.push(for_server(&name, Allow, priority::ALLOWED_SERVER, "`mcp.allowed`"));
    }
    rules
}

fn plan_rules(at: &Location) -> Vec<Rule> {
    let source = "plan mode, which offers only tools marked `readOnlyHint`";
    let read = Rule::new(everything(at), Decision::Ask, priority::PLAN_READ, source);
    vec![
        Rule { annotations: vec![("readOnlyHint".to_owned(), true.into())], ..read },
        Rule::new(everything(at), Decision::Deny, priority::PLAN_OTHER, source),
    ]
}
