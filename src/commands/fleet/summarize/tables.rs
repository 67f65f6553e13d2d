//! The summaries. sql/summaries.sql gives the same answers: change both together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::reference;
use crate::base::redact::Safe;
use crate::base::suggest::near_misses;
use crate::commands::fleet::Query;
use crate::commands::fleet::digest::EntryDigest;
use crate::commands::fleet::latest::LatestReports;
use crate::commands::fleet::report::{
    BreachRow, HarnessCount, Match, RuleRow, ServerRow, TokenLoad, VersionCount,
};
use crate::commands::fleet::tally::Machines;
use crate::judge::rules;

#[derive(Default)]
struct ServerTally<'a> {
    names: BTreeSet<&'a Safe>,
    configured: Machines<'a>,
    loaded: Machines<'a>,
    harnesses: BTreeMap<&'a Safe, Machines<'a>>,
    versions: BTreeMap<&'a Option<Safe>, Machines<'a>>,
}

pub fn servers<'a>(uses: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<ServerRow> {
    let mut tallies = BTreeMap::<_, ServerTally>::new();
    for (machine, used) in uses {
        let tally = tallies.entry(&used.identity).or_default();
        tally.names.insert(&used.name);
        tally.configured.add(machine);
        if used.loaded {
            tally.loaded.add(machine);
            tally.harnesses.entry(&used.harness).or_default().add(machine);
            tally.versions.entry(&used.version).or_default().add(machine);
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
    let rows = latest.counted.iter().flat_map(|(subject, report)| {
        report.uses.iter().filter_map(move |used| {
            let wanted = used.wanted.as_ref()?;
            Some(Match {
                report: reference(subject, report),
                stale: report.rank.time.as_second() < stale_before,
                identity: wanted.found.identity.clone(),
                version: wanted.found.version.clone(),
                harness: used.harness.clone(),
                name: used.name.clone(),
                enabled: used.loaded,
                state: used.state,
                certain: wanted.found.certain,
                pinned: wanted.found.pinned,
                config_path: wanted.path.clone(),
                line: wanted.line,
            })
        })
    });
    sorted(rows, |row| (!row.enabled, !row.certain))
}

/// The identities that `--server` may have meant: those of which it matches only some entries, or
/// else those that it is close to.
pub fn related<'a>(
    uses: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>,
    query: &Query,
) -> Vec<Safe> {
    let (mut matched, mut others) = (BTreeSet::new(), BTreeSet::new());
    for (_, used) in uses {
        let identities = if used.wanted.is_some() { &mut matched } else { &mut others };
        identities.insert(&used.identity);
    }
    let close = match matched.is_empty() {
        true => {
            near_misses(query.package_text().trim_matches('*'), others.iter().map(|it| it.as_str()))
        }
        false => Vec::new(),
    };
    let is_related = |it: &&Safe| matched.contains(it) || close.contains(&it.as_str());
    others.iter().copied().filter(is_related).cloned().collect()
}

pub fn breaches<'a>(uses: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<BreachRow> {
    let mut tallies = BTreeMap::<_, Machines>::new();
    for (machine, used) in uses {
        if let Some(breach) = &used.breach {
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

pub fn findings(latest: &LatestReports) -> Vec<RuleRow> {
    let mut tallies = BTreeMap::<_, (usize, Machines)>::new();
    for (subject, report) in &latest.counted {
        for found in &report.findings {
            let (count, machines) = tallies.entry((&found.rule, found.severity)).or_default();
            *count += found.count;
            machines.add(&subject.machine);
        }
    }
    let rows = tallies.into_iter().map(|((id, severity), (count, machines))| {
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
    /// Of equal loads, the first machine's sorts last.
    measured: Vec<(usize, Reverse<&'a Safe>)>,
    partial: usize,
    unmeasured: usize,
}

pub fn token_load(latest: &LatestReports) -> Vec<TokenLoad> {
    let mut tallies = BTreeMap::<_, LoadTally>::new();
    for (subject, report) in &latest.counted {
        for load in &report.loads {
            let tally = tallies.entry(&load.harness).or_default();
            if let Some(tokens) = load.tokens {
                tally.measured.push((tokens, Reverse(&subject.machine)));
                tally.partial += usize::from(load.partial);
            } else {
                tally.unmeasured += 1;
            }
        }
    }
    let rows = tallies.into_iter().map(|(harness, mut tally)| {
        tally.measured.sort_unstable();
        let at = |percent: usize| {
            let rank = (tally.measured.len() * percent).div_ceil(100);
            Some(tally.measured.get(rank.checked_sub(1)?)?.0)
        };
        TokenLoad {
            harness: harness.clone(),
            measured: tally.measured.len(),
            partial: tally.partial,
            unmeasured: tally.unmeasured,
            median: at(50),
            p95: at(95),
            worst: at(100),
            worst_machine: tally.measured.last().map(|(_, machine)| machine.0.clone()),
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
