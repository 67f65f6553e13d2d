//! What an audit found out about one entry.

use std::sync::Arc;

use harnesses::document::Diagnostic;

use super::diagnosis::Obstacle;
use super::identity::Identity;
use crate::mcp::catalog::{Failed, Listed};

pub struct EntryOutcome {
    pub status: Status,
    pub identity: Option<Identity>,
    /// A reason why its process cannot start, found without starting it.
    pub obstacle: Option<Obstacle>,
    /// The next step after a failed launch, where more is known than the server said.
    pub diagnosed_fix: Option<String>,
}

impl EntryOutcome {
    pub fn is_active(&self) -> bool {
        !matches!(self.status, Status::Inactive)
    }
}

#[derive(Clone)]
pub enum Status {
    /// The entry does not load, or `--only` leaves it out.
    Inactive,
    /// It loads, but no launch was requested. The value is why a launch would have been skipped.
    NotLaunched(Option<Diagnostic>),
    /// A launch was requested, but toolscore refused it.
    Skipped(Diagnostic),
    /// The harness gives up on the entry before starting anything.
    Unlaunchable(Diagnostic),
    Failed(Arc<Failed>),
    Listed(Arc<Listed>),
}
