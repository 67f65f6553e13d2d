use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "missing-description",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A tool has no description, or one of stock words alone, such as \"Returns the \
        result.\" Its grade is then F, and the other rules on descriptions stay quiet.",
    why: "A model has only the name to choose by.",
    example: r#"{"name": "sync", "inputSchema": {"type": "object"}}"#,
    fix: "Say what the tool does, what it returns and when to use it.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.says_nothing().then(|| {
        let message = match subject.tool.description {
            "" => "The tool has no description, so a model must guess from its name",
            _ => "The description would fit any tool, so a model must guess from the name",
        };
        RULE.finding(message, "Say what it does, what it returns and when to use it")
            .pointer("/description")
            .rests_on(&[Basis::Description])
    })
}
