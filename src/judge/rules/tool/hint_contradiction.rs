use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "hint-contradiction",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A tool's stated job is to destroy, yet it is annotated as read-only or as not \
        destructive.",
    why: "Clients trust the hints, and may run the tool without asking.",
    example: r#"{"name": "delete_room", "annotations": {"readOnlyHint": true}}"#,
    fix: "Set `readOnlyHint` to false and `destructiveHint` to true.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    let denials = [("readOnlyHint", true), ("destructiveHint", false)];
    let (hint, value) =
        denials.into_iter().find(|(hint, value)| tool.hint(hint) == Some(*value))?;
    tool.plainly_destructive.then(|| {
        let message = format!(
            "The tool destroys data but has `{hint}: {value}`, so a client may run it unasked"
        );
        RULE.finding(message, "Set `readOnlyHint` to false and `destructiveHint` to true")
            .pointer(format!("/annotations/{hint}"))
            .rests_on(&[Basis::Description])
    })
}
