//! Decides which definitions load. The checks come in Codex's own order.

use std::collections::HashMap;

use super::config::LayeredConfig;
use super::definition::{self, ResolvedServer};
use super::environment::Environment;
use super::policy::Requirements;
use super::profile::SERVERS;
use super::{launch, validate};
use crate::document::{Diagnostic, Node};
use crate::model::entry::{Entry, EntryId, Scope, State, Stop, Transport};
use crate::reading::Reading;

/// Collects the definitions, first those of the config and then those of plugins.
pub struct ServerRegistry<'c> {
    pub config: &'c LayeredConfig,
    pub requirements: Requirements,
    environment: Environment,
    /// For each name that is taken, the stop of any later definition with that name.
    owners: HashMap<String, Stop>,
    pub loaded: HashMap<EntryId, ResolvedServer>,
}

impl<'c> ServerRegistry<'c> {
    pub fn new(reading: &mut Reading, config: &'c LayeredConfig) -> Self {
        Self {
            config,
            requirements: Requirements::read(reading),
            environment: Environment::read(reading, &config.home),
            owners: HashMap::new(),
            loaded: HashMap::new(),
        }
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
                let reason = Diagnostic::explanation(text).fix("Make that file readable");
                whole.stop_loading(State::Unknown.because(reason));
            }
            let server =
                ResolvedServer { name: name.to_owned(), definition: merged.clone(), plugin: None };
            self.add(reading, whole, server);
        }
    }

    /// Adds a whole definition. The first one of a name keeps it, even if it is switched off.
    pub fn add(&mut self, reading: &mut Reading, mut entry: Entry, server: ResolvedServer) {
        let ResolvedServer { name, definition, .. } = &server;
        if let Some(shadowed) = self.owners.get(name) {
            reading.add(entry.halted(shadowed.clone()));
            return;
        }
        self.owners.insert(name.clone(), Stop::shadowed(entry.scope, &entry.at));
        definition::report_ignored_keys(reading, name, definition);
        entry.stop_loading(switched_off(definition));
        entry.stop_loading(self.requirements.judge(&server));
        if entry.loads() {
            launch::prepare(reading, &self.environment, &mut entry, definition);
        }
        let loaded = entry.loads().then_some(server);
        let id = reading.add(entry);
        self.loaded.extend(loaded.map(|server| (id, server)));
    }
}

/// The entry for a definition. Codex ignores `type`, so a `url` always means Streamable HTTP.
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
