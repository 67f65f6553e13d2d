//! The agents that Markdown files define, the default agent, and the rules that it is under.

use std::path::Path;

use indexmap::IndexMap;

use super::schema::AGENT;
use super::settings::{Agent, Rule, Settings};
use crate::document::{Location, Node};
use crate::reading::Reading;
use crate::supported::opencode::agents::front_matters;
use crate::supported::opencode::settings::as_primary;
use crate::supported::opencode::tools::permissions::Permissions;

struct BuiltinAgent {
    name: &'static str,
    is_subagent: bool,
    is_hidden: bool,
    denies_all: bool,
}

/// In the order in which they are tried if the default agent cannot be used.
const BUILTIN_AGENTS: [BuiltinAgent; 7] = [
    BuiltinAgent { name: "build", is_subagent: false, is_hidden: false, denies_all: false },
    BuiltinAgent { name: "general", is_subagent: true, is_hidden: false, denies_all: false },
    BuiltinAgent { name: "explore", is_subagent: true, is_hidden: false, denies_all: true },
    BuiltinAgent { name: "compaction", is_subagent: false, is_hidden: true, denies_all: false },
    BuiltinAgent { name: "title", is_subagent: false, is_hidden: true, denies_all: true },
    BuiltinAgent { name: "summary", is_subagent: false, is_hidden: true, denies_all: true },
    BuiltinAgent { name: "plan", is_subagent: false, is_hidden: false, denies_all: false },
];

/// Each Markdown agent of a config folder, as a config that defines nothing else.
pub fn read_folder(reading: &mut Reading, folder: &Path) -> Vec<Node> {
    if !reading.host.may_exist(folder) {
        return Vec::new();
    }
    let agents = front_matters(reading, folder, ["agent", "agents"]);
    let modes = front_matters(reading, folder, ["mode", "modes"]).into_iter();
    let modes = modes.filter(|(name, _)| !name.contains('/'));
    let modes = modes.map(|(name, mode)| (name, as_primary(&mode)));
    let as_config = |(name, agent): (String, Node)| {
        let table = if has_older_syntax(&agent) { "agent" } else { "agents" };
        Node::holding(table, Node::holding(&name, agent))
    };
    agents.into_iter().chain(modes).map(as_config).collect()
}

/// Whether front matter has a key that is foreign to version 2, and none that only it knows.
fn has_older_syntax(agent: &Node) -> bool {
    let native = AGENT.keys();
    agent.members().any(|(key, _)| key != "variant" && !native.contains(&key))
        && ["permissions", "request", "system", "disabled"]
            .iter()
            .all(|key| agent.get(key).is_none())
}

/// An agent after every source has been applied to it.
#[derive(Default)]
struct MergedAgent<'s> {
    is_subagent: bool,
    is_hidden: bool,
    denies_all: bool,
    model: Option<&'s str>,
    rules: Vec<&'s Rule>,
}

impl<'s> MergedAgent<'s> {
    fn apply(&mut self, agent: &'s Agent) {
        self.is_subagent = agent.is_subagent.unwrap_or(self.is_subagent);
        self.is_hidden = agent.is_hidden.unwrap_or(self.is_hidden);
        self.model = agent.model.as_deref().or(self.model);
        self.rules.extend(&agent.rules);
    }
}

/// The agent that a new session has.
pub struct DefaultAgent<'s> {
    pub name: &'s str,
    /// Its own model, or else the configured one.
    pub model: Option<&'s str>,
    pub permissions: Permissions,
}

impl<'s> DefaultAgent<'s> {
    /// Takes the settings lowest precedence first.
    pub fn of(layers: &[&'s Settings], ignores_case: bool) -> Self {
        let agents = merge(layers);
        let chosen = layers.iter().rev().find_map(|layer| layer.default_agent.as_deref());
        let names = chosen.into_iter().chain(["build"]).chain(agents.keys().copied());
        let mut candidates = names.filter_map(|name| Some((name, agents.get(name)?)));
        let usable = candidates.find(|(_, agent)| !agent.is_subagent && !agent.is_hidden);
        let none = MergedAgent::default();
        let (name, agent) = usable.unwrap_or(("build", &none));

        let mut permissions = Permissions::new(ignores_case);
        if agent.denies_all {
            permissions.push("*", "*", &Node::string(Location::default(), "deny"));
        }
        let shared = layers.iter().flat_map(|layer| &layer.rules);
        for rule in shared.chain(agent.rules.iter().copied()) {
            permissions.push(&rule.action, &rule.resource, &rule.effect);
        }
        let configured = || layers.iter().rev().find_map(|layer| layer.model.as_deref());
        Self { name, model: agent.model.or_else(configured), permissions }
    }
}

fn merge<'s>(layers: &[&'s Settings]) -> IndexMap<&'s str, MergedAgent<'s>> {
    let builtin = |&BuiltinAgent { name, is_subagent, is_hidden, denies_all }| {
        (name, MergedAgent { is_subagent, is_hidden, denies_all, ..MergedAgent::default() })
    };
    let mut agents: IndexMap<_, _> = BUILTIN_AGENTS.iter().map(builtin).collect();
    for (name, agent) in layers.iter().flat_map(|layer| &layer.agents) {
        if agent.is_disabled {
            agents.shift_remove(name.as_str());
        } else {
            agents.entry(name).or_default().apply(agent);
        }
    }
    agents
}
