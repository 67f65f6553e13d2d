use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "refuses-to-start",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A fault in a config file makes the harness exit at start-up.",
    why: "No server from any file loads, and nobody who opens the project can use the agent.",
    example: r#"{"mcpServers": {"notes": {"command": "notes-mcp"},}}"#,
    fix: "Correct the fault at the place given.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::RefusesToStart, &RULE)
}
