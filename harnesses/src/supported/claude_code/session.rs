//! Reads a machine in the order in which a session starts, and keeps what acts on tools.

use super::config::StartupConfig;
use super::edits::TrimPlanner;
use super::tools::{self, ToolSettings};
use super::{misplaced, servers};
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::offer::{Connected, Offer};
use crate::reading::Reading;

#[derive(Default)]
pub struct ClaudeSession {
    tools: ToolSettings,
    /// `None` for a session that read no files.
    planner: Option<TrimPlanner>,
}

impl ClaudeSession {
    pub fn read(reading: &mut Reading) -> Self {
        let config = StartupConfig::read(reading);
        let candidates = servers::decide(reading, &config);
        let mut tools = ToolSettings::new(reading.host, &config);
        reading.setup.notes.extend(tools.deferral.note());
        for candidate in candidates {
            tools.servers.insert(reading.add(candidate.entry), candidate.options);
        }
        misplaced::find_files(reading, &config.places);
        Self { tools, planner: Some(TrimPlanner::new(&config)) }
    }
}

impl Session for ClaudeSession {
    fn model(&self) -> Option<&str> {
        self.tools.model.as_deref().or(Some(super::model::DEFAULT))
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(&self.tools, servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let edits = |planner: &TrimPlanner| planner.edits(&self.tools, entries, trim);
        self.planner.as_ref().map_or_else(Vec::new, edits)
    }
}
