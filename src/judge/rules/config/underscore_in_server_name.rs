use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "underscore-in-server-name",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "A server's name holds an underscore, in a harness that joins server and tool with one.",
    why: "The harness cannot tell where the server's name ends, so policy rules can miss its \
        tools or hit another's.",
    example: r#""team_notes": {"command": "notes-mcp"}"#,
    fix: "Use a hyphen.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UnderscoreInServerName, &RULE)
}
