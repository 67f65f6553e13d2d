use harnesses::entry::Entry;

use super::{Breach, ServerLists};
use crate::identity::Identity;
use crate::rules::config::Subject;
use crate::rules::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "server-not-allowed",
    severity: Severity::High,
    what: "A server matches `servers.deny` in the policy, or `servers.allow` is set and it does \
        not match that.",
    why: "The team has decided which servers may run.",
    example: r#"[servers]
deny = ["npm:@acme/legacy-*"]"#,
    fix: "Remove the server, or have the policy changed.",
};

pub fn check(subject: &Subject, lists: &ServerLists) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        let identity = Identity::of_entry(entry);
        // A bare switch or a fragment runs nothing of its own.
        entry.written.likely_transport()?;
        let id = identity.as_ref().map(Identity::id);
        let breach =
            lists.breach(id.as_deref(), identity.as_ref().and_then(|it| it.version.as_deref()))?;
        let server = id.map_or("a server of unknown identity".to_owned(), |id| format!("`{id}`"));
        let message = match breach {
            Breach::Denied => format!("the policy denies {server}"),
            Breach::NotAllowed => format!("{server} is not on the policy's allow list"),
        };
        Some(RULE.finding(message, "Remove the server, or have the policy changed").entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}
