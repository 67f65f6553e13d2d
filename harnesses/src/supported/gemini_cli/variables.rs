//! Which placeholders Gemini CLI fills, and which of those find no value.

use super::places::MANIFEST;
use crate::document::Diagnostic;
use crate::model::entry::Entry;
use crate::model::launch::{Launch, Target};
use crate::model::placeholder::{self, Form, Placeholder, is_name, is_name_character};
use crate::model::written::{Field, Setting};

/// The placeholders that a manifest may use beside environment variables.
const MANIFEST_NAMES: [&str; 4] = ["extensionPath", "workspacePath", "/", "pathSeparator"];

/// Placeholders of other programs. No shell sets variables of these names.
const FOREIGN_NAMES: [&str; 7] = [
    "workspaceFolder",
    "workspaceFolderBasename",
    "workspaceRoot",
    "userHome",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
    "CLAUDE_PROJECT_DIR",
];

pub fn expands(entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
    match placeholder.form {
        Form::Braced if MANIFEST_NAMES.contains(&placeholder.name) => {
            setting.at.path.ends_with(MANIFEST)
        }
        Form::Bare | Form::Braced => {
            names_variable(placeholder)
                || placeholder.default.is_some() && !FOREIGN_NAMES.contains(&placeholder.name)
                || is_expanded_twice(setting) && has_operator(placeholder.name)
        }
        // `%NAME%` is expanded on Windows only, so the launched value tells whether it was.
        Form::Percent => launched_value(entry, setting)
            .is_some_and(|value| !value.contains(&format!("%{}%", placeholder.name))),
        _ => false,
    }
}

fn names_variable(placeholder: &Placeholder) -> bool {
    let name = placeholder.name;
    matches!(placeholder.form, Form::Bare | Form::Braced)
        && is_name(name)
        && !FOREIGN_NAMES.contains(&name)
        && !MANIFEST_NAMES.contains(&name)
}

fn is_expanded_twice(setting: &Setting) -> bool {
    matches!(setting.field, Field::Env | Field::Header)
}

/// Whether the expression has the form `NAME-default`, `NAME+text` or `NAME:+text`.
fn has_operator(expression: &str) -> bool {
    let rest = expression.trim_start_matches(is_name_character);
    rest.starts_with(['-', '+']) || rest.starts_with(":+")
}

fn launched_value<'e>(entry: &'e Entry, setting: &Setting) -> Option<&'e str> {
    let Some(Ok(Launch { target, .. })) = &entry.launch else { return None };
    match (target, setting.field) {
        (Target::Stdio(process), Field::Env) => process.env.get(&setting.name),
        (Target::Remote(remote), Field::Header) => {
            remote.header_pairs().find(|(name, _)| *name == setting.name).map(|(_, value)| value)
        }
        _ => None,
    }
}

/// One problem for each use of a variable that has no value.
pub fn unset(entry: &Entry, is_set: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let own: Vec<&str> = entry.written.all(Field::Env).map(|env| env.name.as_str()).collect();
    let mut problems = Vec::new();
    let mut is_script = false;
    for setting in &entry.written.settings {
        // A script, or a program that reads the entry's `env`, fills its arguments itself.
        let fills_itself =
            |name| setting.field == Field::Argument && (is_script || own.contains(&name));
        let placeholders = placeholder::find_all(setting.text());
        let missing = placeholders.iter().filter(|found| {
            names_variable(found)
                && found.default.is_none()
                && !is_set(found.name)
                && !fills_itself(found.name)
        });
        problems
            .extend(missing.map(|found| unset_problem(setting, found.name).server(&entry.name)));
        is_script = ["-c", "-lc", "-Command"].contains(&setting.text());
    }
    problems
}

fn unset_problem(setting: &Setting, variable: &str) -> Diagnostic {
    let outcome = if is_expanded_twice(setting) {
        "the placeholder becomes empty"
    } else {
        "the placeholder stays as written"
    };
    let otherwise = format!("set it in `.gemini/.env`, or write `${{{variable}:-default}}`");
    Diagnostic::unset_variable(variable, &setting.at, outcome, &otherwise)
}
