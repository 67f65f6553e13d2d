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
        origin. The finding is info for ids, and for dates that have a description.",
    why: "A model writes a date in whichever form it likes, and makes up an id that it does \
        not know how to get.",
    example: r#"{"start_date": {"type": "string", "description": "The first day."}}"#,
    fix: "Add `format`, `pattern` or an example, or say which tool returns the value.",
};

const BASES: &[Basis] = &[Basis::Description, Basis::Schema, Basis::ParameterTexts];

static DATES: WordList = WordList::new("date datetime timestamp deadline birthday");
static EVENTS: WordList = WordList::new("start end created updated modified due expires scheduled");
static DATE_FORMATS: WordList = WordList::new("iso iso8601 rfc rfc3339 yyyy unix epoch");
static ORIGINS: WordList = WordList::new("uuid guid url from returned obtained found see previous");

pub fn check<'a>(subject: &Subject<'a>) -> Vec<Finding> {
    let finding = |parameter: &Parameter<'a>| {
        let name = parameter.name;
        let finding = if is_date(&name_words(name)) {
            let message = format!("Nothing says how to write the date in `{name}`");
            // Most servers take ISO 8601, which is what a model tries first.
            let severity =
                if subject.is_described(parameter) { Severity::Info } else { RULE.severity };
            RULE.finding(message, "Add a `format` such as `date-time`, or an example")
                .severity(severity)
        } else {
            let message = format!("Nothing gives the form or the origin of `{name}`");
            RULE.finding(message, "Give an example, or name the tool that returns the id")
                .severity(Severity::Info)
        };
        finding.pointer(subject.tool.pointer(parameter.node)).rests_on(BASES)
    };
    let tool_names_format = names_date_format(subject.tool.description);
    let is_unexplained = |parameter: &Parameter| {
        let name = name_words(parameter.name);
        parameter.has_type("string")
            && (is_date(&name) && !tool_names_format
                || is_id(&name) && !has_origin(parameter, subject))
            && !has_example(parameter, subject)
    };
    subject.parameters_where(is_unexplained).map(finding).collect()
}

fn is_date(name: &[String]) -> bool {
    match name {
        [.., event, last] if ["at", "time", "after", "before"].contains(&last.as_str()) => {
            EVENTS.contains(event)
        }
        [first, last] if first == "date" => last == "from" || last == "to",
        [only] if only == "since" || only == "until" => true,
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

fn has_origin(parameter: &Parameter, subject: &Subject) -> bool {
    let text = subject.description_of(parameter);
    words(text).any(|word| ORIGINS.contains(&word)) || subject.mentions_other_tool(text)
}

fn has_example(parameter: &Parameter, subject: &Subject) -> bool {
    let text = subject.description_of(parameter);
    let mut defaults = parameter.forms.iter().filter_map(|form| form["default"].as_str());
    parameter.shows_its_values()
        || defaults.any(|default| !default.is_empty())
        || text.contains(|c: char| c.is_ascii_digit() || c == '`' || c == '"')
        || subject.has_example(parameter)
        || names_date_format(text)
        || !is_english(text)
}
