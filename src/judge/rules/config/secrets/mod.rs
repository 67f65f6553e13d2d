//! Tells a literal secret from a path, an id, a digest, a variable's name or a stand-in. It is far
//! stricter than the mask: masking a harmless value costs little, and a false alarm costs the gate.

mod names;
mod values;

use std::ops::Range;

use harnesses::model::placeholder::{self, Placeholder};
use harnesses::model::written::{Field, Setting, Written};

use super::destination::Destination;
use crate::base::redact::embedded::{self, Clue, Embedded};
use crate::base::redact::{arguments, looks, shapes};

pub const PASSWORD: &str = "a password";

pub struct Secret<'w> {
    pub setting: &'w Setting,
    /// With its article: "a GitHub token".
    pub kind: &'static str,
    /// The variable, flag or parameter that it stands under, if that is not the setting's own key.
    pub name: Option<String>,
}

/// At most one for each setting.
pub fn in_definition(written: &Written) -> Vec<Secret<'_>> {
    let command: Vec<&Setting> = written.command_line().collect();
    let words = written.words();
    let mut secrets = Vec::new();
    for (at, found) in arguments::hidden_parts(&words).into_iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        // A flag with a value of its own names nothing after it, and that value may be a secret.
        let is_flag = before.starts_with('-') && !before.contains(['=', ' ']);
        secrets.extend(judge(command[at], if is_flag { before } else { "" }, found));
    }
    for setting in &written.settings {
        if !matches!(setting.field, Field::Program | Field::Argument | Field::Folder) {
            let secret = judge(setting, &setting.name, candidates(setting));
            secrets.extend(secret.filter(|_| !is_local_demo_login(written, setting)));
        }
    }
    secrets
}

/// `admin:admin` in a Basic header, for a server on the same machine.
fn is_local_demo_login(written: &Written, setting: &Setting) -> bool {
    let login = setting.text().strip_prefix("Basic ").and_then(embedded::basic_login);
    login.is_some_and(|(user, password)| !is_real_password(&user, &password))
        && written
            .url()
            .is_some_and(|url| Destination::of(url.text()) == Some(Destination::ThisMachine))
}

fn candidates(setting: &Setting) -> Vec<Embedded> {
    let text = setting.text();
    let mut found = embedded::in_text(text);
    if setting.field != Field::HeaderHelper && looks::secret_name(&setting.name) {
        let range = text.len() - embedded::without_scheme(text).len()..text.len();
        found.insert(0, Embedded { range, clue: Clue::Named(setting.name.clone()) });
    }
    found
}

/// `label` is the key or flag that the whole setting stands under.
fn judge<'w>(setting: &'w Setting, label: &str, found: Vec<Embedded>) -> Option<Secret<'w>> {
    let text = setting.text();
    let secret = |kind, name: Option<&str>| {
        Some(Secret {
            setting,
            kind,
            name: name.filter(|name| *name != setting.name).map(str::to_owned),
        })
    };
    if let Some((shape, range)) = shapes::find(text).first() {
        let mut nearby = [key_before(&text[..range.start]), label].into_iter();
        return secret(
            shape.name,
            nearby.find(|name| *name != "Bearer" && looks::secret_name(name)),
        );
    }
    let placeholders = placeholder::find_all(text);
    let has_secret_default = |placeholder: &&Placeholder| {
        looks::secret_name(placeholder.name)
            && placeholder.default.is_some_and(|text| values::is_real(placeholder.name, text))
    };
    if let Some(placeholder) = placeholders.iter().find(has_secret_default) {
        return secret("a secret as a placeholder's default", Some(placeholder.name));
    }
    found.into_iter().find_map(|Embedded { range, clue }| {
        let (before, value, after) =
            (&text[..range.start], &text[range.clone()], &text[range.end..]);
        match &clue {
            // In `${TOKEN:-x}` the name is no key, and the default is judged above.
            Clue::Named(_) if starts_inside(&placeholders, &range) => None,
            Clue::Named(name) if values::is_real(name, value) => {
                secret("a literal secret", Some(name.as_str()).filter(|name| *name != "Bearer"))
            }
            Clue::Password if is_real_password(key_before(before), value) => secret(PASSWORD, None),
            // A 1Password reference names its vault and item by id.
            Clue::Random if text.starts_with("op://") => None,
            Clue::Random if is_unnamed_key([label, key_before(before)], value, after) => {
                secret("what looks like a key", None)
            }
            _ => None,
        }
    })
}

fn starts_inside(placeholders: &[Placeholder], range: &Range<usize>) -> bool {
    let earlier = placeholders.partition_point(|found| found.range.start < range.start);
    placeholders[..earlier].last().is_some_and(|found| range.start < found.range.end)
}

/// `shop:shop` is how a database for development is set up.
fn is_real_password(user: &str, password: &str) -> bool {
    user != password && values::is_real("password", password)
}

/// Whether a random run is a key, though no name around it says so.
fn is_unnamed_key(around: [&str; 2], run: &str, after: &str) -> bool {
    let ending = after.split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).next();
    let names_host_or_file = ending.is_some_and(|ending| {
        ending.len() > 2 && ending.starts_with('.') && looks::like_words(ending)
    });
    values::is_key_like(run) && !names_host_or_file && !around.into_iter().any(names::is_public)
}

/// The name in `name=`, `name: ` or `/names/` that `text` ends with.
fn key_before(text: &str) -> &str {
    let text = text.trim_end_matches(['=', ':', ' ', '"', '/']);
    let mut words = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
    words.next().unwrap_or_default()
}
