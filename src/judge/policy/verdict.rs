//! Findings after the policy, and how each gate came out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::base::error::Exit;
use crate::base::redact::Safe;

/// Flattened into each report that has findings.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// How many findings the policy's ignores removed.
    pub ignored: usize,
    /// The policy file in force.
    pub policy: Option<Safe>,
    pub gates: Vec<Gate>,
    /// Whether the fix of any finding is mechanical.
    #[serde(skip)]
    pub has_patches: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    pub gate: GateKind,
    pub outcome: Outcome,
    pub detail: Safe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GateKind {
    FailOn,
    FailUnder,
    MaxTokens,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    /// Something that it covers was not seen.
    Unjudged,
    Failed,
}

impl Gate {
    /// A failed gate decides the exit code, even if another could not be judged.
    pub fn exit(all: &[Self]) -> Exit {
        match all.iter().map(|gate| gate.outcome).max() {
            Some(Outcome::Failed) => Exit::GateFailed,
            Some(Outcome::Unjudged) => Exit::Unjudged,
            Some(Outcome::Passed) | None => Exit::Done,
        }
    }
}
