//! What the user asked an audit to cover and to start.

use std::time::Duration;

use harnesses::Harness;

#[derive(Clone)]
pub struct Request {
    pub harnesses: Vec<&'static dyn Harness>,
    /// The user named the harnesses, so each has a row even if it left no file.
    pub harnesses_named: bool,
    /// Server names; empty for all.
    pub only: Vec<String>,
    /// False for another user's session, whose variables and `PATH` cannot be seen.
    pub variables_known: bool,
    pub launch: bool,
    pub remote: bool,
    pub allow_project: bool,
    pub timeout: Option<Duration>,
    pub jobs: usize,
    /// Whether launches are remembered, and remembered ones are used.
    pub cache: bool,
}

impl Request {
    pub fn covers(&self, server: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == server)
    }
}
