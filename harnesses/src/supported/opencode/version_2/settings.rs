//! One source's rules, policies and agents, in the native form to which OpenCode 2 converts them.

use std::time::Duration;

use indexmap::IndexMap;

use super::definition;
use super::schema::{AGENT, POLICY, RULE};
use crate::document::{Code, Diagnostic, Node};
use crate::reading::shape::Shape::{self, Flag};
use crate::reading::shape::{ANY_LIST, ANY_OBJECT};
use crate::supported::opencode::profile::NAME;
use crate::supported::opencode::schema::{self, ACTION};
use crate::supported::opencode::settings::as_primary;
use crate::supported::opencode::tools::permissions::rules_of;

/// The most problems reported for one source. A generated file may hold millions.
const MAX_PROBLEMS: usize = 100;

/// A permission rule or a policy.
#[derive(Clone)]
pub struct Rule {
    pub action: String,
    pub resource: String,
    pub effect: Node,
}

#[derive(Clone)]
pub struct Agent {
    pub is_disabled: bool,
    pub is_hidden: Option<bool>,
    pub is_subagent: Option<bool>,
    pub model: Option<String>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub rules: Vec<Rule>,
    /// The policies on servers. Each one's `resource` is a pattern for a server's name.
    pub policies: Vec<Rule>,
    pub agents: IndexMap<String, Agent>,
    pub default_agent: Option<String>,
    pub model: Option<String>,
    pub startup_limit: Option<Duration>,
    /// One for each value that was skipped.
    pub problems: Vec<Diagnostic>,
}

impl Settings {
    pub fn of(root: &Node) -> Self {
        let mut settings = Self {
            default_agent: root.text("default_agent").map(str::to_owned),
            model: model_of(root),
            startup_limit: definition::setting(root, "timeout").and_then(definition::startup_limit),
            ..Self::default()
        };
        let tables = [
            (&["mcp"][..], root.get("mcp")),
            (&["mcp", "servers"], definition::setting(root, "servers")),
        ];
        for (path, table) in tables {
            if let Some(table) = table {
                settings.accepts(&ANY_OBJECT, path, table);
            }
        }
        settings.read_older_rules(root);
        let native = settings.rule_list(root, &["permissions"], &RULE);
        settings.rules.extend(native);
        for path in [&["experimental", "policies"][..], &["policies"]] {
            let policies = settings.rule_list(root, path, &POLICY);
            settings.policies.extend(policies.into_iter().filter_map(on_servers));
        }
        settings.read_agents(root);
        settings
    }

    /// Whether the value has the shape. If not, that is noted as a problem.
    fn accepts(&mut self, shape: &Shape, path: &[&str], node: &Node) -> bool {
        let Some(fault) = schema::fault(shape, path, node) else { return true };
        if self.problems.len() < MAX_PROBLEMS {
            self.problems
                .push(fault.leads_to(Code::IgnoredKey, &format!("{NAME} skips a setting")));
        }
        false
    }

    fn rule_list(&mut self, root: &Node, path: &[&str], shape: &Shape) -> Vec<Rule> {
        let list = root.find(path).filter(|list| self.accepts(&ANY_LIST, path, list));
        let items = list.into_iter().flat_map(Node::items);
        items.filter(|item| self.accepts(shape, path, item)).filter_map(native_rule).collect()
    }

    /// Reads `tools` and `permission`, in which every rule is judged by itself.
    fn read_older_rules(&mut self, root: &Node) {
        let tools = root.get("tools").filter(|tools| self.accepts(&ANY_OBJECT, &["tools"], tools));
        for (key, switch) in tools.into_iter().flat_map(Node::members) {
            if self.accepts(&Flag, &["tools", key], switch) {
                let effect = if switch.as_bool() == Some(false) { "deny" } else { "allow" };
                self.rules.extend(older_rules(key, &Node::string(switch.at.clone(), effect)));
            }
        }
        let Some(permission) = root.get("permission") else { return };
        let rules: Vec<Rule> = match permission.as_table() {
            Some(_) => permission.members().flat_map(|(key, set)| older_rules(key, set)).collect(),
            None => older_rules("*", permission),
        };
        for rule in rules {
            if self.accepts(&ACTION, &["permission", &rule.action], &rule.effect) {
                self.rules.push(rule);
            }
        }
    }

    /// Within one source, a later table's agent replaces that of an earlier one whole.
    fn read_agents(&mut self, root: &Node) {
        for (table, shape) in
            [("agent", &schema::AGENT), ("mode", &schema::AGENT), ("agents", &AGENT)]
        {
            for (name, node) in root.members_of(table) {
                if !self.accepts(shape, &[table, name], node) {
                    continue;
                }
                let agent = match table {
                    "agent" => older_agent(node),
                    "mode" => older_agent(&as_primary(node)),
                    _ => native_agent(node),
                };
                self.agents.insert(name.to_owned(), agent);
            }
        }
    }
}

fn native_rule(item: &Node) -> Option<Rule> {
    let (action, resource) = (item.text("action")?.into(), item.text("resource")?.into());
    Some(Rule { action, resource, effect: item.get("effect")?.clone() })
}

/// The rules for one key of `permission`, whose `setting` is an effect or a table of them.
fn older_rules(key: &str, setting: &Node) -> Vec<Rule> {
    let action = if matches!(key, "write" | "patch" | "apply_patch") { "edit" } else { key };
    let rule = |(resource, effect): (&str, &Node)| Rule {
        action: action.to_owned(),
        resource: resource.to_owned(),
        effect: effect.clone(),
    };
    match setting.as_table() {
        Some(_) => setting.members().map(rule).collect(),
        None => vec![rule(("*", setting))],
    }
}

fn on_servers(policy: Rule) -> Option<Rule> {
    let resource = match policy.action.as_str() {
        "mcp.use" => &policy.resource,
        "integration.use" => policy.resource.strip_prefix("mcp:")?,
        _ => return None,
    };
    Some(Rule { resource: resource.to_owned(), ..policy })
}

fn native_agent(node: &Node) -> Agent {
    Agent {
        is_disabled: node.flag("disabled") == Some(true),
        is_hidden: node.flag("hidden"),
        is_subagent: node.text("mode").map(|mode| mode == "subagent"),
        model: model_of(node),
        rules: node.items_of("permissions").filter_map(native_rule).collect(),
    }
}

fn older_agent(node: &Node) -> Agent {
    Agent {
        is_disabled: node.flag("disable") == Some(true),
        rules: rules_of(node).members().flat_map(|(key, set)| older_rules(key, set)).collect(),
        ..native_agent(node)
    }
}

/// The `model` of a config or an agent, as `provider/model` without a variant.
fn model_of(holder: &Node) -> Option<String> {
    let model = holder.get("model")?;
    match model.as_str() {
        Some(text) => text.split('#').next().filter(|id| id.contains('/')).map(str::to_owned),
        None => Some(format!("{}/{}", model.text("providerID")?, model.text("model")?)),
    }
}
