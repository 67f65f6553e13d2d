use super::subject::Subject;
use super::vague_param_name::is_vague;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "param-no-description",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "Parameters, at any depth, have no description. The finding is low when they are \
        under half of all. A `name: text` line in the tool's description counts as one, \
        and so does an example in the description of the enclosing parameter.",
    why: "A model fills in an undescribed parameter by guessing its meaning, unit and form.",
    example: r#"{"properties": {"ticker": {"type": "string"}}}"#,
    fix: "Describe each parameter in the schema.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let bare: Vec<_> =
        subject.undescribed().filter(|parameter| !is_vague(parameter.name)).collect();
    let message =
        format!("No description tells a model how to fill in {}", subject.quoted_names(&bare)?);
    let is_widespread = bare.len() * 2 >= subject.tool.parameters.len();
    let severity = if is_widespread { Severity::Medium } else { Severity::Low };
    let fix = "Give each parameter a `description` with its meaning and form";
    let finding = RULE.finding(message, fix).severity(severity);
    Some(finding.pointer(subject.tool.pointer(bare[0].node)).rests_on(&[Basis::Description]))
}
