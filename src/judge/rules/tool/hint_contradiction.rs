use super::subject::Subject;
use crate::judge::definition::effect::Writing;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "hint-contradiction",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A tool's stated job is to destroy, yet it is annotated as read-only or as not \
        destructive. The finding is medium for a tool that is annotated as read-only, and whose \
        stated job or one of whose modes is to write.",
    why: "Clients trust the hints, and may run the tool without asking.",
    example: r#"{"name": "delete_room", "annotations": {"readOnlyHint": true}}"#,
    fix: "Set `readOnlyHint` to false, and `destructiveHint` to true if it destroys.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    let denials = [("readOnlyHint", true), ("destructiveHint", false)];
    let (hint, value) =
        denials.into_iter().find(|(hint, value)| tool.hint(hint) == Some(*value))?;
    let (does, fix, severity) = match tool.plain_writing.as_ref()? {
        Writing::Destroys => {
            let fix = "Set `readOnlyHint` to false and `destructiveHint` to true";
            ("destroys data".to_owned(), fix, Severity::High)
        }
        _ if !value => return None,
        Writing::Always => ("writes".to_owned(), "Set `readOnlyHint` to false", Severity::Medium),
        Writing::InMode { parameter, choice } => {
            let fix = "Set `readOnlyHint` to false, or move that mode to a tool of its own";
            (format!("writes when `{parameter}` is `{choice}`"), fix, Severity::Medium)
        }
    };
    let message =
        format!("The tool {does} but has `{hint}: {value}`, so a client may run it unasked");
    let finding = RULE.finding(message, fix).severity(severity);
    Some(finding.pointer(format!("/annotations/{hint}")).rests_on(&[Basis::Description]))
}
