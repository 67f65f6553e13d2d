use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "no-usage-guidance",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A description does not say when to use the tool. Naming another tool \
        of the server counts as guidance.",
    why: "Among dozens of tools, a model picks the one whose description matches the request.",
    example: r#"{"description": "Returns the free rooms of a hotel with their prices."}"#,
    fix: "Say which requests the tool is for, or which tool to use otherwise.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.purpose.filter(|purpose| !purpose.repeats_name && !purpose.tells_when)?;
    let fix = "Say which requests it is for, or which tool to use otherwise";
    let message = "The description does not say when to use the tool";
    Some(RULE.finding(message, fix).pointer("/description"))
}
