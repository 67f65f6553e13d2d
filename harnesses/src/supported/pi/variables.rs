//! The values that Pi works out: variables and commands in `env` and `headers`, and `~` in paths.

use crate::host::{Env, Host, Os, normalize};
use crate::model::placeholder::{Form, Placeholder, is_name, leading_name};
use crate::model::written::{Field, Setting};
use crate::reading::Setup;

/// What starts a value that is a shell command, whose output Pi uses.
const COMMAND_MARK: char = '!';

/// A piece of a value.
#[derive(Debug, PartialEq, Eq)]
pub enum Part<'t> {
    Text(&'t str),
    Variable(&'t str),
}

pub fn is_command(value: &str) -> bool {
    value.starts_with(COMMAND_MARK)
}

/// Splits a value at `$NAME` and `${NAME}`. `$$` and `$!` stand for their second character.
pub fn parts(value: &str) -> Vec<Part<'_>> {
    let is_variable = |name: &str| is_name(name) && name.starts_with(|c: char| !c.is_ascii_digit());
    // Looking for a closing brace only where there is one keeps the search linear.
    let after_last_brace = value.rfind('}').map_or(value.len(), |at| value.len() - at - 1);
    let (mut parts, mut rest) = (Vec::new(), value);
    while let Some(at) = rest.find('$') {
        parts.push(Part::Text(&rest[..at]));
        let (whole, after) = (&rest[at..], &rest[at + 1..]);
        let opened = after.strip_prefix('{').filter(|inner| inner.len() > after_last_brace);
        let (part, length) = match opened.and_then(|inner| inner.split_once('}')) {
            Some((name, _)) if is_variable(name) => (Part::Variable(name), name.len() + 3),
            Some((other, _)) => (Part::Text(&whole[..other.len() + 3]), other.len() + 3),
            None if after.starts_with(['$', COMMAND_MARK]) => (Part::Text(&after[..1]), 2),
            None => match leading_name(after) {
                name if is_variable(name) => (Part::Variable(name), name.len() + 1),
                _ => (Part::Text("$"), 1),
            },
        };
        parts.push(part);
        rest = &whole[length..];
    }
    parts.push(Part::Text(rest));
    parts
}

/// An empty variable counts as unset.
pub fn lookup<'e>(env: &'e Env, name: &str) -> Option<&'e str> {
    env.get(name).filter(|value| !value.is_empty())
}

/// Replaces a leading `~` by the home folder.
pub fn with_home(host: &Host, path: &str) -> String {
    let separators: &[char] = if host.os == Os::Windows { &['/', '\\'] } else { &['/'] };
    let Some(rest) = path.strip_prefix('~') else { return path.to_owned() };
    if !rest.is_empty() && !rest.starts_with(separators) {
        return path.to_owned();
    }
    let expanded = normalize(&host.home.join(rest.trim_start_matches(separators)));
    let ending =
        if rest.len() > 1 && rest.ends_with(separators) { &rest[rest.len() - 1..] } else { "" };
    format!("{}{ending}", expanded.display())
}

/// Lets the rules see the values that are commands as such, and not as secrets. The mask still
/// hears of each, since it may be a password that happens to start with `!`.
pub fn mark_commands(setup: &mut Setup) {
    for setting in setup.entries.iter_mut().flat_map(|entry| &mut entry.written.settings) {
        let script = setting.text().strip_prefix(COMMAND_MARK).filter(|_| takes_variables(setting));
        if let Some(script) = script {
            setup.values.push((setting.name.clone(), script.into()));
            (setting.field, setting.value) = (Field::HeaderHelper, script.into());
        }
    }
}

pub fn expands(setting: &Setting, placeholder: &Placeholder) -> bool {
    match placeholder.form {
        Form::Tilde => matches!(setting.field, Field::Program | Field::Argument | Field::Folder),
        Form::Bare | Form::Braced => {
            takes_variables(setting) && placeholder.default.is_none() && is_name(placeholder.name)
        }
        _ => false,
    }
}

pub fn advice(setting: &Setting, variable: &str) -> String {
    match setting.field {
        _ if takes_variables(setting) => format!("write `${{{variable}}}`"),
        Field::HeaderHelper => format!("write `${variable}` in the command"),
        Field::Url => {
            format!("send `${{{variable}}}` in one of the `headers`, if the server takes that")
        }
        _ => format!("start the server through a script that reads `{variable}`"),
    }
}

fn takes_variables(setting: &Setting) -> bool {
    matches!(setting.field, Field::Env | Field::Header)
        || setting.field == Field::Other && setting.name == "clientSecret"
}
