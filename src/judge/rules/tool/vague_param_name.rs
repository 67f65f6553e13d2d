use super::subject::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::schema::Parameter;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "vague-param-name",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A parameter has a name such as `data`, `input`, `args` or `payload`, and neither its \
        schema nor a description tells more.",
    why: "Nothing tells a model what to put there.",
    example: r#"{"properties": {"data": {"type": "string"}}}"#,
    fix: "Name the parameter for what it holds, and describe it.",
};

static VAGUE: WordList = WordList::new(
    "data input arg args arguments payload param params parameters obj object item thing info",
);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |parameter: &Parameter| {
        let message = format!("Nothing tells what goes in `{}`", parameter.name);
        RULE.finding(message, "Name it for what it holds, and describe it")
            .pointer(subject.tool.pointer(parameter.node))
            .rests_on(&[Basis::Description, Basis::Schema, Basis::ParameterTexts])
    };
    subject.undescribed().filter(|parameter| is_vague(parameter, subject)).map(finding).collect()
}

pub(super) fn is_vague(parameter: &Parameter, subject: &Subject) -> bool {
    VAGUE.contains(&parameter.name.to_lowercase())
        && !parameter.shows_its_values()
        && !parameter.has_type("array")
        && subject.sentence_on(parameter).is_none()
}
