//! The default agent, and the ordered rules that decide which tools it sees.

use std::collections::HashMap;

use crate::document::{Diagnostic, Location, Node, Table};
use crate::model::wildcard;
use crate::supported::opencode::schema::{self, V2_AGENT};
use crate::supported::opencode::settings::{Layer, as_primary};

struct BuiltinAgent {
    name: &'static str,
    mode: &'static str,
    hidden: bool,
    denies_all: bool,
}

/// The built-in agents, in the order in which they are tried if `default_agent` is not set.
const BUILTIN_AGENTS: [BuiltinAgent; 7] = [
    BuiltinAgent { name: "build", mode: "primary", hidden: false, denies_all: false },
    BuiltinAgent { name: "plan", mode: "primary", hidden: false, denies_all: false },
    BuiltinAgent { name: "general", mode: "subagent", hidden: false, denies_all: false },
    BuiltinAgent { name: "explore", mode: "subagent", hidden: false, denies_all: true },
    BuiltinAgent { name: "compaction", mode: "primary", hidden: true, denies_all: true },
    BuiltinAgent { name: "title", mode: "primary", hidden: true, denies_all: true },
    BuiltinAgent { name: "summary", mode: "primary", hidden: true, denies_all: true },
];

/// The settings of all layers that bear on tools.
pub struct MergedSettings(Node);

impl MergedSettings {
    pub fn of(layers: &[Layer]) -> Self {
        let mut root = Node::empty_table(Location::file("".as_ref()));
        for layer in layers {
            root.merge(&normalized(&layer.root));
        }
        if let Some(modes) = root.get("mode") {
            root.merge(&Node::holding("agent", map_members(modes, as_primary)));
        }
        Self(root)
    }

    /// `Err` holds the setting that leaves the session without a usable agent.
    pub fn default_agent(&self) -> Result<&str, Location> {
        if let Some(setting) = self.0.get("default_agent").filter(|node| node.as_str() != Some(""))
        {
            let usable = setting.as_str().filter(|name| self.is_usable(name));
            return usable.ok_or_else(|| setting.at.clone());
        }
        let agents = self.0.get("agent").unwrap_or(&self.0);
        let custom = self.0.members_of("agent").map(|(name, _)| name);
        let mut names = BUILTIN_AGENTS.iter().map(|agent| agent.name).chain(custom);
        names.find(|name| self.is_usable(name)).ok_or_else(|| agents.at.clone())
    }

    fn is_usable(&self, name: &str) -> bool {
        let builtin = BUILTIN_AGENTS.iter().find(|agent| agent.name == name);
        let setting = |key| self.0.find(&["agent", name, key]);
        let flag = |key| setting(key).and_then(Node::as_bool);
        (builtin.is_some() || self.0.find(&["agent", name]).is_some())
            && flag("disable") != Some(true)
            && flag("hidden").or(builtin.map(|agent| agent.hidden)) != Some(true)
            && setting("mode").and_then(Node::as_str).or(builtin.map(|agent| agent.mode))
                != Some("subagent")
    }

    /// A setting of the default agent.
    fn agent_setting(&self, key: &str) -> Option<&Node> {
        self.0.find(&["agent", self.default_agent().ok()?, key])
    }

    /// The configured model, as `provider/model`.
    pub fn model(&self) -> Option<String> {
        let model = self.agent_setting("model").or(self.0.get("model"))?;
        let part = |key| model.text(key);
        model.as_text().or_else(|| Some(format!("{}/{}", part("providerID")?, part("model")?)))
    }

    pub fn providers(&self) -> Option<&Node> {
        self.0.get("provider")
    }

    pub fn rules(&self, ignores_case: bool) -> Permissions {
        let mut rules = Permissions::new(ignores_case);
        let agent = self.default_agent().ok();
        if BUILTIN_AGENTS.iter().any(|builtin| builtin.denies_all && Some(builtin.name) == agent) {
            let at = &self.0.get("default_agent").or(self.0.get("agent")).unwrap_or(&self.0).at;
            rules.add("*", &Node::string(at.clone(), "deny"));
        }
        let (shared, own) = (rules_of(&self.0), self.agent_setting("permission"));
        for (key, setting) in shared.members().chain(own.into_iter().flat_map(Node::members)) {
            rules.add(key, setting);
        }
        rules
    }
}

/// One source's settings in the form in which they are merged.
fn normalized(root: &Node) -> Node {
    let mut kept = Table::new();
    for (key, node) in root.members() {
        let node = match key {
            "default_agent" | "model" | "provider" | "tools" => node.clone(),
            "permission" => as_map(node),
            "agent" | "mode" => map_members(node, normalized_agent),
            _ => continue,
        };
        kept.insert(key.to_owned(), node);
    }
    let version_2 = root.members_of("agents");
    for (name, agent) in version_2.filter(|(_, agent)| schema::accepts(&V2_AGENT, agent)) {
        let agents =
            kept.entry("agent".into()).or_insert_with(|| Node::empty_table(agent.at.clone()));
        let keys =
            [("mode", "mode"), ("hidden", "hidden"), ("model", "model"), ("disabled", "disable")];
        let settings =
            keys.iter().filter_map(|(new, old)| Some(((*old).into(), agent.get(new)?.clone())));
        if let Some(agents) = agents.as_table_mut() {
            agents.entry(name.into()).or_insert(Node::table(agent.at.clone(), settings.collect()));
        }
    }
    Node::table(root.at.clone(), kept)
}

