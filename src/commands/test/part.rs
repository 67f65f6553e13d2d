//! One part of readiness: a score, and the checks behind it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::redact::Safe;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Part {
    /// From 0 to 100. Null if no check that counts could be run.
    pub score: Option<u32>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    /// Unique within its part, such as `clean-stdout`.
    pub id: Safe,
    pub outcome: CheckOutcome,
    /// Its weight among the checks of its part that passed or failed.
    pub weight: u32,
    /// What was seen: a clause without a full stop.
    pub detail: Safe,
    /// What to do about a failure: a clause without a full stop.
    pub fix: Option<Safe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CheckOutcome {
    Passed,
    Failed,
    /// It could not be run, or does not apply. It counts neither way.
    NotRun,
    /// A fact that is never scored.
    ShownOnly,
}

impl Part {
    /// The score is the weight that passed, as a share of the weight that passed or failed.
    pub fn new(checks: Vec<Check>) -> Self {
        let marks = checks.iter().filter_map(|check| match check.outcome {
            CheckOutcome::Passed => Some((100, check.weight)),
            CheckOutcome::Failed => Some((0, check.weight)),
            CheckOutcome::NotRun | CheckOutcome::ShownOnly => None,
        });
        Self { score: weighted_mean(marks), checks }
    }

    pub fn with(&self, outcome: CheckOutcome) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.outcome == outcome)
    }
}

impl Check {
    pub fn passed(id: &'static str, detail: impl Into<Safe>) -> Self {
        Self::new(id, CheckOutcome::Passed, 1, detail.into())
    }

    pub fn failed(id: &'static str, detail: impl Into<Safe>, fix: impl Into<Safe>) -> Self {
        Self { fix: Some(fix.into()), ..Self::new(id, CheckOutcome::Failed, 1, detail.into()) }
    }

    /// For a check whose `detail` reads the same either way.
    pub fn judged(id: &'static str, passed: bool, detail: Safe, fix: impl Into<Safe>) -> Self {
        if passed { Self::passed(id, detail) } else { Self::failed(id, detail, fix) }
    }

    pub fn not_run(id: &'static str, why: impl Into<Safe>) -> Self {
        Self::new(id, CheckOutcome::NotRun, 0, why.into())
    }

    pub fn shown(id: &'static str, detail: impl Into<Safe>) -> Self {
        Self::new(id, CheckOutcome::ShownOnly, 0, detail.into())
    }

    /// Sets the weight, which is 1 by default. A check that does not count keeps none.
    pub fn weighing(self, weight: u32) -> Self {
        if self.weight == 0 { self } else { Self { weight, ..self } }
    }

    fn new(id: &'static str, outcome: CheckOutcome, weight: u32, detail: Safe) -> Self {
        Self { id: id.into(), outcome, weight, detail, fix: None }
    }
}

/// The rounded mean of `(score, weight)` pairs. `None` if nothing has weight.
pub fn weighted_mean(marks: impl IntoIterator<Item = (u32, u32)>) -> Option<u32> {
    let add = |(sum, total), (score, weight)| (sum + score * weight, total + weight);
    let (sum, total): (u32, u32) = marks.into_iter().fold((0, 0), add);
    (sum + total / 2).checked_div(total)
}
