use harnesses::model::entry::Entry;
use harnesses::model::placeholder;
use harnesses::model::written::{Field, Setting};

use super::subject::{Subject, place};
use crate::base::redact::embedded::{self, Clue};
use crate::base::redact::{arguments, looks};
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "stand-in-value",
    severity: Severity::High,
    needs: Needs::Files,
    what: "An entry still has an example's stand-in where a path or a credential belongs. High \
        for a path; low for a credential, which each user may be meant to fill in.",
    why: "The server cannot start, or cannot log in, for anyone.",
    example: r#""args": ["/path/to/server.js"]"#,
    fix: "Write the real path, or take the value from a variable.",
};

/// What examples write for a folder that each reader has to fill in.
const STAND_IN_FOLDERS: [&str; 9] = [
    "/path/to/",
    "/path-to-",
    "/path_to_",
    "/absolute/path/",
    "/your/path/",
    "/your-path/",
    "/users/username/",
    "/your-username/",
    "/your_username/",
];

const FILL_IN_WORDS: [&str; 7] =
    ["your", "here", "replace", "insert", "paste", "placeholder", "todo"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let of_entry = |entry: &Entry| {
        let finding = path(entry).or_else(|| credential(subject, entry))?;
        Some(finding.entry(entry))
    };
    subject.live_entries().filter_map(of_entry).collect()
}

fn path(entry: &Entry) -> Option<Finding> {
    let holds_path =
        |setting: &&Setting| !matches!(setting.field, Field::Url | Field::Header | Field::Other);
    let setting = entry
        .written
        .settings
        .iter()
        .filter(holds_path)
        .find(|setting| has_stand_in_path(setting.text()))?;
    let message = format!(
        "{} holds an example's stand-in for a path, which exists on no machine",
        place(setting)
    );
    Some(
        RULE.finding(message, "Write the real path, relative to the project if it can be")
            .at(&setting.at),
    )
}

fn has_stand_in_path(text: &str) -> bool {
    let text =
        placeholder::expand(text, |_| Some("x".to_owned())).replace('\\', "/").to_lowercase();
    text.split(['=', ' ', ',', '"']).filter(|word| !word.contains("://")).any(|word| {
        let path = format!("/{}/", word.trim_matches(['<', '>', '[', ']']));
        let is_marked = |part: &str| part.starts_with('<') && part.ends_with('>') && part.len() > 2;
        STAND_IN_FOLDERS.iter().any(|folder| path.contains(folder))
            || word.contains('/') && word.split('/').any(is_marked) && looks::path(word)
    })
}

fn credential(subject: &Subject, entry: &Entry) -> Option<Finding> {
    let command = entry.written.command_line().zip(arguments::hidden_parts(&entry.written.words()));
    let in_arguments = command.filter_map(|(setting, hidden)| {
        let mut named =
            hidden.into_iter().filter(|part| matches!(part.clue, Clue::Named(_) | Clue::Password));
        named
            .any(|part| setting.text().get(part.range).is_some_and(waits_to_be_filled_in))
            .then_some(setting)
    });
    let under_name = entry.written.settings.iter().filter(|setting| {
        matches!(setting.field, Field::Env | Field::Header)
            && looks::secret_name(&setting.name)
            && waits_to_be_filled_in(embedded::without_scheme(setting.text()))
    });
    let setting = under_name.chain(in_arguments).next()?;
    let label = if setting.field == Field::Argument { "token" } else { &setting.name };
    let advice = subject
        .harness
        .variable_advice(setting, &super::variable_name::suggest(&entry.name, label));
    let message =
        format!("{} holds a stand-in, so the server gets no real credential", place(setting));
    Some(
        RULE.finding(message, format!("Instead, {advice}")).severity(Severity::Low).at(&setting.at),
    )
}

/// A default such as `postgres` is a stand-in too, but one that may work.
fn waits_to_be_filled_in(value: &str) -> bool {
    let lower = value.to_lowercase();
    looks::stand_in(value)
        && placeholder::find_all(value).is_empty()
        && (value.starts_with(['<', '['])
            || ["xxxxx", "****", "...", "…"].iter().any(|filler| lower.contains(filler))
            || looks::words(value).iter().any(|word| FILL_IN_WORDS.contains(&word.as_str())))
}
