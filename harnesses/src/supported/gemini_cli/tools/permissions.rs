//! The policy engine: the matching rule of highest priority decides. Only a denial hides a tool.

use std::collections::HashMap;

use serde_json::Value;

use super::filter::{EXCLUDED_TOOLS, ServerTools};
use crate::document::{Diagnostic, Location};
use crate::reading::javascript::is_truthy;
use crate::supported::gemini_cli::policy;
use crate::supported::gemini_cli::settings::{SettingText, Settings};

const APPROVAL_MODE: &[&str] = &["general", "defaultApprovalMode"];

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
    /// How to lift it, if it denies.
    pub fix: &'static str,
    pub at: Location,
}

impl Rule {
    pub fn new(item: SettingText, decision: Decision, priority: u32, source: &'static str) -> Self {
        let SettingText { text: pattern, at } = item;
        let (server, annotations, conditional) = (None, Vec::new(), false);
        let fix = "Remove or narrow that rule";
        Self { pattern, server, annotations, conditional, decision, priority, source, fix, at }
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
            Diagnostic::explanation(format!("denied by {}", self.source)).at(&self.at).fix(self.fix)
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
pub struct ToolPolicy {
    /// From the highest priority to the lowest.
    rules: Vec<Rule>,
    /// Indexes into `rules`, in ascending order.
    by_pattern: HashMap<String, Vec<usize>>,
}

impl ToolPolicy {
    /// `rules` are those of the policy files, to which the settings add theirs.
    pub fn new(settings: &Settings, servers: &ServerTools, mut rules: Vec<Rule>) -> Self {
        rules.extend(rules_in(settings, servers));
        // The sort is stable, so that a file's rule wins a tie with a setting.
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.priority));
        let mut by_pattern: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, rule) in rules.iter().enumerate() {
            by_pattern.entry(rule.pattern.clone()).or_default().push(index);
        }
        Self { rules, by_pattern }
    }

    pub fn deciding_rule(&self, server: &str, exposed_as: &str, tool: &Value) -> Option<&Rule> {
        // Gemini CLI builds this wildcard from the server's name as written, so it misses the tools
        // of a server whose name is rewritten.
        let prefix = format!("mcp_{server}_");
        let whole_server = exposed_as.starts_with(&prefix).then(|| format!("{prefix}*"));
        // A rule with `mcpName` adds the prefix even to a `toolName` that already has it.
        let prefixed_twice = format!("{prefix}{exposed_as}");
        let patterns = ["*", "mcp_*", exposed_as, &prefixed_twice].into_iter();
        let patterns = patterns.chain(whole_server.as_deref());
        let fits = |index: &&usize| self.rules[**index].fits(server, tool);
        let best = patterns.filter_map(|pattern| self.by_pattern.get(pattern)?.iter().find(fits));
        self.rules.get(*best.min()?)
    }
}

/// The mode that a session starts in, as policy files spell it.
pub fn approval_mode(settings: &Settings) -> &'static str {
    let chosen = settings.highest(APPROVAL_MODE).and_then(|node| settings.item(node));
    match chosen.as_ref().map(|mode| mode.text.as_str()) {
        Some("plan") if settings.switch(&["general", "plan", "enabled"], false).is_none() => "plan",
        Some("auto_edit") => "autoEdit",
        _ => "default",
    }
}

/// The rules that settings stand for.
fn rules_in(settings: &Settings, servers: &ServerTools) -> Vec<Rule> {
    use Decision::{Allow, Ask, Deny};
    let any_tool = |at: &Location| SettingText { text: "*".to_owned(), at: at.clone() };
    let mut rules = Vec::new();
    for name in settings.list(policy::EXCLUDED) {
        let rule = Rule::new(any_tool(&name.at), Deny, priority::EXCLUDED_SERVER, "`mcp.excluded`");
        rules.push(rule.on_server(&name.text));
    }
    for tool in settings.union(EXCLUDED_TOOLS) {
        rules.push(Rule::new(tool, Deny, priority::EXCLUDED_TOOL, "`tools.exclude`"));
    }
    for tool in settings.list(&["tools", "confirmationRequired"]) {
        rules.push(Rule::new(tool, Ask, priority::CONFIRMED_TOOL, "a setting"));
    }
    for tool in settings.list(&["tools", "allowed"]) {
        rules.push(Rule::new(whole_tool(tool), Allow, priority::ALLOWED_TOOL, "`tools.allowed`"));
    }
    // Plan mode has two rules of its own in place of all that follow.
    if let Some(mode) =
        settings.highest(APPROVAL_MODE).filter(|_| approval_mode(settings) == "plan")
    {
        let source = "plan mode, which offers only tools marked `readOnlyHint`";
        let read = Rule::new(any_tool(&mode.at), Ask, priority::PLAN_READ, source);
        rules.push(Rule { annotations: vec![("readOnlyHint".to_owned(), true.into())], ..read });
        let other = Rule::new(any_tool(&mode.at), Deny, priority::PLAN_OTHER, source);
        rules.push(Rule { fix: "Leave plan mode", ..other });
        return rules;
    }
    if let Some(core) = settings.highest(&["tools", "core"]).filter(|node| is_truthy(node)) {
        for tool in settings.items(core) {
            rules.push(Rule::new(whole_tool(tool), Allow, priority::CORE_TOOL, "`tools.core`"));
        }
        let source = "`tools.core`, which hides every tool that it does not list";
        let other = Rule::new(any_tool(&core.at), Deny, priority::OUTSIDE_CORE, source);
        rules.push(Rule { fix: "Add it to `tools.core`", ..other });
    }
    for (name, at) in &servers.trusted {
        let rule = Rule::new(any_tool(at), Allow, priority::TRUSTED_SERVER, "`trust`");
        rules.push(rule.on_server(name));
    }
    for name in settings.list(policy::ALLOWED) {
        let rule = Rule::new(any_tool(&name.at), Allow, priority::ALLOWED_SERVER, "`mcp.allowed`");
        rules.push(rule.on_server(&name.text));
    }
    rules
}

/// In a list of allowed tools, `name(arguments)` stands for the whole tool.
fn whole_tool(mut item: SettingText) -> SettingText {
    if let Some(start) = item.text.find('(').filter(|_| item.text.ends_with(')')) {
        item.text.truncate(start);
    }
    item
}
