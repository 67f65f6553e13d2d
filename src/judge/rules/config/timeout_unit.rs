use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "timeout-unit",
    severity: Severity::Medium,
    needs: Needs::Files,
    what: "A limit on a server's start that counts in milliseconds is 600 or less.",
    why: "It was meant in seconds, and the harness gives up before the server can answer.",
    example: r#""timeout": 60   (in .gemini/settings.json)"#,
    fix: "Multiply it by 1000.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::TimeoutUnit, &RULE)
}
