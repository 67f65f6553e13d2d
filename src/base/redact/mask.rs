//! Replaces the secrets of a run wherever they turn up.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use harnesses::document::Location;
use harnesses::model::offer::pointer;
use harnesses::model::written::Setting;
use serde_json::Value;

use super::embedded::{self, Embedded};
use super::matcher::{MAX_TOTAL_BYTES, Matcher, PIECE_BYTES};
use super::secret::{Context, Secret};
use super::{Excerpt, Safe, SafeJson, arguments, looks, shapes};

const QUOTE: &str = if cfg!(windows) { "\"" } else { "'" };

pub const REDACTED: &str = "[redacted]";

/// Shorter values occur in ordinary text by chance, so they count as common secrets.
const MIN_DISTINCT_CHARACTERS: usize = 6;
/// Shorter values are never masked, because they occur by chance even as whole words of a log.
const MIN_CHARACTERS: usize = 4;
/// How much text is dropped next to a cut: more than one piece of a secret takes in any encoding.
const CUT_MARGIN: usize = 8 * PIECE_BYTES;
/// A secret is truncated to this length, which is still enough to overflow the matcher.
const MAX_SECRET_BYTES: usize = 2 * MAX_TOTAL_BYTES;

/// If an entry has more secrets than this, each of its settings is assumed to hold one.
const MAX_SECRETS_COMPARED: usize = 64;

/// The default mask knows the well-known shapes and nothing else.
#[derive(Default)]
pub struct Mask {
    secrets: Vec<Secret>,
    /// The words that servers, packages and hosts are named with, in lower case.
    public_words: HashSet<String>,
    matcher: OnceLock<Matcher>,
    /// For each line of a config that holds a secret, the column of the first.
    secret_lines: HashMap<(Arc<Path>, u32), u32>,
}

/// A secret that was found in a JSON value.
#[derive(Clone)]
pub struct Exposed {
    pub pointer: String,
    /// A noun phrase: "a GitHub token", "the value of `API_KEY`".
    pub what: String,
}

impl Mask {
    pub fn learn(&mut self, secret: &str) {
        self.add(secret, Some("a secret that toolscore was given"), false);
    }

    /// [`Secret`] explains `origin` and `is_common`.
    pub(super) fn add(&mut self, secret: &str, origin: Option<&str>, is_common: bool) {
        let secret = secret.trim();
        let length = secret.chars().take(MIN_DISTINCT_CHARACTERS).count();
        if length < MIN_CHARACTERS || looks::stand_in(secret) || looks::asks_to_be_filled_in(secret)
        {
            return;
        }
        self.secrets.push(Secret {
            value: secret[..secret.floor_char_boundary(MAX_SECRET_BYTES)].into(),
            origin: origin.map(str::to_owned),
            is_common: is_common || length < MIN_DISTINCT_CHARACTERS || looks::common_text(secret),
        });
        self.matcher.take();
        if secret.contains('\n') {
            let lines = secret.lines().filter(|line| looks::random(line));
            lines.for_each(|line| self.add(line, origin, false));
        } else if let Some((_, password)) = embedded::basic_login(secret) {
            self.add(&password, origin, false);
        }
    }

