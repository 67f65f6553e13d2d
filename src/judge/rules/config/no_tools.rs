use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "no-tools",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A server starts and lists no tools, or declares neither tools nor resources.",
    why: "The harness shows it as connected, and the model gets nothing from it.",
    example: r#""capabilities": {}"#,
    fix: "Check the server's arguments and variables, or have its author declare \
        `capabilities.tools`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::NoTools, &RULE)
}
