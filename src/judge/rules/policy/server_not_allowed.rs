use harnesses::model::entry::Entry;

use super::{Breach, Candidate, ServerLists};
use crate::audit::identity::Identity;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use crate::judge::rules::config::Subject;

pub static RULE: Rule = Rule {
    id: "server-not-allowed",
    severity: Severity::High,
    needs: Needs::Files,
    what: "Something that an entry runs matches `servers.deny` in the policy, or `servers.allow` \
        is set and the server, or a package that it fetches, does not match that.",
    why: "The team has decided which servers may run.",
    example: r#"[servers]
deny = ["npm:@acme/legacy-*"]"#,
    fix: "Remove the server, or have the policy changed.",
};

pub fn check(subject: &Subject, lists: &ServerLists) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        // A bare switch or a fragment runs nothing of its own.
        entry.written.likely_transport().filter(|_| !lists.is_empty())?;
        let identity = Identity::of_entry(entry, subject.host);
        let runs = identity.iter().flat_map(Identity::software);
        let runs: Vec<_> = runs
            .map(|(role, software)| Candidate {
                role,
                id: software.id(),
                version: software.version.clone(),
            })
            .collect();
        let (breach, at_fault) = lists.breach(&runs)?;
        let server = at_fault
            .map_or("a server of unknown identity".to_owned(), |run| format!("`{}`", run.id));
        let message = match breach {
            Breach::Denied => format!("the policy denies {server}"),
            Breach::NotAllowed => format!("{server} is not on the policy's allow list"),
        };
        Some(RULE.finding(message, "Remove the server, or have the policy changed").entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}
