//! The rule registry. A rule is one file, with its explanation in `RULE` beside a pure `check`,
//! and one name in its group's list.

pub mod compatibility;
pub mod config;
pub mod loadout;
pub mod policy;
pub mod safety;
pub mod server;
pub mod tool;
mod wording;

use super::rule::{Rule, Severity};

pub struct Group {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
    /// Only a server's author can mend what its rules find.
    pub for_authors: bool,
}

pub const GROUPS: &[Group] = &[
    Group { title: "Config", rules: config::RULES, for_authors: false },
    Group { title: "Policy", rules: policy::RULES, for_authors: false },
    Group { title: "Combination", rules: loadout::RULES, for_authors: false },
    Group { title: "Tool", rules: tool::RULES, for_authors: true },
    Group { title: "Server", rules: server::RULES, for_authors: true },
    Group { title: "Safety", rules: safety::RULES, for_authors: false },
    Group { title: "Compatibility", rules: compatibility::RULES, for_authors: true },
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

/// The authors' rules whose faults cost a server's user a tool, a request or their safety.
const COSTLY: [&str; 12] = [
    "schema-invalid",
    "invalid-keyword",
    "hint-contradiction",
    "duplicate-name",
    "stdout-noise",
    "cursor-loop",
    "root-combinator",
    "invalid-property-key",
    "tool-dropped",
    "tool-list-lost",
    "pages-ignored",
    "too-many-tools",
];

/// Whether a finding matters to someone who only uses the server.
pub fn concerns_user(id: &str, severity: Severity) -> bool {
    let is_authors = group_of(id).is_some_and(|group| group.for_authors);
    !is_authors || COSTLY.contains(&id) || id == "name-too-long" && severity == Severity::High
}
