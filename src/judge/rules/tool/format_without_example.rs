use super::subject::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::schema::Parameter;
use crate::judge::definition::words::{is_english, name_words, words};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "format-without-example",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A string that holds a date or an id has no format, pattern, example or stated \
        origin. The finding is low for ids.",
    why: "A model writes a date in whichever form it likes, and makes up an id that it does \
        not know how to get.",
    example: r#"{"start_date": {"type": "string", "description": "The first day."}}"#,
    fix: "Add `format`, `pattern` or an example, or say which tool returns the value.",
};

const BASES: &[Basis] = &[Basis::Description, Basis::Schema, Basis::ParameterTexts];
const KEYWORDS: [&str; 6] = ["format", "pattern", "enum", "const", "examples", "example"];

static DATES: WordList = WordList::new("date datetime timestamp deadline birthday since until");
static EVENTS: WordList = WordList::new("start end created updated modified due expires scheduled");
static DATE_FORMATS: WordList = WordList::new("iso iso8601 rfc rfc3339 yyyy unix epoch");
static EXPLAINING: WordList = WordList::new(
    "example eg such like format formatted uuid guid url from returned obtained found see previous",
);

pub fn check(subject: &Subject) -> Option<Finding> {
    let unexplained = |is_kind: fn(&[String]) -> bool| -> Vec<_> {
        let is_unexplained = |parameter: &&Parameter| {
            parameter.has_type("string")
                && is_kind(&name_words(parameter.name))
                && !is_explained(parameter, subject)
        };
        subject.tool.parameters.iter().filter(is_unexplained).collect()
    };
    let dates =
        if names_date_format(subject.tool.description) { Vec::new() } else { unexplained(is_date) };
    if let Some(names) = subject.quoted_names(&dates) {
        let message = format!("Nothing says how to write the date in {names}");
        let finding = RULE.finding(message, "Add a `format` such as `date-time`, or an example");
        return Some(finding.pointer(subject.tool.pointer(dates[0].node)).rests_on(BASES));
    }
    let ids = unexplained(is_id);
    let message =
        format!("Nothing gives the form or the origin of {}", subject.quoted_names(&ids)?);
    let finding = RULE.finding(message, "Give an example, or name the tool that returns the id");
    Some(finding.severity(Severity::Low).pointer(subject.tool.pointer(ids[0].node)).rests_on(BASES))
}

fn is_date(name: &[String]) -> bool {
    match name {
        [.., event, last] if ["at", "time", "after", "before"].contains(&last.as_str()) => {
            EVENTS.contains(event)
        }
        [first, last] if first == "date" => last == "from" || last == "to",
        [.., last] => DATES.contains(last),
        [] => false,
    }
}

fn is_id(name: &[String]) -> bool {
    name.last().is_some_and(|last| last == "id")
}

fn names_date_format(text: &str) -> bool {
    words(text).any(|word| DATE_FORMATS.contains(&word))
}

fn is_explained(parameter: &Parameter, subject: &Subject) -> bool {
    let text = subject.description_of(parameter);
    let shows_value =
        text.contains(|c: char| c.is_ascii_digit() || c == '`' || c == '"') || text.contains("e.g");
    let mut defaults = parameter.forms.iter().filter_map(|form| form["default"].as_str());
    KEYWORDS.iter().any(|keyword| parameter.has_keyword(keyword))
        || defaults.any(|default| !default.is_empty())
        || shows_value
        || subject.has_example(parameter)
        || words(text).any(|word| EXPLAINING.contains(&word))
        || names_date_format(text)
        || subject.mentions_other_tool(text)
        || !is_english(text)
}
