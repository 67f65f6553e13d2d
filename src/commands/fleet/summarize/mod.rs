//! From the reports that count to the fleet's report.

mod gates;
mod tables;

use super::digest::{Lens, Subject, Use};
use super::drift;
use super::ledger::{Counted, Ledger};
use super::report::{Fleet, ReportRef, Summary};
use super::tally::Machines;
use crate::base::redact::{Mask, Safe};
use crate::report::SCHEMA_VERSION;

/// A report from before `stale_before`, in Unix seconds, is stale. `skipped` counts other files.
pub fn summarize(ledger: &Ledger, lens: &Lens, stale_before: i64, skipped: usize) -> Fleet {
    let mask = Mask::default();
    let stale = reports(ledger, |report| report.rank.time.0 < stale_before);
    let incomplete = reports(ledger, |report| !report.rank.complete);
    let machines = |of: &[ReportRef]| of.iter().map(|it| &it.machine).collect::<Machines>().count();
    let summary = Summary {
        machines: ledger.counted.keys().map(|it| &it.machine).collect::<Machines>().count(),
        stale: machines(&stale),
        incomplete: machines(&incomplete),
        unreadable: ledger.unreadable.values().map(|it| it.count).sum(),
        reports: ledger.counted.len(),
        narrowed: ledger.counted.values().filter(|it| !it.rank.whole).count(),
        superseded: ledger.seen.len().saturating_sub(ledger.counted.len()),
        skipped,
    };
    let shown = || {
        uses(ledger).filter(|(_, it)| {
            lens.server.is_none() || it.wanted.as_ref().is_some_and(|it| it.found.certain)
        })
    };
    let findings = tables::findings(ledger);
    Fleet {
        schema_version: SCHEMA_VERSION,
        headline: Safe::default(),
        gates: gates::judge(&lens.policy.gates, ledger, &findings, &summary),
        summary,
        server_pattern: lens.server.map(|query| mask.line(query.text())),
        servers: tables::servers(shown()),
        matches: tables::matches(ledger, stale_before),
        related: lens.server.map(|it| tables::related(uses(ledger), it)).unwrap_or_default(),
        tool_drift: drift::find(shown()),
        breaches: tables::breaches(shown()),
        findings,
        token_load: tables::token_load(ledger),
        stale,
        incomplete,
        unreadable: ledger.unreadable.values().cloned().collect(),
        ignored: ledger.counted.values().map(|it| it.ignored).sum(),
        ignored_on_machines: ledger.counted.values().map(|it| it.ignored_on_machine).sum(),
        policy: lens.policy.path.as_deref().map(|path| mask.path(path)),
    }
    .with_headline()
}

/// Every entry with its machine, in the order of the machines.
fn uses(ledger: &Ledger) -> impl Iterator<Item = (&Safe, &Use)> {
    let counted = ledger.counted.iter();
    counted.flat_map(|(subject, report)| report.uses.iter().map(|it| (&subject.machine, &**it)))
}

fn reports(ledger: &Ledger, wanted: impl Fn(&Counted) -> bool) -> Vec<ReportRef> {
    let chosen = ledger.counted.iter().filter(|(_, report)| wanted(report));
    chosen.map(|(subject, report)| reference(subject, report)).collect()
}

fn reference(subject: &Subject, report: &Counted) -> ReportRef {
    ReportRef {
        machine: subject.machine.clone(),
        user: subject.user.clone(),
        project: subject.project.clone(),
        generated_at: report.rank.time.text(),
    }
}