    /// Records the words of a server, package or host name, so that a password made of the same
    /// words does not mask that name.
    pub(super) fn add_public(&mut self, name: &str) {
        let words =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| looks::like_word(word));
        self.public_words.extend(words.map(str::to_lowercase));
        self.matcher.take();
    }

    /// Runs `learn`, and notes where the secrets that it adds stand among `settings`.
    pub(super) fn learn_from(&mut self, settings: &[Setting], learn: impl FnOnce(&mut Self)) {
        let known = self.secrets.len();
        learn(self);
        let added = &self.secrets[known..];
        let holds_one = |setting: &&Setting| {
            added.len() > MAX_SECRETS_COMPARED
                || added.iter().any(|secret| setting.text().contains(secret.text()))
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

    /// Masks text that must stay on one line, so line breaks are escaped too.
    pub fn line(&self, text: &str) -> Safe {
        Safe::from_masked(&self.apply(text), false)
    }

    pub fn text(&self, text: &str) -> Safe {
        Safe::from_masked(&self.apply(text), true)
    }

    /// On Windows a joined path has both kinds of slash.
    pub fn path(&self, path: &Path) -> Safe {
        self.line(&path.to_string_lossy().replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    pub fn json(&self, mut value: Value) -> SafeJson {
        self.apply_to_json(&mut value);
        SafeJson::from_masked(value)
    }

    /// Shows only the words, or their parts, that are known to be harmless.
    pub fn command_line(&self, words: &[&str]) -> Safe {
        let shown = words.iter().zip(arguments::hidden_parts(words)).map(|(word, hidden)| {
            let masked = self.mask_word(word, hidden);
            let quote = if masked.is_empty() || masked.contains(' ') { QUOTE } else { "" };
            format!("{quote}{masked}{quote}")
        });
        Safe::from_masked(&shown.collect::<Vec<_>>().join(" "), false)
    }

    /// Shows only the parts of a URL that are known to be harmless.
    pub fn url(&self, url: &str) -> Safe {
        Safe::from_masked(&self.mask_word(url, arguments::hidden_in_url(url)), false)
    }

    fn mask_word<'t>(&self, word: &'t str, hidden: Vec<Embedded>) -> Cow<'t, str> {
        let is_real = |range: &Range<usize>| {
            !word.get(range.clone()).is_some_and(looks::asks_to_be_filled_in)
        };
        let ranges = hidden
            .into_iter()
            .map(|part| part.range)
            .filter(is_real)
            .chain(self.find(word, Context::Text));
        replace(word, ranges.collect())
    }

    /// Masks text that the user wrote, which may also hold secrets that are in no config.
    pub fn free_text(&self, text: &str) -> Safe {
        let found = embedded::in_log(text).into_iter().chain(self.find(text, Context::Text));
        Safe::from_masked(&replace(text, found.collect()), true)
    }

    /// Masks a server's log or error, which may also hold secrets that are in no config.
    pub fn excerpt(&self, excerpt: &Excerpt) -> Safe {
        let text = &excerpt.text;
        let mut found = embedded::in_log(text);
        // Python's words for an unset variable look like a key and its value.
        found.retain(|range| {
            let is_name = text[range.clone()].chars().all(|c| c.is_ascii_uppercase() || c == '_');
            !(is_name && text[..range.start].ends_with("KeyError: '"))
        });
        found.extend(self.find(text, Context::Sensitive));
        let start = text.ceil_char_boundary(if excerpt.cut_before { CUT_MARGIN } else { 0 });
        let end = text.len().saturating_sub(if excerpt.cut_after { CUT_MARGIN } else { 0 });
        let kept = start..text.floor_char_boundary(end).max(start);
        let inside =
            found.into_iter().filter(|range| range.start < kept.end && range.end > kept.start);
        let shifted =
            inside.map(|range| range.start.saturating_sub(start)..range.end - start).collect();
        let masked = replace(&text[kept.clone()], shifted);
        Safe::from_masked(masked.replace("\r\n", "\n").trim(), true)
    }

    /// Masks secrets but does not escape invisible characters, which the rules still have to see.
    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.find(text, Context::Text))
    }

    /// Masks every key, string and number, and returns the matches that are certainly secrets.
    pub fn apply_to_json(&self, value: &mut Value) -> Vec<Exposed> {
        self.apply_below(value, &[])
    }

    /// `keys` are the last two object keys on the path to the value, the nearest last.
    fn apply_below(&self, value: &mut Value, keys: &[&str]) -> Vec<Exposed> {
        let mut exposed = Vec::new();
        let mut below = |key: &dyn ToString, inner: Vec<Exposed>| {
            let prefixed = |secret: Exposed| Exposed {
                pointer: pointer("", &key.to_string()) + &secret.pointer,
                ..secret
            };
            exposed.extend(inner.into_iter().map(prefixed));
        };
        let context = match keys {
            [parameter, "default" | "const" | "example" | "examples"]
                if looks::secret_name(parameter) =>
            {
                Context::Sensitive
            }
            _ => Context::Text,
        };
        let masked = match value {
            Value::String(text) => self.masked_copy(text, context),
            Value::Number(number) => self.masked_copy(&number.to_string(), context),
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    below(&index, self.apply_below(item, keys));
                }
                None
            }
            Value::Object(members) => {
                if members.keys().any(|key| self.masked_copy(key, Context::Text).is_some()) {
                    for (key, member) in std::mem::take(members) {
                        let (key, found) =
                            self.masked_copy(&key, Context::Text).unwrap_or((key, Vec::new()));
                        below(&key, found);
                        members.insert(key, member);
                    }
                }
                let parent = keys.last().copied().unwrap_or_default();
                for (key, member) in members {
                    below(key, self.apply_below(member, &[parent, key]));
                }
                None
            }
            Value::Null | Value::Bool(_) => None,
        };
        if let Some((masked, found)) = masked {
            *value = masked.into();
            exposed.extend(found);
        }
        exposed
    }

    /// The masked text, and the first thing in it that was surely a secret. `None` if it is clean.
    fn masked_copy(&self, text: &str, context: Context) -> Option<(String, Vec<Exposed>)> {
        let (ranges, origins): (Vec<_>, Vec<_>) = self.hits(text, context).unzip();
        let what = origins.into_iter().flatten().next();
        let exposed = what.map(|what| Exposed { pointer: String::new(), what: what.to_owned() });
        (!ranges.is_empty()).then(|| (replace(text, ranges).into_owned(), Vec::from_iter(exposed)))
    }

    fn find(&self, text: &str, context: Context) -> Vec<Range<usize>> {
        self.hits(text, context).map(|(range, _)| range).collect()
    }

    /// Each place to hide, with what stands there if that is surely a secret.
    fn hits(
        &self,
        text: &str,
        context: Context,
    ) -> impl Iterator<Item = (Range<usize>, Option<&str>)> {
        let matcher =
            || self.matcher.get_or_init(|| Matcher::new(&self.secrets, &self.public_words));
        let learnt =
            (!self.secrets.is_empty()).then(|| matcher().find(&self.secrets, text, context));
        let origin = |secret: usize| self.secrets[secret].origin.as_deref();
        let learnt =
            learnt.into_iter().flatten().map(move |hit| (hit.range, hit.secret.and_then(origin)));
        learnt.chain(shapes::find(text).into_iter().map(|(shape, range)| (range, Some(shape.name))))
    }
}

/// Adjacent ranges become one marker, so that the number of markers reveals nothing.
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
