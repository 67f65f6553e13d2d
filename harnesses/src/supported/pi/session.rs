//! What is kept of a reading: the servers that load, and the settings that act on their tools.

use std::collections::BTreeMap;

use super::servers::{Server, Servers};
use super::settings::Settings;
use super::tools::Lookups;
use super::{edits, tools};
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::{Entry, EntryId};
use crate::model::offer::{Connected, Offer};

pub struct PiSession {
    servers: BTreeMap<EntryId, Server>,
    lookups: Lookups,
    model: Option<String>,
}

impl PiSession {
    pub fn new(settings: &Settings, servers: Servers, entries: &[Entry]) -> Self {
        let loading = servers.defined.into_values().filter(|server| entries[server.id].loads());
        Self {
            servers: loading.map(|server| (server.id, server)).collect(),
            lookups: Lookups::new(settings, servers.auto_enable.as_ref()),
            model: settings.model().map(str::to_owned),
        }
    }
}

impl Session for PiSession {
    fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(&self.servers, &self.lookups, servers)
    }

    fn edits(&self, _entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        edits::plan(&self.servers, &self.lookups, trim)
    }
}
