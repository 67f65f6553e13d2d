use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "unset-variable",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "An entry refers to an environment variable that is not set. Only `installed` reports \
        this.",
    why: "The server gets an empty value or the placeholder's own text, or does not start.",
    example: r#""env": {"API_KEY": "${NOTES_API_KEY}"}"#,
    fix: "Set the variable where the harness is started.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UnsetVariable, &RULE)
}
