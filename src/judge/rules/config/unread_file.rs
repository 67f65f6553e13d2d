use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "unread-file",
    severity: Severity::High,
    needs: Needs::Files,
    what: "Servers stand in a file from which the harness takes none.",
    why: "They look configured and never load.",
    example: ".claude/.mcp.json",
    fix: "Move them to the file that the finding names.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UnreadFile, &RULE)
}
