use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "invalid-server-name",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "A server's name holds characters that the harness rewrites, or is one that it does not \
        start.",
    why: "Permission rules written with the original name match nothing, and two names can \
        become one.",
    example: r#""my notes": {"command": "notes-mcp"}"#,
    fix: "Use letters, digits and hyphens.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::InvalidServerName, &RULE)
}
