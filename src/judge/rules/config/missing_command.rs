use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "missing-command",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "The program, its interpreter, its script or the working folder of a server that loads \
        is missing or cannot run. Only `installed` reports this.",
    why: "The server fails at every start.",
    example: r#""command": "/opt/old/bin/notes-mcp""#,
    fix: "Follow the finding, which says where the program is if it is installed elsewhere.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::CannotStart, &RULE)
}
