//! Finds the findings that were added or resolved, among those that both runs could have made.

use std::collections::HashSet;
use std::hash::Hash;

use super::releases::{may_be_from_upgrade, needs_tools};
use super::report::{Change, Kind};
use super::servers::Comparison;
use super::snapshot::Snapshot;
use super::unmatched::unmatched;
use crate::base::redact::Safe;
use crate::judge::policy::Finding;
use crate::judge::rules;

struct Located<'s> {
    finding: &'s Finding,
    /// The file, relative to its own report's folders. It is `None` for a finding on a server,
    /// which stays the same finding wherever the server is configured.
    path: Option<Safe>,
}

/// Returns the changes, and how many were left out because upgrading toolscore may explain them.
pub fn compare(old: &Snapshot, new: &Snapshot, servers: &Comparison) -> (Vec<Change>, usize) {
    let one_sided: HashSet<&Safe> = servers.one_sided.iter().map(|key| &key.name).collect();
    let comparable = |finding: &Finding| {
        let (rule, server) = (finding.rule.as_str(), finding.server.as_ref());
        let spans_servers = rules::loadout::RULES.iter().any(|known| known.id == rule);
        let is_one_sided = match server {
            Some(server) if servers.incomparable.contains(server) => true,
            Some(server) if !spans_servers => needs_tools(rule) && one_sided.contains(server),
            _ => needs_tools(rule) && !one_sided.is_empty(),
        };
        !is_one_sided && [old, new].iter().all(|side| side.covers(finding.harness.as_ref(), server))
    };
    let [before, after] = [old, new].map(|side| {
        let findings = side.findings.iter().filter(|finding| comparable(finding));
        findings.map(|finding| Located::new(finding, side)).collect::<Vec<_>>()
    });
    // A message can hold a count or a line number that varies, so it is only used to choose among
    // findings that are otherwise the same.
    let (before, after) =
        unmatched(before, after, |located| (located.identity(), &located.finding.message));
    let (resolved, added) = unmatched(before, after, Located::identity);
    let count = resolved.len() + added.len();
    let changed: HashSet<_> = servers.changes.iter().map(|change| &change.server).collect();
    let mut changes = Vec::new();
    for (kind, side) in [(Kind::FindingAdded, added), (Kind::FindingResolved, resolved)] {
        for Located { finding, .. } in side {
            if changed.contains(&finding.server) || !may_be_from_upgrade(finding, [old, new]) {
                changes.push(change(kind, finding));
            }
        }
    }
    let from_upgrade = count - changes.len();
    (changes, from_upgrade)
}

impl<'s> Located<'s> {
    fn new(finding: &'s Finding, side: &Snapshot) -> Self {
        let path = finding.path.as_ref().filter(|_| finding.server.is_none());
        Self { finding, path: path.map(|path| side.folders.short(path)) }
    }

    /// What makes two findings the same. The line and column are not part of it. The message is
    /// only for a finding that tools can share, since the first of them is arbitrary.
    fn identity(&self) -> impl Hash + Eq + use<'s> {
        let Finding { rule, severity, harness, server, tool, message, .. } = self.finding;
        let subject = if self.finding.can_be_shared() { Some(message) } else { tool.as_ref() };
        (rule, severity, harness, server, subject, self.path.clone())
    }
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
