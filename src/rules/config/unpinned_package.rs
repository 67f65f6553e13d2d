use super::Subject;
use crate::identity::Source;
use crate::prose::is_safe_to_paste;
use crate::rules::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unpinned-package",
    severity: Severity::Low,
    what: "A package or image is fetched without an exact version.",
    why: "Each machine may run another release, and a new one runs without anybody's review.",
    example: r#""command": "npx", "args": ["-y", "notes-mcp@latest"]"#,
    fix: "Name an exact version.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    // A version that a placeholder decides is pinned elsewhere.
    let floating = subject.packages().filter(|(_, package, _)| {
        !package.is_pinned()
            && !package.version.as_ref().unwrap_or(&package.name).contains(['$', '{'])
    });
    let findings = floating.map(|(entry, package, at)| {
        let name = &package.name;
        let fix = match package.source {
            // A name that a shell would act on gets no command to paste.
            _ if !is_safe_to_paste(name) => "Name an exact version".to_owned(),
            Source::Pypi => {
                format!("Write `{name}==VERSION`, with one from `pip index versions {name}`")
            }
            Source::Image => format!("Write `{name}:VERSION`"),
            _ => format!("Write `{name}@VERSION`, as `npm view {name} version` gives it"),
        };
        let message = format!("`{name}` has no exact version, so any new release runs unreviewed");
        RULE.finding(message, fix).at(at).entry(entry)
    });
    findings.collect()
}
