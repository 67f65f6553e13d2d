use super::subject::Subject;
use crate::base::word_list::WordList;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "vague-param-name",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A parameter has no description and a name such as `id`, `data`, `value`, `input`, \
        `args` or `payload`.",
    why: "Nothing tells a model what to put there.",
    example: r#"{"properties": {"data": {"type": "string"}}}"#,
    fix: "Name the parameter for what it holds, and describe it.",
};

static VAGUE: WordList = WordList::new(
    "id data value val input arg args arguments payload param params parameters obj object item \
     thing info options opts",
);

pub fn check(subject: &Subject) -> Option<Finding> {
    let vague: Vec<_> =
        subject.undescribed().filter(|parameter| is_vague(parameter.name)).collect();
    let message = format!(
        "Neither a name nor a description tells what goes in {}",
        subject.quoted_names(&vague)?
    );
    let finding = RULE.finding(message, "Name each for what it holds, and describe it");
    Some(finding.pointer(subject.tool.pointer(vague[0].node)).rests_on(&[Basis::Description]))
}

pub(super) fn is_vague(name: &str) -> bool {
    VAGUE.contains(&name.to_lowercase())
}
