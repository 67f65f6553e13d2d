//! The summaries. sql/summaries.sql gives the same answers: change both together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::reference;
use crate::base::redact::Safe;
use crate::base::suggest::near_misses;
use crate::commands::fleet::digest::EntryDigest;
use crate::commands::fleet::latest::LatestReports;
use crate::commands::fleet::machines::Machines;
use crate::commands::fleet::query::Query;
use crate::commands::fleet::report::{
    BreachRow, HarnessCount, Match, RuleRow, ServerRow, TokenLoad, VersionCount,
};
use crate::judge::rules;

#[derive(Default)]
struct ServerTally<'a> {
    names: BTreeSet<&'a Safe>,
    configured: Machines<'a>,
    loaded: Machines<'a>,
    harnesses: BTreeMap<&'a Safe, Machines<'a>>,
    versions: BTreeMap<&'a Option<Safe>, Machines<'a>>,
}

pub fn servers<'a>(entries: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<ServerRow> {
    let mut tallies = BTreeMap::<_, ServerTally>::new();
    for (machine, entry) in entries {
        let tally = tallies.entry(&entry.identity).or_default();
        tally.names.insert(&entry.name);
        tally.configured.add(machine);
        if entry.loaded {
            tally.loaded.add(machine);
            tally.harnesses.entry(&entry.harness).or_default().add(machine);
            tally.versions.entry(&entry.version).or_default().add(machine);
        }
    }
    let rows = tallies.into_iter().map(|(identity, tally)| ServerRow {
        identity: identity.clone(),
        names: tally.names.into_iter().cloned().collect(),
        machines: tally.loaded.count(),
        configured_on: tally.configured.count(),
        harnesses: commonest_first(tally.harnesses)
            .map(|(harness, machines)| HarnessCount { harness, machines })
            .collect(),
        versions: commonest_first(tally.versions)
            .map(|(version, machines)| VersionCount { version, machines })
            .collect(),
    });
    sorted(rows, |row| Reverse((row.machines, row.configured_on)))
}

fn commonest_first<K: Clone>(tally: BTreeMap<&K, Machines>) -> impl Iterator<Item = (K, usize)> {
    let counts = tally.into_iter().map(|(key, machines)| (key.clone(), machines.count()));
    sorted(counts, |(_, count)| Reverse(*count)).into_iter()
}

pub fn matches(latest: &LatestReports, stale_before: i64) -> Vec<Match> {
    let rows = latest.reports.iter().flat_map(|(subject, report)| {
        report.entries.iter().filter_map(move |entry| {
            let found = entry.query_match.as_ref()?;
            Some(Match {
                report: reference(subject, report),
                stale: report.rank.time.as_second() < stale_before,
                identity: found.identity.clone(),
                version: found.version.clone(),
                harness: entry.harness.clone(),
                name: entry.name.clone(),
                enabled: entry.loaded,
                state: entry.state,
                certain: found.certain,
                pinned: found.pinned,
                config_path: found.config_path.clone(),
                line: found.line,
            })
        })
    });
    sorted(rows, |row| (!row.enabled, !row.certain))
}

/// The identities that `--server` may have meant: those of which it matches only some entries, or
/// else those that it is close to.
pub fn related(latest: &LatestReports, query: &Query) -> Vec<Safe> {
    let (mut matched, mut others) = (BTreeSet::new(), BTreeSet::new());
    for (_, entry) in latest.entries() {
        let identities = if entry.query_match.is_some() { &mut matched } else { &mut others };
        identities.insert(&entry.identity);
    }
    let pattern = query.package_text().trim_matches('*');
    let close = match matched.is_empty() {
        true => near_misses(pattern, others.iter().map(|identity| identity.as_str())),
        false => Vec::new(),
    };
    let is_related =
        |identity: &&Safe| matched.contains(identity) || close.contains(&identity.as_str());
    others.iter().copied().filter(is_related).cloned().collect()
}

pub fn breaches<'a>(entries: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<BreachRow> {
    let mut tallies = BTreeMap::<_, Machines>::new();
    for (machine, entry) in entries {
        if let Some(breach) = &entry.breach {
            tallies.entry(breach).or_default().add(machine);
        }
    }
    let rows = tallies.into_iter().map(|(breached, machines)| BreachRow {
        identity: breached.identity.clone(),
        version: breached.version.clone(),
        breach: breached.breach,
        machines: machines.count(),
        machine_ids: machines.ids(),
    });
    sorted(rows, |row| (row.breach, Reverse(row.machines)))
}

#[derive(Default)]
struct RuleTally<'a> {
    count: usize,
    machines: Machines<'a>,
}

pub fn findings(latest: &LatestReports) -> Vec<RuleRow> {
    let mut tallies = BTreeMap::<_, RuleTally>::new();
    for (subject, report) in &latest.reports {
        for found in &report.findings {
            let tally = tallies.entry((&found.rule, found.severity)).or_default();
            tally.count += found.count;
            tally.machines.add(&subject.machine);
        }
    }
    let rows = tallies.into_iter().map(|((id, severity), RuleTally { count, machines })| {
        let rule = rules::by_id(id.as_str());
        RuleRow {
            rule: id.clone(),
            severity,
            message: rule.map(|rule| rule.summary().into()),
            fix: rule.map(|rule| rule.fix.into()),
            count,
            machines: machines.count(),
            machine_ids: machines.ids(),
        }
    });
    sorted(rows, |row| Reverse((row.severity, row.machines)))
}

#[derive(Default)]
struct LoadTally<'a> {
    measured: Vec<usize>,
    /// The first machine with the most tokens.
    worst_machine: Option<&'a Safe>,
    worst: Option<usize>,
    partial: usize,
    unmeasured: usize,
}

pub fn token_load(latest: &LatestReports) -> Vec<TokenLoad> {
    let mut tallies = BTreeMap::<_, LoadTally>::new();
    let loads = latest.reports.values().flat_map(|report| &report.loads);
    let bases: BTreeSet<_> = loads.filter_map(|load| Some((&load.harness, load.basis?))).collect();
    let first_basis =
        |harness| bases.iter().find(|(id, _)| *id == harness).map(|(_, basis)| *basis);
    for (subject, report) in &latest.reports {
        for load in &report.loads {
            let basis = load.basis.or_else(|| first_basis(&load.harness));
            let tally = tallies.entry((&load.harness, basis)).or_default();
            if let Some(tokens) = load.tokens {
                tally.measured.push(tokens);
                if load.tokens > tally.worst {
                    (tally.worst, tally.worst_machine) = (load.tokens, Some(&subject.machine));
                }
                tally.partial += usize::from(load.partial);
            } else {
                tally.unmeasured += 1;
            }
        }
    }
    let rows = tallies.into_iter().map(|((harness, token_basis), mut tally)| {
        tally.measured.sort_unstable();
        let at = |percent: usize| {
            let rank = (tally.measured.len() * percent).div_ceil(100);
            tally.measured.get(rank.checked_sub(1)?).copied()
        };
        TokenLoad {
            harness: harness.clone(),
            token_basis,
            measured: tally.measured.len(),
            partial: tally.partial,
            unmeasured: tally.unmeasured,
            median: at(50),
            p95: at(95),
            worst: tally.worst,
            worst_machine: tally.worst_machine.cloned(),
        }
    });
    sorted(rows, |row| Reverse(row.median))
}

/// Ties keep their order.
fn sorted<T, K: Ord>(rows: impl Iterator<Item = T>, key: impl FnMut(&T) -> K) -> Vec<T> {
    let mut rows: Vec<T> = rows.collect();
    rows.sort_by_key(key);
    rows
}
