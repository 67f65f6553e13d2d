use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "ignored-key",
    severity: Severity::High,
    needs: Needs::Files,
    what: "An entry has a key that this harness ignores, though it means something in another or \
        is a slip from one it knows. High if the server starts differently for it, else low.",
    why: "The author relies on a variable, header or off switch that has no effect.",
    example: r#"{"type": "local", "command": ["notes-mcp"], "env": {"MODE": "fast"}}"#,
    fix: "Use the harness's own key, which the finding names.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = subject.problems(Code::IgnoredLaunchKey, &RULE);
    let harmless = subject.problems(Code::IgnoredKey, &RULE);
    findings.extend(harmless.into_iter().map(|finding| finding.severity(Severity::Low)));
    findings
}
