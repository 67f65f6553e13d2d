use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "unmatched-switch",
    severity: Severity::Medium,
    needs: Needs::Machine,
    what: "An off switch names no server. Only `installed` reports this.",
    why: "The server that it was meant for stays on.",
    example: r#""disabledMcpjsonServers": ["notse"]"#,
    fix: "Correct the name, or remove it.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UnmatchedSwitch, &RULE)
}
