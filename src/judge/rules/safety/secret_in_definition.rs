use super::Subject;
use crate::base::redact::Exposed;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "secret-in-definition",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A definition or the server's instructions hold a credential of a well-known shape, \
        or a secret that the server was started with. The finding names its variable. Placeholders \
        are none, nor is a password that the text uses as an ordinary word.",
    why: "Definitions go to the model's provider with every request, and into logs.",
    example: r#"{"api_key": {"type": "string", "default": "<the key from the environment>"}}"#,
    fix: "Take the secret out, and rotate it.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let Exposed { pointer, what } = subject.leak?;
    let message = format!("The model's provider gets {what}, which stands in {}", subject.noun());
    Some(subject.place(RULE.finding(message, "Take it out, and rotate it"), pointer))
}
