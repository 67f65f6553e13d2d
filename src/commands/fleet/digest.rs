//! A digest is the part of a report that the summaries need, with the fleet's policy applied.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::query::{Query, QueryMatch};
use crate::audit::identity::Role;
use crate::audit::tokens::Basis;
use crate::base::redact::{Mask, Safe};
use crate::judge::grade::Grade;
use crate::judge::policy::{Finding, Policy};
use crate::judge::rule::Severity;
use crate::judge::rules::policy::server_not_allowed::RULE as NOT_ALLOWED;
use crate::judge::rules::policy::{Breach, Candidate};
use crate::report::fingerprint::{Fingerprint, Tools};
use crate::report::installed::{
    Conditions, EntryRow, HarnessRow, Installed, Machine, ServerRow, Software, State, Status,
};

pub struct Options<'a> {
    pub policy: &'a Policy,
    /// The pattern of `--server`.
    pub query: Option<&'a Query>,
}

pub struct Digest {
    pub rank: Rank,
    pub entries: Box<[Arc<EntryDigest>]>,
    pub loads: Box<[Arc<Load>]>,
    pub findings: Box<[Arc<FindingCount>]>,
    /// How many findings the fleet's policy ignored.
    pub ignored: usize,
    pub ignored_on_machine: usize,
}

/// What a report is about. Only one report is kept for each subject.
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
    /// The report is not narrowed to some servers or harnesses.
    pub covers_everything: bool,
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
    pub breach: Option<EntryBreach>,
    pub tools: Option<ComparableTools>,
    pub query_match: Option<QueryMatch>,
}

/// A tool list that should be the same on every machine with the same conditions.
#[derive(PartialEq, Eq, Hash)]
pub struct ComparableTools {
    pub conditions: Conditions,
    pub list: Tools,
}

/// How an entry breaks the policy, and with what.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntryBreach {
    pub identity: Safe,
    pub version: Option<Safe>,
    pub breach: Breach,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Load {
    pub harness: Safe,
    pub tokens: Option<usize>,
    /// `None` without a figure.
    pub basis: Option<Basis>,
    /// Whether `tokens` leaves out a server.
    pub partial: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct FindingCount {
    pub rule: Safe,
    pub severity: Severity,
    pub count: usize,
}

impl Subject {
    pub fn of(report: &Installed) -> Self {
        let Machine { id, user, folders, .. } = &report.machine;
        Self { machine: id.clone(), user: user.clone(), project: folders.project.clone() }
    }
}

impl Digest {
    pub fn new(report: &Installed, options: &Options) -> Self {
        let project = Path::new(report.machine.folders.project.as_str());
        let is_kept =
            |finding: &Finding| options.policy.ignores_for(finding, project).next().is_none();
        let mut breaches = Vec::new();
        let mut entries = Vec::new();
        for (server, entry) in report.entries_by_server() {
            let mut breach = breach(server, entry, options.policy);
            if breach.is_some() {
                let finding = breach_finding(entry);
                breach = breach.filter(|_| is_kept(&finding));
                breaches.push(finding);
            }
            entries.push(Arc::new(EntryDigest::new(server, entry, breach, options.query)));
        }
        let mut counts = BTreeMap::<_, usize>::new();
        let mut ignored = 0;
        for finding in with_breaches(&report.verdict.findings, &breaches) {
            if is_kept(finding) {
                *counts.entry((&finding.rule, options.policy.severity(finding))).or_default() += 1;
            } else {
                ignored += 1;
            }
        }
        let findings = counts.into_iter().map(|((rule, severity), count)| FindingCount {
            rule: rule.clone(),
            severity,
            count,
        });
        let loads = report.harnesses.iter().filter_map(|(id, harness)| Load::new(id, harness));
        Self {
            rank: Rank {
                complete: report.complete,
                covers_everything: !report.is_narrowed(),
                time: report.time().unwrap_or_default(),
                id: Fingerprint::of_report(report),
            },
            entries: entries.into(),
            loads: loads.map(Arc::new).collect(),
            findings: findings.map(Arc::new).collect(),
            ignored,
            ignored_on_machine: report.verdict.ignored,
        }
    }
}

impl EntryDigest {
    fn new(
        server: &ServerRow,
        entry: &EntryRow,
        breach: Option<EntryBreach>,
        query: Option<&Query>,
    ) -> Self {
        let tools = Conditions::of(server, entry).zip(server.listing(entry));
        Self {
            identity: server.id(),
            name: entry.name.clone(),
            harness: entry.harness.clone(),
            version: server.version(entry).cloned(),
            loaded: entry.enabled,
            state: entry.state,
            listed: entry.status == Status::Listed,
            grade: entry.grade,
            breach,
            tools: tools.map(|(conditions, listing)| ComparableTools {
                conditions,
                list: Tools::of(listing),
            }),
            query_match: query.and_then(|query| query.find(server, entry)),
        }
    }
}

impl Load {
    /// `None` for a harness that loads nothing, which is most likely not in use.
    fn new(id: &Safe, harness: &HarnessRow) -> Option<Self> {
        (harness.servers != Some(0)).then(|| Self {
            harness: id.clone(),
            tokens: harness.tokens,
            basis: harness.tokens.map(|_| harness.token_basis),
            partial: harness.is_partial(),
        })
    }
}

/// As in `server-not-allowed`, an entry counts unless it is switched off or runs nothing of its own.
fn breach(server: &ServerRow, entry: &EntryRow, policy: &Policy) -> Option<EntryBreach> {
    let live =
        matches!(entry.state, State::Loaded | State::Pending | State::Invalid | State::Unknown);
    if !live || policy.servers.is_empty() || entry.transport.is_none() && server.identity.is_none()
    {
        return None;
    }
    let candidate = |software: Software| {
        let reported = server.version(entry).filter(|_| software.role == Role::Server);
        let version = software.version.as_ref().or(reported).map(Safe::to_string);
        Candidate { role: software.role, id: software.identity.to_string(), version }
    };
    let runs: Vec<Candidate> = server.runs(entry).into_iter().map(candidate).collect();
    let (breach, at_fault) = policy.servers.breach(&runs)?;
    let mask = Mask::default();
    Some(EntryBreach {
        identity: at_fault.map_or_else(|| server.id(), |candidate| mask.line(&candidate.id)),
        version: at_fault.and_then(|candidate| Some(mask.line(candidate.version.as_ref()?))),
        breach,
    })
}

/// Only the fields that the policy's ignores and severities look at are filled in.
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
        also_in: Vec::new(),
        pointer: None,
        audience: None,
    }
}

/// Adds the breaches to a report's own findings, without repeating any that the report has.
fn with_breaches<'f>(
    own: &'f [Finding],
    breaches: &'f [Finding],
) -> impl Iterator<Item = &'f Finding> {
    let key = |finding: &'f Finding| (&finding.rule, &finding.harness, &finding.server);
    let known: HashSet<_> = breaches.iter().map(key).collect();
    own.iter().filter(move |finding| !known.contains(&key(finding))).chain(breaches)
}
