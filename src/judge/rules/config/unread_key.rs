use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "unread-key",
    severity: Severity::High,
    needs: Needs::Files,
    what: "Servers stand under a key that the harness never reads, often another harness's.",
    why: "They look configured and never load.",
    example: r#"{"servers": {"notes": {"command": "notes-mcp"}}}"#,
    fix: "Move them under the harness's own key.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UnreadKey, &RULE)
}
