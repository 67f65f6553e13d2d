//! Judges a fleet's gates. None passes while a report is stale, incomplete or unreadable.

use std::collections::{BTreeMap, BTreeSet};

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
    let entries = latest.entries().map(|(_, entry)| entry);
    let gradable = entries.filter(|entry| entry.loaded && (entry.grade.is_some() || !entry.listed));
    let distinct: BTreeSet<_> = gradable.map(|entry| (entry.grade, &entry.identity)).collect();
    distinct.into_iter().map(|(grade, identity)| (identity.clone(), grade)).collect()
}

fn worst_spends(gates: &Gates, latest: &LatestReports) -> Vec<Spend> {
    // A budget is a gate even if no readable report has its harness.
    let budgeted: Vec<Safe> = gates.budgets.keys().map(|id| Mask::default().line(id)).collect();
    let zero = |id: &Safe| Spend { by: id.clone(), tokens: 0, partial: false };
    let mut worst: BTreeMap<_, _> = budgeted.iter().map(|id| (id, zero(id))).collect();
    for load in latest.reports.values().flat_map(|report| &report.loads) {
        let spend = worst.entry(&load.harness).or_insert_with(|| zero(&load.harness));
        spend.tokens = spend.tokens.max(load.tokens.unwrap_or_default());
        spend.partial |= load.partial || load.tokens.is_none();
    }
    worst.into_values().collect()
}
