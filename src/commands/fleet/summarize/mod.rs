//! From the reports that count to the fleet's report.

mod gates;
mod tables;

use super::digest::{EntryDigest, Options, Subject};
use super::drift;
use super::latest::{Counted, LatestReports};
use super::report::{Fleet, ReportRef, Summary};
use super::tally::Machines;
use crate::base::redact::{Mask, Safe};
use crate::report::SCHEMA_VERSION;

/// A report from before `stale_before`, in Unix seconds, is stale. `skipped` counts other files.
pub fn summarize(
    latest: &LatestReports,
    options: &Options,
    stale_before: i64,
    skipped: usize,
) -> Fleet {
    let mask = Mask::default();
    let stale = reports(latest, |report| report.rank.time.as_second() < stale_before);
    let incomplete = reports(latest, |report| !report.rank.complete);
    let machines = |of: &[ReportRef]| of.iter().map(|it| &it.machine).collect::<Machines>().count();
    let summary = Summary {
        machines: latest.counted.keys().map(|it| &it.machine).collect::<Machines>().count(),
        stale: machines(&stale),
        incomplete: machines(&incomplete),
        unreadable: latest.unreadable.values().map(|it| it.count).sum(),
        reports: latest.counted.len(),
        narrowed: latest.counted.values().filter(|it| !it.rank.whole).count(),
        superseded: latest.seen.len().saturating_sub(latest.counted.len()),
        skipped,
    };
    let shown = || {
        uses(latest).filter(|(_, it)| {
            options.server.is_none() || it.wanted.as_ref().is_some_and(|it| it.found.certain)
        })
    };
    let findings = tables::findings(latest);
    Fleet {
        schema_version: SCHEMA_VERSION,
        headline: Safe::default(),
        gates: gates::judge(&options.policy.gates, latest, &findings, &summary),
        summary,
        server_pattern: options.server.map(|query| mask.line(query.text())),
        servers: tables::servers(shown()),
        matches: tables::matches(latest, stale_before),
        related: options.server.map(|it| tables::related(uses(latest), it)).unwrap_or_default(),
        tool_drift: drift::find(shown()),
        breaches: tables::breaches(shown()),
        findings,
        token_load: tables::token_load(latest),
        stale,
        incomplete,
        unreadable: latest.unreadable.values().cloned().collect(),
        ignored: latest.counted.values().map(|it| it.ignored).sum(),
        ignored_on_machines: latest.counted.values().map(|it| it.ignored_on_machine).sum(),
        policy: options.policy.path.as_deref().map(|path| mask.path(path)),
    }
    .with_headline()
}

/// Every entry with its machine, in the order of the machines.
fn uses(latest: &LatestReports) -> impl Iterator<Item = (&Safe, &EntryDigest)> {
    let counted = latest.counted.iter();
    counted.flat_map(|(subject, report)| report.uses.iter().map(|it| (&subject.machine, &**it)))
}

fn reports(latest: &LatestReports, wanted: impl Fn(&Counted) -> bool) -> Vec<ReportRef> {
    let chosen = latest.counted.iter().filter(|(_, report)| wanted(report));
    chosen.map(|(subject, report)| reference(subject, report)).collect()
}

fn reference(subject: &Subject, report: &Counted) -> ReportRef {
    ReportRef {
        machine: subject.machine.clone(),
        user: subject.user.clone(),
        project: subject.project.clone(),
        generated_at: Mask::default().line(&format!("{:.0}", report.rank.time)),
    }
}
