//! What an audit found out about one entry.

use std::sync::Arc;

use harnesses::document::Diagnostic;

use super::diagnosis::Obstacle;
use super::identity::Identity;
use crate::mcp::catalog::{Failed, Listed};

pub struct EntryOutcome {
    pub status: Status,
    pub identity: Option<Identity>,
    /// What can be seen to stop its process without starting it.
    pub obstacle: Option<Obstacle>,
    /// The next step after a failed launch, where more is known than the server said.
    pub diagnosed_fix: Option<String>,
}

#[derive(Clone)]
pub enum Status {
    /// The entry does not load, or `--only` leaves it out.
    Inactive,
    /// It loads, but starting it was not asked for. It would be skipped if there is a reason.
    NotLaunched(Option<Diagnostic>),
    Skipped(Diagnostic),
    Unlaunchable(Diagnostic),
    Failed(Arc<Failed>),
    Listed(Arc<Listed>),
}
