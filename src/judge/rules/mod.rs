//! The rule registry. A rule is one file, with its explanation in `RULE` beside a pure `check`,
//! and one name in its group's list.

pub mod compatibility;
pub mod config;
mod finding;
pub mod loadout;
pub mod policy;
mod run;
pub mod safety;
pub mod server;
pub mod tool;

pub use finding::{Basis, Finding, Severity};
pub use run::{check_audit, check_configs, check_files, run_by_audit, run_by_check};

/// Each text is one or more whole sentences, except the example.
pub struct Rule {
    pub id: &'static str,
    /// The usual one. Where a finding's differs, `what` says when.
    pub severity: Severity,
    pub what: &'static str,
    pub why: &'static str,
    /// Something that trips the rule, shown as code.
    pub example: &'static str,
    pub fix: &'static str,
}

impl Rule {
    /// The first sentence of `what`.
    pub fn summary(&self) -> &'static str {
        self.what.find(". ").map_or(self.what, |end| &self.what[..=end])
    }
}

pub struct Group {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
    /// Its rules run in full only once servers are listed.
    pub needs_tools: bool,
    /// Only a server's author can mend what its rules find.
    pub for_authors: bool,
}

pub const GROUPS: &[Group] = &[
    Group { title: "Config", rules: config::RULES, needs_tools: false, for_authors: false },
    Group { title: "Policy", rules: policy::RULES, needs_tools: false, for_authors: false },
    Group { title: "Loadout", rules: loadout::RULES, needs_tools: true, for_authors: false },
    Group { title: "Tool", rules: tool::RULES, needs_tools: true, for_authors: true },
    Group { title: "Server", rules: server::RULES, needs_tools: true, for_authors: true },
    Group { title: "Safety", rules: safety::RULES, needs_tools: true, for_authors: false },
    Group {
        title: "Compatibility",
        rules: compatibility::RULES,
        needs_tools: true,
        for_authors: true,
    },
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules).copied()
}

pub fn by_id(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

pub fn group_of(id: &str) -> Option<&'static Group> {
    GROUPS.iter().find(|group| group.rules.iter().any(|rule| rule.id == id))
}

/// Declares a group's `RULES`, and a `check` that runs them over a subject. Those after `;` need
/// more than the subject, so the group runs them itself.
macro_rules! group {
    ($subject:ty: $($rule:ident),+ $(,)? $(; $($other:ident),+ $(,)?)?) => {
        pub const RULES: &[&$crate::judge::rules::Rule] = &[$(&$rule::RULE,)+ $($(&$other::RULE,)+)?];

        pub fn check(subject: &$subject) -> Vec<$crate::judge::rules::Finding> {
            let mut findings = Vec::new();
            $(findings.extend($rule::check(subject));)+
            findings
        }
    };
}
pub(crate) use group;
