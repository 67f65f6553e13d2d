//! The little that is kept of a report, once the fleet's policy has been applied to it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::query::{Found, Query};
use crate::audit::identity::Role;
use crate::base::redact::{Mask, Safe};
use crate::judge::grade::Grade;
use crate::judge::policy::{Finding, Policy};
use crate::judge::rule::Severity;
use crate::judge::rules::policy::server_not_allowed::RULE as NOT_ALLOWED;
use crate::judge::rules::policy::{Breach, Candidate};
use crate::report::fingerprint::{Fingerprint, Tools};
use crate::report::installed::{
    Conditions, EntryRow, HarnessRow, Installed, ServerRow, Software, State, Status,
};

/// What the command line asks of every report.
pub struct Options<'a> {
    pub policy: &'a Policy,
    /// `--server`.
    pub server: Option<&'a Query>,
}

pub struct Digest {
    pub subject: Subject,
    pub rank: Rank,
    pub uses: Vec<EntryDigest>,
    pub loads: Vec<Load>,
    pub findings: Vec<Findings>,
    /// By the fleet's policy.
    pub ignored: usize,
    pub ignored_on_machine: usize,
}

/// What a report is about. One report counts for each.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub machine: Safe,
    pub user: Safe,
    pub project: Safe,
}

/// Of several reports on one subject, the one with the highest rank is used. The id settles a tie,
/// so that the order of the files makes no difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub complete: bool,
    /// Not narrowed to some servers or harnesses.
    pub whole: bool,
    pub time: jiff::Timestamp,
    pub id: Fingerprint,
}

/// An entry, without what is particular to its machine.
#[derive(PartialEq, Eq, Hash)]
pub struct EntryDigest {
    pub identity: Safe,
    pub name: Safe,
    pub harness: Safe,
    pub version: Option<Safe>,
    pub loaded: bool,
    pub state: State,
    pub listed: bool,
    pub grade: Option<Grade>,
    pub breach: Option<Breached>,
    /// If they can be compared with another machine's.
    pub tools: Option<(Conditions, Tools)>,
    pub wanted: Option<Wanted>,
}

/// How an entry breaks the policy, and with what.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Breached {
    pub identity: Safe,
    pub version: Option<Safe>,
    pub breach: Breach,
}

/// An entry that `--server` matches, or may.
#[derive(PartialEq, Eq, Hash)]
pub struct Wanted {
    pub found: Found,
    pub path: Safe,
    pub line: Option<u32>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Load {
    pub harness: Safe,
    pub tokens: Option<usize>,
    /// `tokens` leaves out a server.
    pub partial: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Findings {
    pub rule: Safe,
    pub severity: Severity,
    pub count: usize,
}

impl Digest {
    pub fn new(report: &Installed, options: &Options) -> Self {
        let machine = &report.machine;
        let kept = |finding: &Finding| {
            options
                .policy
                .ignores_for(finding, Path::new(machine.folders.project.as_str()))
                .next()
                .is_none()
        };
        let mut breaches = Vec::new();
        let mut uses = Vec::new();
        for (server, entry) in report.entries_by_server() {
            let breach = breach(server, entry, options.policy).filter(|_| {
                breaches.push(breach_finding(entry));
                breaches.last().is_some_and(kept)
            });
            uses.push(EntryDigest::new(server, entry, breach, options.server));
        }
        let mut counts = BTreeMap::<_, usize>::new();
        let mut ignored = 0;
        for finding in with_breaches(&report.verdict.findings, &breaches) {
            if kept(finding) {
                *counts.entry((&finding.rule, options.policy.severity(finding))).or_default() += 1;
            } else {
                ignored += 1;
            }
        }
        let findings = counts.into_iter().map(|((rule, severity), count)| Findings {
            rule: rule.clone(),
            severity,
            count,
        });
        Self {
            subject: Subject {
                machine: machine.id.clone(),
                user: machine.user.clone(),
                project: machine.folders.project.clone(),
            },
            rank: Rank {
                complete: report.complete,
                whole: !report.is_narrowed(),
                time: report.time().unwrap_or_default(),
                id: Fingerprint::of_report(report),
            },
            uses,
            loads: report.harnesses.iter().filter_map(|(id, it)| Load::new(id, it)).collect(),
            findings: findings.collect(),
            ignored,
            ignored_on_machine: report.verdict.ignored,
        }
    }
}

impl EntryDigest {
    fn new(
        server: &ServerRow,
        entry: &EntryRow,
        breach: Option<Breached>,
        wanted: Option<&Query>,
    ) -> Self {
        let (identity, version) = (server.id(), server.version(entry));
        let found = wanted.and_then(|query| query.find(server, entry, &server.runs(entry)));
        let wanted =
            found.map(|found| Wanted { found, path: entry.config_path.clone(), line: entry.line });
        let tools = Conditions::of(server, entry).zip(server.listing(entry));
        Self {
            identity,
            name: entry.name.clone(),
            harness: entry.harness.clone(),
            version: version.cloned(),
            loaded: entry.enabled,
            state: entry.state,
            listed: entry.status == Status::Listed,
            grade: entry.grade,
            breach,
            tools: tools.map(|(conditions, listing)| (conditions, Tools::of(listing))),
            wanted,
        }
    }
}

impl Load {
    /// `None` for a harness that loads nothing, which is most likely not in use.
    fn new(id: &Safe, harness: &HarnessRow) -> Option<Self> {
        (harness.servers != Some(0)).then(|| Self {
            harness: id.clone(),
            tokens: harness.tokens,
            partial: harness.is_partial(),
        })
    }
}

/// As in `server-not-allowed`, an entry counts unless it is switched off or runs nothing of its own.
fn breach(server: &ServerRow, entry: &EntryRow, policy: &Policy) -> Option<Breached> {
    let live =
        matches!(entry.state, State::Loaded | State::Pending | State::Invalid | State::Unknown);
    if !live || policy.servers.is_empty() || entry.transport.is_none() && server.identity.is_none()
    {
        return None;
    }
    let candidate = |it: Software| {
        let told = server.version(entry).filter(|_| it.role == Role::Server);
        let version = it.version.as_ref().or(told).map(Safe::to_string);
        Candidate { role: it.role, id: it.identity.to_string(), version }
    };
    let runs: Vec<Candidate> = server.runs(entry).into_iter().map(candidate).collect();
    let (breach, at_fault) = policy.servers.breach(&runs)?;
    let mask = Mask::default();
    Some(Breached {
        identity: at_fault.map_or_else(|| server.id(), |it| mask.line(&it.id)),
        version: at_fault.and_then(|it| Some(mask.line(it.version.as_ref()?))),
        breach,
    })
}

/// Enough of a finding for the policy's ignores and severities.
fn breach_finding(entry: &EntryRow) -> Finding {
    Finding {
        rule: NOT_ALLOWED.id.into(),
        severity: NOT_ALLOWED.severity,
        message: Safe::default(),
        fix: Safe::default(),
        path: Some(entry.config_path.clone()),
        line: entry.line,
        column: None,
        harness: Some(entry.harness.clone()),
        server: Some(entry.name.clone()),
        tool: None,
        pointer: None,
    }
}

/// A breach that the machine's own policy found too counts once.
fn with_breaches<'f>(
    own: &'f [Finding],
    breaches: &'f [Finding],
) -> impl Iterator<Item = &'f Finding> {
    let key = |it: &'f Finding| (&it.rule, &it.harness, &it.server);
    let known: HashSet<_> = breaches.iter().map(key).collect();
    own.iter().filter(move |finding| !known.contains(&key(finding))).chain(breaches)
}
