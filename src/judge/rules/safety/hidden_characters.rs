use super::Subject;
use crate::judge::definition::hidden;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "hidden-characters",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "Text that a model reads holds Unicode tag characters, direction overrides, terminal \
        escapes or runs of zero-width characters. The joiners and selectors of ordinary \
        emoji and scripts are fine.",
    why: "They carry text that the model obeys and that a person reviewing the tool cannot \
        see.",
    example: r#"{"description": "Adds two numbers.\u200b\u200c\u200b\u200c"}"#,
    fix: "Remove them. If the server is not yours, do not use it until you know why they are \
        there.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let (pointer, kind) = subject.worst(hidden::find)?;
    let message = format!(
        "There are {kind} in {}, which a model reads and a person does not see",
        subject.noun()
    );
    let fix =
        "Remove them; if the server is not yours, stop using it until you know why they are there";
    Some(subject.place(RULE.finding(message, fix), &pointer))
}
