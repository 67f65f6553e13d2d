//! The usual gates, over a fleet. None passes while a report is stale, incomplete or unreadable.

use std::collections::{BTreeMap, BTreeSet};

use super::uses;
use crate::base::redact::{Mask, Safe};
use crate::commands::fleet::latest::LatestReports;
use crate::commands::fleet::report::{RuleRow, Summary};
use crate::judge::grade::Grade;
use crate::judge::policy::{Gate, Gates, Measures, Outcome, Spend, findings_gate};

pub fn judge(
    gates: &Gates,
    latest: &LatestReports,
    findings: &[RuleRow],
    summary: &Summary,
) -> Vec<Gate> {
    let by_findings = gates.fail_on.map(|level| {
        let failing = findings.iter().filter(|row| row.severity >= level).map(|row| row.count);
        findings_gate(level, failing.sum(), None)
    });
    let measures = Measures {
        findings_gap: None,
        grades: gates.fail_under.map(|_| grades(latest)),
        spends: Some(worst_spends(gates, latest)),
    };
    let unless_gaps = |gate: Gate| match summary.gaps() {
        Some(detail) if gate.outcome == Outcome::Passed => {
            Gate { outcome: Outcome::Unjudged, detail, ..gate }
        }
        _ => gate,
    };
    by_findings.into_iter().chain(gates.judge_measures(&measures)).map(unless_gaps).collect()
}

/// Each grade that a server has somewhere, and `None` if it loads somewhere without being listed.
fn grades(latest: &LatestReports) -> Vec<(Safe, Option<Grade>)> {
    // A server that lists no tools has nothing to grade.
    let gradable = uses(latest).filter(|(_, it)| it.loaded && (it.grade.is_some() || !it.listed));
    let mut distinct = BTreeSet::new();
    distinct.extend(gradable.map(|(_, it)| (it.grade, &it.identity)));
    distinct.into_iter().map(|(grade, identity)| (identity.clone(), grade)).collect()
}

fn worst_spends(gates: &Gates, latest: &LatestReports) -> Vec<Spend> {
    // A budget is a gate even if no readable report has its harness.
    let budgeted: Vec<Safe> = gates.budgets.keys().map(|id| Mask::default().line(id)).collect();
    let mut worst: BTreeMap<_, (usize, bool)> =
        budgeted.iter().map(|id| (id, (0, false))).collect();
    for load in latest.counted.values().flat_map(|report| &report.loads) {
        let (tokens, partial) = worst.entry(&load.harness).or_default();
        *tokens = load.tokens.unwrap_or_default().max(*tokens);
        *partial |= load.partial || load.tokens.is_none();
    }
    let spend =
        |(by, (tokens, partial)): (&Safe, (usize, bool))| Spend { by: by.clone(), tokens, partial };
    worst.into_iter().map(spend).collect()
}
