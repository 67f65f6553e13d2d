//! How an entry's launch went, now or in an earlier run.

use std::sync::Arc;

use harnesses::document::Diagnostic;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::redact::Safe;
use crate::mcp::catalog::{Failed, Listed};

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

/// An earlier launch of an entry.
pub struct Remembered {
    pub at: Timestamp,
    pub result: Result<Arc<Listed>, PastFailure>,
}

#[derive(Serialize, Deserialize)]
pub struct PastFailure {
    pub needs_auth: bool,
    pub message: Safe,
    pub fix: Option<Safe>,
}