fn normalized_agent(agent: &Node) -> Node {
    let mut members = agent.as_table().cloned().unwrap_or_default();
    members.insert("permission".into(), rules_of(agent));
    Node::table(agent.at.clone(), members)
}

/// The rules of a config or agent: its older `tools` switches, with `permission` merged over them.
pub fn rules_of(holder: &Node) -> Node {
    let rule = |(key, on): (&str, &Node)| {
        let key = if key == "write" || key == "patch" { "edit" } else { key };
        let action = if on.as_bool() == Some(false) { "deny" } else { "allow" };
        (key.to_owned(), Node::string(on.at.clone(), action))
    };
    let tools = holder.members_of("tools");
    let mut rules = Node::table(holder.at.clone(), tools.map(rule).collect());
    if let Some(permission) = holder.get("permission") {
        rules.merge(&as_map(permission));
    }
    rules
}

/// A single word stands for a `*` rule.
fn as_map(permission: &Node) -> Node {
    match permission.as_table() {
        Some(_) => permission.clone(),
        None => Node::holding("*", permission.clone()),
    }
}

fn map_members(table: &Node, change: impl Fn(&Node) -> Node) -> Node {
    let members = table.members().map(|(key, member)| (key.to_owned(), change(member)));
    Node::table(table.at.clone(), members.collect())
}

pub struct Rule {
    pub key: String,
    /// The key as it is compared with names.
    pub comparable: String,
    pub at: Location,
    pub hides: bool,
    pub allows: bool,
}

/// The rules in order. Keys without wildcards are indexed, since a config may hold thousands.
#[derive(Default)]
pub struct Permissions {
    pub all: Vec<Rule>,
    /// Indexes into `all`, of the last rule for each key without wildcards.
    exact: HashMap<String, usize>,
    /// Indexes into `all`, of the rules with wildcards.
    patterns: Vec<usize>,
    ignores_case: bool,
}

impl Permissions {
    pub fn new(ignores_case: bool) -> Self {
        Self { ignores_case, ..Self::default() }
    }

    /// A key may hold a table of rules, of which only the last decides on the tool as a whole.
    fn add(&mut self, key: &str, setting: &Node) {
        let last = setting.members().last().or(setting.as_str().map(|_| ("*", setting)));
        if let Some((inner, action)) = last {
            self.push(key, inner, action);
        }
    }

    /// Appends a rule for the tools that match `key`, and for those of their inputs that match `inner`.
    pub fn push(&mut self, key: &str, inner: &str, action: &Node) {
        let is = |word| inner == "*" && action.as_str() == Some(word);
        let (comparable, at) = (self.fold_case(key), action.at.clone());
        if is_pattern(key) {
            self.patterns.push(self.all.len());
        } else {
            self.exact.insert(comparable.clone(), self.all.len());
        }
        let (hides, allows) = (is("deny"), is("allow"));
        self.all.push(Rule { key: key.to_owned(), comparable, at, hides, allows });
    }

    pub fn fold_case(&self, name: &str) -> String {
        if self.ignores_case { name.to_lowercase() } else { name.to_owned() }
    }

    /// The last rule that matches a tool's final name.
    pub fn deciding(&self, name: &str) -> Option<&Rule> {
        // A tool that takes a built-in's name is ruled like that built-in.
        self.last_matching(match name {
            "apply_patch" => "edit",
            "list_mcp_resources" | "list_mcp_resource_templates" | "read_mcp_resource" => "read",
            other => other,
        })
    }

    pub fn last_matching(&self, name: &str) -> Option<&Rule> {
        let name = self.fold_case(name);
        let matches =
            |index: &&usize| wildcard::matches_with_single(&self.all[**index].comparable, &name);
        self.all.get(*self.patterns.iter().rfind(matches).max(self.exact.get(&name))?)
    }

    pub fn hides(&self, name: &str) -> bool {
        self.deciding(name).is_some_and(|rule| rule.hides)
    }
}

impl Rule {
    pub fn reason(&self) -> Diagnostic {
        let (key, at) = (&self.key, &self.at);
        let (verb, fix) = if self.hides {
            ("denied", "Remove the rule, or allow the tool in a later `permission` rule")
        } else {
            ("allowed", "Set the tool to `ask` in a later `permission` rule")
        };
        let text = format!("{verb} by `{key}`, the last rule that matches");
        Diagnostic::explanation(text).at(at).fix(fix)
    }
}

pub fn is_pattern(key: &str) -> bool {
    key.contains(['*', '?'])
}
