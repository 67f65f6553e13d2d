//! Takes each definition through Codex's gates, and keeps those that pass.

use std::collections::HashMap;

use super::environment::Environment;
use super::policy::Requirements;
use super::settings::{Config, SERVERS};
use super::{definition, launch, validate};
use crate::document::{Diagnostic, Node};
use crate::model::entry::{Entry, EntryId, Scope, State, Stop, Transport};
use crate::reading::Reading;

/// A server that loads.
pub struct Server {
    pub name: String,
    /// With every layer and override applied.
    pub definition: Node,
    pub plugin: Option<Origin>,
}

/// The plugin that brings a server.
#[derive(Clone)]
pub struct Origin {
    pub id: String,
    /// Its name as the model is told it.
    pub label: String,
}

pub struct Registry<'c> {
    pub config: &'c Config,
    pub requirements: Requirements,
    environment: Environment,
    /// What stops the later definitions of each name, whether or not the first one loads.
    owners: HashMap<String, Stop>,
    servers: HashMap<EntryId, Server>,
}

impl<'c> Registry<'c> {
    pub fn new(reading: &mut Reading, config: &'c Config) -> Self {
        Self {
            config,
            requirements: Requirements::read(reading),
            environment: Environment::read(reading, &config.home),
            owners: HashMap::new(),
            servers: HashMap::new(),
        }
    }

    pub fn finish(self) -> HashMap<EntryId, Server> {
        self.servers
    }

    pub fn add_configured(&mut self, reading: &mut Reading) {
        let config = self.config;
        for (name, merged) in config.merged.members_of(SERVERS) {
            let parts = config.setting(&[SERVERS, name]);
            let Some(((top, _), lower)) = parts.split_last() else { continue };
            let mut whole = entry(name, top.rank.scope(), merged);
            whole.shaped_by_project = config.project_sets(&[SERVERS, name]);
            for (layer, part) in lower {
                let stop = if merged.takes_from(layer.path()) {
                    whole.sources.insert(part.at.path.clone());
                    Stop::merged(whole.scope, &merged.at)
                } else {
                    Stop::shadowed(whole.scope, &merged.at)
                };
                reading.add(entry(name, layer.rank.scope(), part).halted(stop));
            }
            if config.is_damaged()
                && reading.setup.refusal.is_none()
                && !validate::has_transport(merged)
            {
                let text = "the rest of it may be in a file that cannot be read";
                whole.halt(
                    State::Unknown
                        .because(Diagnostic::explanation(text).fix("Make that file readable")),
                );
            }
            let server = Server { name: name.to_owned(), definition: merged.clone(), plugin: None };
            self.add(reading, whole, server);
        }
    }

    /// Adds a whole definition. The first one of a name keeps it, even if it is switched off.
    pub fn add(&mut self, reading: &mut Reading, mut entry: Entry, server: Server) {
        let Server { name, definition, .. } = &server;
        if let Some(shadowed) = self.owners.get(name) {
            reading.add(entry.halted(shadowed.clone()));
            return;
        }
        self.owners.insert(name.clone(), Stop::shadowed(entry.scope, &entry.at));
        definition::report_ignored_keys(reading, name, definition);
        entry.halt(switched_off(definition));
        entry.halt(self.requirements.judge(&server));
        if entry.loads() {
            launch::prepare(reading, &self.environment, &mut entry, definition);
        }
        let loads = entry.loads();
        let id = reading.add(entry);
        if loads {
            self.servers.insert(id, server);
        }
    }
}

/// An entry whose `type`, which Codex ignores, plays no part in its transport.
pub fn entry(name: &str, scope: Scope, definition: &Node) -> Entry {
    let mut entry = Entry::new(name, scope, definition);
    if entry.transport == Some(Transport::Sse) {
        entry.transport = Some(Transport::Http);
    }
    entry
}

pub fn switched_off(definition: &Node) -> Option<Stop> {
    Some(Stop::switched_off("enabled", definition.switch("enabled", false)?))
}
