//! What a session keeps of its configuration once the servers are decided.

use std::collections::HashMap;

use super::candidate::Options;
use super::edits::Editor;
use super::read::Config;
use super::tools;
use super::tools::deferral::Deferral;
use super::tools::input::Flags;
use super::tools::permissions::Permissions;
use crate::harness::Session;
use crate::host::Host;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::{Entry, EntryId};
use crate::model::offer::{Connected, Offer};

#[derive(Default)]
pub struct ClaudeSession {
    pub servers: HashMap<EntryId, Options>,
    pub permissions: Permissions,
    pub deferral: Deferral,
    pub flags: Flags,
    /// `None` for a session that read no files.
    editor: Option<Editor>,
}

impl ClaudeSession {
    pub fn new(host: &Host, config: &Config) -> Self {
        let permissions = Permissions::new(config);
        Self {
            servers: HashMap::new(),
            deferral: Deferral::new(host, config, &permissions),
            permissions,
            flags: Flags::cached_in(&config.state),
            editor: Some(Editor::new(config)),
        }
    }

    pub fn always_load(&self, server: &Connected) -> Option<bool> {
        self.servers.get(&server.entry?)?.always_load
    }
}

impl Session for ClaudeSession {
    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(self, servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        self.editor.as_ref().map_or_else(Vec::new, |editor| editor.edits(self, entries, trim))
    }
}
