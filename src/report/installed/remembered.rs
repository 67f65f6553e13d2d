//! What earlier launches showed. It stands apart from the fields of this run's launches, so that no
//! program takes one for the other.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{self, Cost};
use crate::base::redact::{Mask, Safe};

/// An earlier launch. No rule or gate judges it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Remembered {
    /// RFC 3339, in UTC. For a harness, the oldest launch of its servers.
    pub launched_at: Safe,
    /// Null if no tools were listed.
    pub cost: Option<Spending>,
    pub failure: Option<PastFailure>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Spending {
    /// Those that reach the model.
    pub tools: usize,
    /// In every request.
    pub tokens: usize,
    pub tokens_if_all_loaded: usize,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PastFailure {
    /// It only asked for a login, which the harness may have stored.
    pub needs_auth: bool,
    pub message: Safe,
    pub fix: Option<Safe>,
}

impl Remembered {
    pub fn new(at: Timestamp, cost: Option<Cost>, mask: &Mask) -> Self {
        let launched_at = mask.line(&at.to_string());
        Self { launched_at, cost: cost.map(Spending::from), failure: None }
    }

    pub fn of_entry(launch: &audit::Remembered, cost: Option<Cost>, mask: &Mask) -> Self {
        let failure = launch.result.as_ref().err().map(|failure| PastFailure {
            needs_auth: failure.needs_auth,
            message: mask.line(failure.message.as_str()),
            fix: failure.fix.as_ref().map(|fix| mask.line(fix.as_str())),
        });
        Self { failure, ..Self::new(launch.at, cost, mask) }
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.launched_at.as_str().parse().ok()
    }
}

impl From<Cost> for Spending {
    fn from(cost: Cost) -> Self {
        Self { tools: cost.tools, tokens: cost.up_front, tokens_if_all_loaded: cost.if_all_loaded }
    }
}

impl Spending {
    /// A row's launched figures if it has them, else the remembered ones.
    pub(super) fn of_row(
        [tools, tokens, all]: [Option<usize>; 3],
        remembered: Option<&Remembered>,
    ) -> Option<Self> {
        let launched = || Some(Self { tools: tools?, tokens: tokens?, tokens_if_all_loaded: all? });
        launched().or_else(|| remembered?.cost)
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            tools: self.tools + other.tools,
            tokens: self.tokens + other.tokens,
            tokens_if_all_loaded: self.tokens_if_all_loaded + other.tokens_if_all_loaded,
        }
    }
}
