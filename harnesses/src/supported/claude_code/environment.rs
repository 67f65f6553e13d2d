//! A session's variables: the shell's, overlaid by the `env` of the state file and the settings.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::settings::Settings;
use super::state::StateFile;
use crate::document::Node;
use crate::host::{Env, Host};
use crate::model::entry::Scope;
use crate::reading::{Reading, javascript};

/// The file that gives a variable its value.
#[derive(Clone)]
pub struct EnvSource {
    pub file: Arc<Path>,
    pub scope: Scope,
    pub from_project: bool,
}

pub struct Environment {
    pub variables: Env,
    /// The variables without those of the project's settings. The allow and deny lists use these.
    pub user_variables: Env,
    sources: HashMap<String, EnvSource>,
    /// The source of each `env` block that sets anything.
    pub blocks: Vec<EnvSource>,
}

impl Environment {
    pub fn read(reading: &mut Reading, state: &StateFile, settings: &Settings) -> Self {
        let host = reading.host;
        let mut environment = Self {
            variables: host.env.clone(),
            user_variables: host.env.clone(),
            sources: HashMap::new(),
            blocks: Vec::new(),
        };
        if let Some(block) = state.root.get("env") {
            for (name, value) in block.members() {
                reading.remember(name, &javascript::to_string(value));
            }
            environment.overlay(block, Scope::User, false);
        }
        for (layer, block) in settings.values(&["env"]) {
            environment.overlay(block, layer.scope, layer.from_project);
        }
        environment
    }

    fn overlay(&mut self, block: &Node, scope: Scope, from_project: bool) {
        let source = EnvSource { file: block.at.path.clone(), scope, from_project };
        for (name, node) in block.members() {
            let value = javascript::to_string(node);
            self.variables.set(name, &value);
            if !from_project {
                self.user_variables.set(name, &value);
            }
            self.sources.insert(self.variables.key(name).into_owned(), source.clone());
        }
        self.blocks.extend(block.members().next().map(|_| source));
    }

    /// `None` for a variable that no file sets.
    pub fn source(&self, name: &str) -> Option<&EnvSource> {
        self.sources.get(&*self.variables.key(name))
    }

    /// A variable that configures Claude Code itself.
    pub fn option<'a>(&'a self, host: &'a Host, name: &str) -> Option<&'a str> {
        match self.source(name) {
            Some(_) => self.variables.get(name).filter(|value| !value.is_empty()),
            None => host.config_var(name),
        }
    }

    pub fn is_on(&self, host: &Host, name: &str) -> bool {
        self.option(host, name).and_then(parse_flag) == Some(true)
    }

    /// What a stdio server gets before its own `env`.
    pub fn inherited(&self, host: &Host) -> Env {
        let only_basics = self.is_on(host, "CLAUDE_CODE_MCP_ALLOWLIST_ENV");
        if only_basics { self.variables.basics() } else { self.variables.clone() }
    }
}

/// Whether a variable's value says on or off.
pub fn parse_flag(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
