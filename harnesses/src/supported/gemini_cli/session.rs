//! What a session keeps of its configuration once the servers are decided.

use super::edits::UserFile;
use super::servers::ToolSettings;
use super::tools;
use super::tools::filter::Exclusions;
use super::tools::permissions::Policy;
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::offer::{Connected, Offer};

#[derive(Default)]
pub struct GeminiSession {
    pub tools: ToolSettings,
    pub exclusions: Exclusions,
    pub policy: Policy,
    pub user_file: UserFile,
}

impl Session for GeminiSession {
    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(self, servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        self.user_file.edits(entries, trim)
    }
}
