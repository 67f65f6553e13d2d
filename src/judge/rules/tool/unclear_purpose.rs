use super::subject::Subject;
use crate::judge::definition::effect::is_verb;
use crate::judge::definition::words::specific_words;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unclear-purpose",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "Neither a tool's name nor its description says what it acts on. It also applies when \
        most of a server's descriptions have no word in common with their tools' names and \
        parameters.",
    why: "A model cannot tell which requests the tool is for.",
    example: r#"{"name": "process", "description": "Processes the given input."}"#,
    fix: "Say what the tool acts on, and what comes back.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.purpose?;
    let has_object = |text: &str| {
        specific_words(text).enumerate().any(|(index, word)| index > 0 || !is_verb(&word))
    };
    let name = subject.tool.name_words.join(" ");
    let message = if !has_object(&name) && !has_object(subject.tool.description) {
        "Neither the name nor the description says what the tool acts on"
    } else if subject.has_unrelated_description {
        "The description has no word in common with the name or the parameters"
    } else {
        return None;
    };
    let finding = RULE.finding(message, "Say what the tool acts on, and what comes back");
    Some(finding.pointer("/description").rests_on(&[Basis::Description, Basis::Schema]))
}
