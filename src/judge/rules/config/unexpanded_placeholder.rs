use harnesses::document::{Fix, Operation, Patch};
use harnesses::model::entry::Entry;
use harnesses::model::placeholder::{self, Form, Placeholder};
use harnesses::model::written::{Field, Setting};

use super::command_line::{Expanders, is_interpreter};
use super::subject::place;
use super::{Subject, variable_name};
use crate::base::redact::embedded::{self, Clue};
use crate::base::redact::looks;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unexpanded-placeholder",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A value holds a placeholder in a syntax that this harness does not expand, or a \
        `$(command)`. What a shell will expand in its script, or `mcp-remote` in its header \
        arguments, is left alone.",
    why: "The server gets the placeholder's text instead of the value, and fails far from the \
        cause.",
    example: r#""env": {"API_KEY": "${env:API_KEY}"}   (Cursor's syntax, in .mcp.json)"#,
    fix: "Use the harness's own syntax, which the finding gives.",
};

/// Names that some editor or plugin system fills with a folder.
const FOLDER_STARTS: [&str; 3] = ["workspace", "userHome", "extensionPath"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in subject.live_entries() {
        for (setting, later) in settings(entry) {
            let all = placeholder::find_all(setting.text());
            let rest_is_plain = !all.is_empty() && is_plain_around_placeholders(setting.text());
            let missed = all.iter().find(|found| {
                is_meant(entry, setting, found, rest_is_plain)
                    && !later.expand(found.form)
                    && !subject.harness.expands(entry, setting, found)
            });
            findings.extend(missed.map(|found| finding(subject, entry, setting, found)));
            if missed.is_none() && !later.runs_commands() && has_substitution(setting.text()) {
                findings.push(substitution(subject, entry, setting));
            }
        }
    }
    findings
}

/// The settings that reach the server, each with the programs that expand it on the way.
fn settings(entry: &Entry) -> impl Iterator<Item = (&Setting, Expanders)> {
    let words: Vec<&str> = entry.written.command_line().map(Setting::text).collect();
    let others = entry.written.settings.iter().filter(|setting| match setting.field {
        Field::Folder | Field::Env | Field::Url | Field::Header => true,
        // A sentence under an unknown key is a comment.
        Field::Other => !embedded::without_scheme(setting.text()).contains(' '),
        Field::Program | Field::Argument | Field::HeaderHelper => false,
    });
    let command = entry.written.command_line().zip(Expanders::of(&words));
    command.chain(others.map(|setting| (setting, Expanders::default())))
}

/// Whether the text holds `$(command)`, or is a command between backticks. A password may hold
/// these signs too, but not around a word that starts as a program's name does.
fn has_substitution(text: &str) -> bool {
    let in_backticks = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let in_parentheses = text.split_once("$(").and_then(|(_, rest)| Some(rest.split_once(')')?.0));
    in_backticks.or(in_parentheses).is_some_and(|command| {
        let program = command.split(' ').next().unwrap_or_default();
        program.len() >= 2 && program.chars().all(|c| c.is_ascii_lowercase() || "-_/.3".contains(c))
    })
}

fn substitution(subject: &Subject, entry: &Entry, setting: &Setting) -> Finding {
    let message = format!(
        "{} runs no command substitution, so the server gets the text of `$(…)` in {}",
        subject.harness.profile().name,
        place(setting)
    );
    let is_named = matches!(setting.field, Field::Env | Field::Header);
    let variable =
        if is_named { variable_name::suggest(&entry.name, &setting.name) } else { "NAME".into() };
    let advice = subject.harness.variable_advice(setting, &variable);
    let fix = format!("Export the command's output as `{variable}` in your shell, and {advice}");
    RULE.finding(message, fix).at(&setting.at).entry(entry)
}

fn is_plain_around_placeholders(text: &str) -> bool {
    let rest = placeholder::expand(text, |_| Some(String::new()));
    let has_password = embedded::in_text(&rest).iter().any(|found| found.clue == Clue::Password);
    looks::harmless(embedded::without_scheme(&rest)) && !has_password
}

fn is_meant(entry: &Entry, setting: &Setting, found: &Placeholder, rest_is_plain: bool) -> bool {
    match found.form {
        // Many servers expand a `~` in their own arguments, but no interpreter does in its script.
        Form::Tilde => {
            let mut words = entry.written.command_line();
            let is_script = words.next().is_some_and(|program| is_interpreter(program.text()))
                && words.next().is_some_and(|first| std::ptr::eq(first, setting));
            is_script || matches!(setting.field, Field::Program | Field::Folder)
        }
        // These turn up inside passwords by chance.
        Form::Bare | Form::Percent => {
            let is_whole = found.range.len() == setting.text().len();
            let is_named = found.name.contains('_') || found.name.chars().all(char::is_alphabetic);
            is_whole || rest_is_plain && is_named
        }
        _ => true,
    }
}

fn finding(subject: &Subject, entry: &Entry, setting: &Setting, found: &Placeholder) -> Finding {
    // Anything else may be a piece of a secret.
    let is_variable =
        found.name.chars().all(placeholder::is_name_character) && looks::like_words(found.name);
    let message = format!(
        "{} does not expand `{}` in {}, so the server does not get the value",
        subject.harness.profile().name,
        spelling(found.form, if is_variable { found.name } else { "…" }),
        place(setting)
    );
    let variable = match (found.form, setting.field) {
        (Form::DollarInput, _) => variable_name::suggest(&entry.name, found.name),
        _ if is_variable => found.name.to_owned(),
        (_, Field::Env | Field::Header) => variable_name::suggest(&entry.name, &setting.name),
        _ => "NAME".to_owned(),
    };
    let is_folder = FOLDER_STARTS.iter().any(|start| found.name.starts_with(start));
    let fix = if found.form == Form::Tilde || is_folder {
        "Write the path out, or relative to the project".into()
    } else {
        let advice = subject.harness.variable_advice(setting, &variable);
        let patch = respelling(setting, found, &advice).filter(|_| is_variable);
        Fix::with(format!("Instead, {advice}"), patch)
    };
    RULE.finding(message, fix).at(&setting.at).entry(entry)
}

/// The patch, if the advice is only to spell the same variable in another way.
fn respelling(setting: &Setting, found: &Placeholder, advice: &str) -> Option<Patch> {
    use Form::{Bare, BraceEnv, Braced, DollarEnv, Percent};
    let old = setting.text()[found.range.clone()].to_owned();
    // `$KEY` must not be replaced inside `$KEY_2`.
    let is_plain = matches!(found.form, Bare | Braced | DollarEnv | BraceEnv | Percent)
        && found.default.is_none()
        && (found.form != Bare || setting.text().matches(&old).count() == 1);
    let spellings = [Braced, DollarEnv, BraceEnv].map(|form| spelling(form, found.name));
    let new = spellings.into_iter().find(|new| is_plain && advice == format!("write `{new}`"))?;
    Some(Patch::at(&setting.at, Operation::Replace { old, new }))
}

fn spelling(form: Form, name: &str) -> String {
    match form {
        Form::Tilde => "~".to_owned(),
        Form::Bare => format!("${name}"),
        Form::Percent => format!("%{name}%"),
        Form::Braced => format!("${{{name}}}"),
        Form::DollarEnv => format!("${{env:{name}}}"),
        Form::DollarInput => "${input:…}".to_owned(),
        Form::DollarFile => "${file:…}".to_owned(),
        Form::BraceEnv => format!("{{env:{name}}}"),
        Form::BraceFile => "{file:…}".to_owned(),
    }
}
