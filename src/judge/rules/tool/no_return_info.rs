use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "no-return-info",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A description does not say what the tool returns. A described output \
        schema tells that too, and so does a first verb such as \"get\" on a tool that does \
        not write.",
    why: "A model plans its next call on what this one gives back.",
    example: r#"{"description": "Books a room. Use it once the user has chosen one."}"#,
    fix: "Add a sentence that starts with \"Returns\".",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.purpose.filter(|purpose| !purpose.repeats_name && !purpose.tells_result)?;
    let fix = "Add a sentence on the result, or a described `outputSchema`";
    let finding = RULE.finding("The description does not say what the tool returns", fix);
    Some(finding.pointer("/description").rests_on(&[Basis::OutputSchema]))
}
