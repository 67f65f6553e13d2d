//! What a session keeps of its config, to tell what happens to tools.

use std::collections::HashMap;

use super::edits;
use super::servers::Server;
use super::settings::Config;
use super::tools::{self, Model};
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::{Entry, EntryId};
use crate::model::offer::{Connected, Offer};

#[derive(Default)]
pub struct CodexSession {
    pub config: Option<Config>,
    pub servers: HashMap<EntryId, Server>,
    pub model: Model,
}

impl CodexSession {
    pub fn new(config: Config, servers: HashMap<EntryId, Server>) -> Self {
        Self { model: Model::of(&config.merged), config: Some(config), servers }
    }

    pub fn server(&self, connected: &Connected) -> Option<&Server> {
        self.servers.get(&connected.entry?)
    }
}

impl Session for CodexSession {
    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(self, servers)
    }

    fn edits(&self, _: &[Entry], trim: &Trim) -> Vec<Edit> {
        self.config.as_ref().map_or_else(Vec::new, |config| edits::plan(self, config, trim))
    }
}
