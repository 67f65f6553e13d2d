use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "container-variable",
    severity: Severity::Medium,
    needs: Needs::Files,
    what: "An entry sets a variable for a `docker run` that does not pass it into the container.",
    why: "The engine's client gets the variable, and the server does not.",
    example: r#""args": ["run", "-i", "acme/notes:1.4"], "env": {"NOTES_MODE": "fast"}"#,
    fix: "Add `-e NAME` before the image.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::ContainerVariable, &RULE)
}
