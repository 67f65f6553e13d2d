//! The findings that came and went, among those that both runs could have made.

use std::collections::HashSet;

use super::releases::{may_be_from_upgrade, needs_tools};
use super::report::{Change, Kind};
use super::servers::Outcome;
use super::snapshot::Snapshot;
use super::unmatched::unmatched;
use crate::base::redact::Safe;
use crate::judge::policy::Finding;
use crate::judge::rules;

/// A finding, and its file as seen from its own report's folders.
type Placed<'s> = (&'s Finding, Option<Safe>);

/// The changes, and how many more may be owed to an upgrade of toolscore alone.
pub fn compare(old: &Snapshot, new: &Snapshot, outcome: &Outcome) -> (Vec<Change>, usize) {
    let uneven: HashSet<&Safe> = outcome.uneven.iter().map(|key| &key.name).collect();
    let comparable = |finding: &Finding| {
        let (rule, server) = (finding.rule.as_str(), finding.server.as_ref());
        let spans_servers = rules::loadout::RULES.iter().any(|it| it.id == rule);
        let saw_less = match server {
            Some(server) if outcome.obscured.contains(server) => true,
            Some(server) if !spans_servers => needs_tools(rule) && uneven.contains(server),
            _ => needs_tools(rule) && !uneven.is_empty(),
        };
        !saw_less && [old, new].iter().all(|side| side.covers(finding.harness.as_ref(), server))
    };
    let [before, after] = [old, new].map(|side| {
        let findings = side.findings.iter().filter(|finding| comparable(finding));
        findings.map(|finding| placed(finding, side)).collect::<Vec<_>>()
    });
    // A message can hold a count or a line number, so it only decides which of several went.
    let (before, after) = unmatched(before, after, |it| (identity(it), it.0.message.clone()));
    let (mut resolved, mut added) = unmatched(before, after, identity);
    let changed: HashSet<_> = outcome.changes.iter().map(|change| &change.server).collect();
    let count = resolved.len() + added.len();
    for side in [&mut resolved, &mut added] {
        side.retain(|(it, _)| changed.contains(&it.server) || !may_be_from_upgrade(it, [old, new]));
    }
    let from_upgrade = count - resolved.len() - added.len();
    let added = added.into_iter().map(|(finding, _)| change(Kind::FindingAdded, finding));
    let resolved = resolved.into_iter().map(|(it, _)| change(Kind::FindingResolved, it));
    (added.chain(resolved).collect(), from_upgrade)
}

/// A finding on a server stays the same wherever the server is configured.
fn placed<'s>(finding: &'s Finding, side: &Snapshot) -> Placed<'s> {
    let path = finding.path.as_ref().filter(|_| finding.server.is_none());
    (finding, path.map(|path| side.folders.short(path)))
}

/// Not the message, line or column.
fn identity((finding, path): &Placed) -> (Safe, crate::judge::rule::Severity, [Option<Safe>; 4]) {
    let subject = [&finding.harness, &finding.server, &finding.tool, path].map(Clone::clone);
    (finding.rule.clone(), finding.severity, subject)
}

fn change(kind: Kind, finding: &Finding) -> Change {
    Change {
        kind,
        harness: finding.harness.clone(),
        server: finding.server.clone(),
        tool: finding.tool.clone(),
        edits: Vec::new(),
        finding: Some(finding.clone()),
    }
}
