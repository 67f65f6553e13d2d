use indexmap::IndexMap;

use super::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "duplicate-name",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "Two tools of a server have the same name.",
    why: "A call goes by name, so one of them can never be reached.",
    example: r#"[{"name": "search"}, {"name": "search"}]"#,
    fix: "Rename or remove one.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    for name in subject.names() {
        *counts.entry(name).or_default() += 1;
    }
    let finding = |(name, count)| {
        let message = format!("{count} tools have this name, and only one of them can be called");
        RULE.finding(message, "Rename or remove the others").tool(name).rests_on(&[Basis::OneList])
    };
    counts.into_iter().filter(|(_, count)| *count > 1).map(finding).collect()
}
