//! What a session keeps of its configuration once the servers are decided.

use std::collections::HashMap;
use std::path::PathBuf;

use super::servers::OffSwitch;
use super::settings::Layer;
use super::tools::wire::Provider;
use super::{edits, tools};
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::offer::{Connected, Offer};

/// What a session's sources say about tools, kept apart so that an edit can be tried on one.
#[derive(Default)]
pub struct OpenCodeSession {
    /// Lowest precedence first.
    pub layers: Vec<Layer>,
    /// The user's own file, which may not exist yet.
    pub own_file: PathBuf,
    /// Where each server that loads can be switched off, by name.
    pub switches: HashMap<String, OffSwitch>,
    /// Every server that a source names, whether or not it loads.
    pub server_names: Vec<String>,
    pub provider: Provider,
    pub code_mode: bool,
    pub ignores_case: bool,
}

impl Session for OpenCodeSession {
    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(self, servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        edits::plan(self, entries, trim)
    }
}
