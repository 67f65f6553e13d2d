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
pub struct Origin {
    pub file: Arc<Path>,
    pub scope: Scope,
    pub from_project: bool,
}

pub struct Environment {
    pub variables: Env,
    /// The same without the project's settings, for the patterns of the allow and deny lists.
    pub own_variables: Env,
    origins: HashMap<String, Origin>,
    /// Each `env` block that sets anything.
    pub blocks: Vec<Origin>,
}

impl Environment {
    pub fn read(reading: &mut Reading, state: &StateFile, settings: &Settings) -> Self {
        let host = reading.host;
        let mut session = Self {
            variables: host.env.clone(),
            own_variables: host.env.clone(),
            origins: HashMap::new(),
            blocks: Vec::new(),
        };
        if let Some(block) = state.root().get("env") {
            block
                .members()
                .for_each(|(name, node)| reading.remember(name, &javascript::to_string(node)));
            session.overlay(block, Scope::User, false);
        }
        for (layer, block) in settings.values(&["env"]) {
            session.overlay(block, layer.scope, layer.from_project);
        }
        session
    }

    fn overlay(&mut self, block: &Node, scope: Scope, from_project: bool) {
        let origin = Origin { file: block.at.path.clone(), scope, from_project };
        for (name, node) in block.members() {
            let value = javascript::to_string(node);
            self.variables.set(name, &value);
            if !from_project {
                self.own_variables.set(name, &value);
            }
            self.origins.insert(self.variables.key(name).into_owned(), origin.clone());
        }
        self.blocks.extend(block.members().next().map(|_| origin));
    }

    /// `None` for a variable that no file sets.
    pub fn origin(&self, name: &str) -> Option<&Origin> {
        self.origins.get(&*self.variables.key(name))
    }

    /// A variable that configures Claude Code itself.
    pub fn option<'a>(&'a self, host: &'a Host, name: &str) -> Option<&'a str> {
        match self.origin(name) {
            Some(_) => self.variables.get(name).filter(|value| !value.is_empty()),
            None => host.config_var(name),
        }
    }

    pub fn is_on(&self, host: &Host, name: &str) -> bool {
        self.option(host, name).and_then(switch_position) == Some(true)
    }

    /// What a stdio server gets before its own `env`.
    pub fn inherited(&self, host: &Host) -> Env {
        let only_basics = self.is_on(host, "CLAUDE_CODE_MCP_ALLOWLIST_ENV");
        if only_basics { self.variables.basics() } else { self.variables.clone() }
    }
}

/// Whether a variable's value says on or off.
pub fn switch_position(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
