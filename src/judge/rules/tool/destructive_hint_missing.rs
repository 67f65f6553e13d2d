use super::{Subject, hint_contradiction};
use crate::judge::definition::effect::{Effect, Writing};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "destructive-hint-missing",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "An MCP tool destroys data, and has no `destructiveHint`. The finding is info when \
        that is only one of its jobs.",
    why: "Clients that warn before a destructive call go by the hint.",
    example: r#"{"name": "delete_room", "annotations": {}}"#,
    fix: "Set `annotations.destructiveHint` to true.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    let is_plain = matches!(tool.plain_writing, Some(Writing::Destroys));
    let is_unmarked = tool.effect == Effect::Destructive && tool.hint("destructiveHint").is_none();
    (subject.is_mcp && is_unmarked && hint_contradiction::check(subject).is_none()).then(|| {
        let message =
            "The tool seems to destroy data but does not say so, and a client may not warn";
        RULE.finding(message, "Set `annotations.destructiveHint` to true")
            .severity(if is_plain { Severity::Low } else { Severity::Info })
            .pointer("/annotations")
            .rests_on(&[Basis::Description, Basis::Annotations])
    })
}
