use super::subject::Subject;
use super::vague_param_name::is_vague;
use crate::base::word_list::WordList;
use crate::judge::definition::schema::Parameter;
use crate::judge::definition::words::{name_words, words};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "param-no-description",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "No text explains a parameter that takes one of a few words, a number with a unit, a \
        filter, or an object of any keys. For other parameters without a description the \
        finding is info. A `name: text` line in the tool's description counts as one.",
    why: "A model guesses the words, the unit or the keys, and the call fails or does something \
        else.",
    example: r#"{"status": {"type": "string"}, "timeout": {"type": "number"}}"#,
    fix: "Add an `enum` or `properties`, or a description with the values or the unit.",
};

const BASES: &[Basis] = &[Basis::Description, Basis::Schema, Basis::ParameterTexts];

static CHOICES: WordList = WordList::new(
    "type kind mode status state format sort order direction level priority action operation \
     strategy visibility severity granularity period interval",
);
static EXPRESSIONS: WordList = WordList::new("filter filters where");
static QUANTITIES: WordList =
    WordList::new("timeout duration interval delay ttl expiry expiration wait radius distance");
static UNITS: WordList = WordList::new(
    "ms millisecond milliseconds second seconds minute minutes hour hours day days meters metres \
     km kilometers miles pixels",
);
/// Objects whose keys are the caller's to choose.
static MAPS: WordList = WordList::new(
    "headers env environment metadata labels tags variables cookies annotations options",
);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |parameter: &Parameter| {
        let name = parameter.name;
        let finding = match open_question(parameter, subject) {
            Some((what, fix)) => {
                RULE.finding(format!("Nothing tells {what} `{name}` takes"), fix).rests_on(BASES)
            }
            None if subject.description_of(parameter).is_empty() => RULE
                .finding(format!("`{name}` has no description"), "Add one if the name leaves doubt")
                .severity(Severity::Info)
                .rests_on(&[Basis::Description]),
            None => return None,
        };
        Some(finding.pointer(subject.tool.pointer(parameter.node)))
    };
    subject.undescribed().filter(|it| !is_vague(it, subject)).filter_map(finding).collect()
}

/// What a model would have to guess, and how to tell it.
fn open_question(parameter: &Parameter, subject: &Subject) -> Option<(&'static str, &'static str)> {
    let last = name_words(parameter.name).pop()?;
    let is_number = parameter.has_type("number") || parameter.has_type("integer");
    let lists_values = |sentence: &str| {
        sentence.contains(['(', ':', '"', '\'', '`']) || words(sentence).any(|word| word == "or")
    };
    let is_listed = || subject.sentence_on(parameter).is_some_and(lists_values);
    if parameter.shows_its_values() || subject.has_example(parameter) {
        None
    } else if is_number && QUANTITIES.contains(&last) {
        let has_unit = words(subject.own_text).any(|word| UNITS.contains(&word));
        (!has_unit).then_some(("which unit", "Give the unit in its name or description"))
    } else if parameter.has_type("string") && CHOICES.contains(&last) {
        (!is_listed()).then_some(("which values", "List the values in an `enum`"))
    } else if parameter.has_type("string") && EXPRESSIONS.contains(&last) {
        (!is_listed()).then_some(("which syntax", "Describe the syntax, with an example"))
    } else if parameter.has_type("object") && !MAPS.contains(&last) && parameter.depth == 1 {
        let fix = "Give it `properties`, or a description with an example";
        subject.sentence_on(parameter).is_none().then_some(("which keys", fix))
    } else {
        None
    }
}
