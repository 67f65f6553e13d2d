//! The behaviour score.

use schemars::JsonSchema;
use serde::Serialize;

use super::cases::CaseKind;
use super::outcome::CaseOutcome;
use super::plan::{Plan, Trial};
use crate::judge::grade::Grade;
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;

/// Each from 0 to 1. The rates are null if no tool was called.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Scores {
    pub happy_pass_rate: Option<f64>,
    pub edge_resilience_rate: Option<f64>,
    /// Null for a server without tools.
    pub lint_score: Option<f64>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Tally {
    pub passed: usize,
    /// With those that were planned and not run.
    pub total: usize,
}

impl Tally {
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone, kind: CaseKind) -> Self {
        let of_kind = trials.filter(|trial| trial.case.kind == kind);
        let passed = of_kind.clone().filter(|trial| trial.judged.outcome == CaseOutcome::Passed);
        Self { passed: passed.count(), total: of_kind.count() }
    }

    fn rate(self) -> Option<f64> {
        (self.total > 0).then(|| rounded(self.passed as f64 / self.total as f64))
    }
}

impl Scores {
    pub fn new(plan: &Plan, findings: &[Finding]) -> Self {
        let tools = plan.tools.len();
        let rate = |kind| Tally::of(plan.trials(), kind).rate().filter(|_| any_sent(plan.trials()));
        let count =
            |severity| findings.iter().filter(|found| found.severity == severity).count() as f64;
        let penalty = 0.25 * count(Severity::High) + 0.1 * count(Severity::Medium);
        Self {
            happy_pass_rate: rate(CaseKind::Valid),
            edge_resilience_rate: rate(CaseKind::Edge),
            lint_score: (tools > 0).then(|| rounded((1.0 - penalty / tools as f64).max(0.0))),
        }
    }

    pub fn total(self) -> Option<f64> {
        let (valid, edge) = (self.happy_pass_rate?, self.edge_resilience_rate?);
        Some(rounded(0.6 * valid + 0.2 * edge + 0.2 * self.lint_score?))
    }

    pub fn grade(self) -> Option<Grade> {
        self.total().map(|score| Grade::of(percent(score)))
    }
}

pub fn any_sent<'a>(mut trials: impl Iterator<Item = &'a Trial>) -> bool {
    trials.any(|trial| trial.judged.outcome != CaseOutcome::NotRun)
}

/// Rounded down, so that 0.899 never reads as the 90 that earns an A.
pub fn percent(share: f64) -> u32 {
    (share * 10_000.0).round() as u32 / 100
}

fn rounded(share: f64) -> f64 {
    (share * 10_000.0).round() / 10_000.0
}
