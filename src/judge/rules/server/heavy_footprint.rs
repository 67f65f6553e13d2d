use super::Subject;
use crate::base::prose::number;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "heavy-footprint",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "A server's tools and instructions take over 8,000 tokens. The finding is medium over \
        16,000, and info from 4,000.",
    why: "A harness that sends definitions in full spends that much of the context before the \
        user has typed a word.",
    example: "40 tools of 250 tokens each",
    fix: "Shorten the largest definitions, or let users choose sets of tools.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let total = subject.footprint.total;
    let severity = match total {
        ..=4000 => return None,
        4001..=8000 => Severity::Info,
        8001..=16_000 => Severity::Low,
        _ => Severity::Medium,
    };
    let message =
        format!("The tools and instructions take {} tokens of every user's context", number(total));
    let fix = "Shorten the largest definitions, or let users choose sets of tools";
    Some(RULE.finding(message, fix).severity(severity))
}
