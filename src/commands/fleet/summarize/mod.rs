//! Builds the fleet's report from the latest reports.

mod gates;
mod tables;

use super::digest::{Digest, Options, Subject};
use super::drift;
use super::latest::LatestReports;
use super::machines::Machines;
use super::report::{Fleet, ReportRef, Summary};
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
    let machines = |reports: &[ReportRef]| {
        Machines::from_iter(reports.iter().map(|report| &report.machine)).count()
    };
    let all = Machines::from_iter(latest.reports.keys().map(|subject| &subject.machine));
    let summary = Summary {
        machines: all.count(),
        stale: machines(&stale),
        incomplete: machines(&incomplete),
        unreadable: latest.unreadable.values().map(|file| file.count).sum(),
        reports: latest.reports.len(),
        narrowed: latest.reports.values().filter(|report| !report.rank.covers_everything).count(),
        superseded: latest.seen.len().saturating_sub(latest.reports.len()),
        skipped,
    };
    let shown = || {
        latest.entries().filter(|(_, entry)| {
            options.query.is_none() || entry.query_match.as_ref().is_some_and(|found| found.certain)
        })
    };
    let findings = tables::findings(latest);
    Fleet {
        schema_version: SCHEMA_VERSION,
        headline: Safe::default(),
        gates: gates::judge(&options.policy.gates, latest, &findings, &summary),
        summary,
        server_pattern: options.query.map(|query| mask.line(query.text())),
        servers: tables::servers(shown()),
        matches: tables::matches(latest, stale_before),
        related: options.query.map(|query| tables::related(latest, query)).unwrap_or_default(),
        tool_drift: drift::find(shown()),
        breaches: tables::breaches(shown()),
        findings,
        token_load: tables::token_load(latest),
        stale,
        incomplete,
        unreadable: latest.unreadable.values().cloned().collect(),
        ignored: latest.reports.values().map(|report| report.ignored).sum(),
        ignored_on_machines: latest.reports.values().map(|report| report.ignored_on_machine).sum(),
        policy: options.policy.path.as_deref().map(|path| mask.path(path)),
    }
    .with_headline()
}

fn reports(latest: &LatestReports, wanted: impl Fn(&Digest) -> bool) -> Vec<ReportRef> {
    let chosen = latest.reports.iter().filter(|(_, report)| wanted(report));
    chosen.map(|(subject, report)| reference(subject, report)).collect()
}

fn reference(subject: &Subject, report: &Digest) -> ReportRef {
    ReportRef {
        machine: subject.machine.clone(),
        user: subject.user.clone(),
        project: subject.project.clone(),
        generated_at: Mask::default().line(&format!("{:.0}", report.rank.time)),
    }
}
