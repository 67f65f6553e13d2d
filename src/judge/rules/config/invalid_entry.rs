use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "invalid-entry",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A server's entry lacks something that the harness needs, holds a value of the wrong \
        type, or has a URL or a flag for its command.",
    why: "The harness skips the entry or can never start it.",
    example: r#""notes": {"command": "notes-mcp", "args": ["--port", 8080]}"#,
    fix: "Correct the field that the finding names.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    [subject.problems(Code::InvalidEntry, &RULE), subject.diagnosed(Kind::InvalidEntry, &RULE)]
        .concat()
}
