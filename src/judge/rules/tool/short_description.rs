use super::subject::Subject;
use crate::judge::definition::words::sentences;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "short-description",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A description has under three sentences. The finding is low for a tool without \
        parameters.",
    why: "What a tool does, what it returns and when to use it take about a sentence each, and \
        a model guesses at what is left out.",
    example: r#"{"description": "Lists the open invoices of a customer."}"#,
    fix: "Add what the tool returns, when to use it and what it cannot do.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    let length = match sentences(tool.description).take(3).count() {
        _ if tool.description.is_empty() => return None,
        0 | 1 => "one sentence",
        2 => "two sentences",
        _ => return None,
    };
    let finding = RULE.finding(
        format!("The description has only {length}, which leaves a model to guess the rest"),
        "Write three or more sentences: what it does, what it returns, and when to use it",
    );
    let severity = if tool.parameters.is_empty() { Severity::Low } else { Severity::Medium };
    Some(finding.severity(severity).pointer("/description"))
}
