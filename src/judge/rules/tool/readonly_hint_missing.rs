use super::subject::Subject;
use crate::judge::definition::effect::Effect;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "readonly-hint-missing",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "An MCP tool only reads, and has no `readOnlyHint`.",
    why: "Without the hint a client must assume that the tool writes, so it asks for approval \
        and does not run it in parallel.",
    example: r#"{"name": "list_rooms", "annotations": {}}"#,
    fix: "Set `annotations.readOnlyHint` to true.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    (subject.is_mcp && tool.effect == Effect::Read && tool.hint("readOnlyHint").is_none()).then(|| {
        let message = "The tool seems only to read but does not say so, and clients must assume that it writes";
        RULE.finding(message, "Set `annotations.readOnlyHint` to true if it changes nothing")
            .pointer("/annotations")
            .rests_on(&[Basis::Description, Basis::Schema, Basis::Annotations])
    })
}
