//! Replaces the secrets of a run wherever they turn up.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use harnesses::document::Location;
use harnesses::offer::pointer;
use harnesses::written::Setting;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::embedded::{self, Clue};
use super::matcher::{MAX_TOTAL_BYTES, Matcher, PIECE_BYTES};
use super::sources::is_reference;
use super::{Excerpt, Safe, SafeJson, looks, shapes};

pub const REDACTED: &str = "[redacted]";

/// Shorter values turn up in ordinary text by chance.
const MIN_SECRET_CHARACTERS: usize = 6;
/// More than a piece takes in its longest encoding.
const CUT_MARGIN: usize = 8 * PIECE_BYTES;
/// Enough to tell the matcher that a secret is too long for it.
const MAX_SECRET_BYTES: usize = 2 * MAX_TOTAL_BYTES;

/// With more in one entry, each of its settings is taken to hold one.
const MAX_SECRETS_COMPARED: usize = 64;

/// The default mask knows the well-known shapes and nothing else.
#[derive(Default)]
pub struct Mask {
    secrets: Vec<SecretString>,
    matcher: OnceLock<Matcher>,
    /// For each line of a config that holds a secret, the column of the first.
    secret_lines: HashMap<(Arc<Path>, u32), u32>,
}

impl Mask {
    pub fn learn(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.chars().nth(MIN_SECRET_CHARACTERS - 1).is_none() || looks::stand_in(secret) {
            return;
        }
        self.secrets.push(secret[..secret.floor_char_boundary(MAX_SECRET_BYTES)].into());
        self.matcher.take();
        if secret.contains('\n') {
            secret.lines().filter(|line| looks::random(line)).for_each(|line| self.learn(line));
        } else if let Some(password) = basic_password(secret) {
            self.learn(&password);
        }
    }

    /// Runs `learn`, and notes where the secrets that it adds stand among `settings`.
    pub(super) fn learn_from(&mut self, settings: &[Setting], learn: impl FnOnce(&mut Self)) {
        let known = self.secrets.len();
        learn(self);
        let added = &self.secrets[known..];
        let holds_one = |setting: &&Setting| {
            added.len() > MAX_SECRETS_COMPARED
                || added.iter().any(|it| setting.text().contains(it.expose_secret()))
        };
        for Setting { at, .. } in settings.iter().filter(holds_one) {
            let first = self.secret_lines.entry((at.path.clone(), at.line)).or_insert(at.column);
            *first = at.column.min(*first);
        }
    }

    /// Whether the place's column would tell the length of a secret before it on its line.
    pub fn follows_secret(&self, at: &Location) -> bool {
        self.secret_lines.get(&(at.path.clone(), at.line)).is_some_and(|first| *first < at.column)
    }

    /// One line: its breaks are made visible too.
    pub fn line(&self, text: &str) -> Safe {
        Safe::from_masked(&self.apply(text), false)
    }

    pub fn text(&self, text: &str) -> Safe {
        Safe::from_masked(&self.apply(text), true)
    }

    pub fn path(&self, path: &Path) -> Safe {
        self.line(&path.to_string_lossy())
    }

    pub fn json(&self, mut value: Value) -> SafeJson {
        self.apply_to_json(&mut value);
        SafeJson::from_masked(value)
    }

    /// A command line or a URL. Whatever stands in a secret's place goes, however short or common.
    pub fn command_line(&self, words: &[&str]) -> Safe {
        let shown = words.iter().zip(embedded::in_command_line(words)).map(|(word, found)| {
            let places =
                found.into_iter().map(|it| it.range).filter(|it| !is_reference(&word[it.clone()]));
            let masked = replace(word, places.chain(self.find(word)).collect());
            let quote = if masked.is_empty() || masked.contains(' ') { "'" } else { "" };
            format!("{quote}{masked}{quote}")
        });
        Safe::from_masked(&shown.collect::<Vec<_>>().join(" "), false)
    }

    /// A server's log or error, which may also hold secrets that no config told of.
    pub fn excerpt(&self, excerpt: &Excerpt) -> Safe {
        let text = &excerpt.text;
        let told = embedded::in_text(text).into_iter().filter(|found| match found.clue {
            Clue::Named(_) => !looks::harmless(&text[found.range.clone()]),
            Clue::UserInfo | Clue::Random => true,
        });
        let found: Vec<_> = told.map(|it| it.range).chain(self.find(text)).collect();
        let start = text.ceil_char_boundary(if excerpt.cut_before { CUT_MARGIN } else { 0 });
        let end = text.len().saturating_sub(if excerpt.cut_after { CUT_MARGIN } else { 0 });
        let kept = start..text.floor_char_boundary(end).max(start);
        let inside = found.into_iter().filter(|it| it.start < kept.end && it.end > kept.start);
        let shifted = inside.map(|it| it.start.saturating_sub(start)..it.end - start).collect();
        let masked = replace(&text[kept.clone()], shifted);
        Safe::from_masked(masked.replace("\r\n", "\n").trim(), true)
    }

    /// Masks without making anything visible, for text that is still to be judged.
    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.find(text))
    }

    /// The same for every key, string and number. Returns JSON pointers to what held a secret.
    pub fn apply_to_json(&self, value: &mut Value) -> Vec<String> {
        let mut pointers = Vec::new();
        let mut below = |key: &dyn ToString, inner: Vec<String>| {
            pointers.extend(inner.into_iter().map(|rest| pointer("", &key.to_string()) + &rest));
        };
        let masked = match value {
            Value::String(text) => self.changed(text),
            Value::Number(number) => self.changed(&number.to_string()),
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    below(&index, self.apply_to_json(item));
                }
                None
            }
            Value::Object(members) => {
                if members.keys().any(|key| self.changed(key).is_some()) {
                    for (key, member) in std::mem::take(members) {
                        let masked =
                            self.changed(&key).inspect(|it| below(it, vec![String::new()]));
                        members.insert(masked.unwrap_or(key), member);
                    }
                }
                members.iter_mut().for_each(|(key, it)| below(key, self.apply_to_json(it)));
                None
            }
            Value::Null | Value::Bool(_) => None,
        };
        if let Some(masked) = masked {
            *value = masked.into();
            pointers.push(String::new());
        }
        pointers
    }

    /// `None` if the text holds no secret.
    fn changed(&self, text: &str) -> Option<String> {
        let found = self.find(text);
        (!found.is_empty()).then(|| replace(text, found).into_owned())
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<_> = shapes::find(text).into_iter().map(|(_, range)| range).collect();
        if !self.secrets.is_empty() {
            let matcher = self
                .matcher
                .get_or_init(|| Matcher::new(self.secrets.iter().map(ExposeSecret::expose_secret)));
            found.extend(matcher.find(text));
        }
        found
    }
}

/// The password in the base64 of `user:password`.
fn basic_password(credential: &str) -> Option<String> {
    let decoded = base64::engine::general_purpose::STANDARD.decode(credential).ok()?;
    Some(str::from_utf8(&decoded).ok()?.split_once(':')?.1.to_owned())
}

/// Ranges that touch become one marker, so that the count of markers tells nothing.
fn replace(text: &str, mut ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return text.into();
    }
    ranges.sort_by_key(|range| range.start);
    let mut masked = String::new();
    let mut covered = None;
    for range in ranges {
        let start = text.floor_char_boundary(range.start);
        if covered.is_none_or(|end| start > end) {
            masked.push_str(&text[covered.unwrap_or(0)..start]);
            masked.push_str(REDACTED);
        }
        covered = covered.max(Some(text.ceil_char_boundary(range.end)));
    }
    (masked + &text[covered.unwrap_or(0)..]).into()
}
