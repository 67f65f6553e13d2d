use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "duplicate-key",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A key is given twice in one JSON object, and the earlier one holds a server.",
    why: "The last one wins in silence, so the earlier server never loads.",
    example: r#"{"notes": {"command": "notes-mcp"}, "notes": {"command": "wiki-mcp"}}"#,
    fix: "Merge the two, or rename one.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::RepeatedKey, &RULE)
}
