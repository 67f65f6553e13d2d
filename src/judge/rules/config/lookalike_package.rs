use super::subject::Subject;
use crate::judge::names;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "lookalike-package",
    severity: Severity::Medium,
    needs: Needs::Files,
    what: "A configured package's name is one slip away from that of a well-known server.",
    why: "It is a typo that fails, or a package that somebody published to catch that typo.",
    example: r#""args": ["-y", "@playwrigth/mcp"]"#,
    fix: "Correct the name, or ignore the finding if this package is the one that you meant.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let findings = subject.packages().filter_map(|(entry, package, at)| {
        let known = names::mistaken_package(&package)?;
        let message = format!(
            "`{}` is one slip away from the well-known `{known}`, and may be an impostor",
            package.name
        );
        Some(
            RULE.finding(message, format!("Write `{known}` if you meant that")).at(at).entry(entry),
        )
    });
    findings.collect()
}
