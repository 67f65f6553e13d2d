use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unclear-purpose",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A description has under three content words beyond the tool's name and filler, or \
        says neither what the tool returns nor when to use it. It replaces `no-return-info` \
        and `no-usage-guidance`.",
    why: "A model cannot tell such a tool from its neighbours.",
    example: r#"{"name": "get_invoice", "description": "Gets the given invoice."}"#,
    fix: "Say what the name does not: what comes back, and which requests the tool is for.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let purpose = subject.purpose.filter(|purpose| purpose.is_unclear())?;
    let message = if purpose.repeats_name {
        "The description adds almost nothing to the name"
    } else {
        "The description says neither what the tool returns nor when to use it"
    };
    let finding = RULE.finding(message, "Say what comes back, and which requests the tool is for");
    Some(finding.pointer("/description").rests_on(&[Basis::OutputSchema]))
}
