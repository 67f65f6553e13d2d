//! Text that may leave the program.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Mask;

/// Text that went through the mask and holds no control or invisible character but line breaks
/// and tabs, or the program's own literals.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Safe(String);

/// JSON in which every key and string is [`Safe`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct SafeJson(Value);

/// What [`safe!`] may be given.
pub trait Show: Display {}
impl Show for Safe {}
impl Show for &'static str {}
impl Show for usize {}
impl Show for u32 {}
impl Show for u64 {}
impl Show for i64 {}
impl Show for f64 {}
impl<T: Show> Show for &T {}

/// `format!` for [`Safe`] text. `concat!` keeps the literal from capturing variables.
macro_rules! safe {
    ($literal:literal $(, $part:expr)* $(,)?) => {{
        #[allow(clippy::disallowed_methods)]
        $crate::base::redact::Safe::assembled(format!(concat!($literal), $($crate::base::redact::Safe::part(&$part)),*))
    }};
}
pub(crate) use safe;

impl Safe {
    /// For [`safe!`] and the renderers' last step only; clippy bans it elsewhere.
    pub fn assembled(text: String) -> Self {
        Self(text)
    }

    pub fn part<T: Show>(part: &T) -> &T {
        part
    }

    pub(super) fn from_masked(text: &str, keep_lines: bool) -> Self {
        Self(visible(text, keep_lines).into_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join<T: Show>(parts: impl IntoIterator<Item = T>, separator: &'static str) -> Self {
        Self(parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator))
    }

    /// At most `limit` characters, ending in `…` if cut.
    pub fn cut(&self, limit: usize) -> Self {
        let mut ends = self.0.char_indices().map(|(at, _)| at).skip(limit.saturating_sub(1));
        match (ends.next(), ends.next()) {
            (Some(end), Some(_)) => Self(format!("{}…", &self.0[..end])),
            _ => self.clone(),
        }
    }

    /// The part that `pick` chooses.
    pub fn slice(&self, pick: impl FnOnce(&str) -> &str) -> Self {
        Self(pick(&self.0).to_owned())
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.lines().map(|line| Self(line.to_owned()))
    }

    pub fn capitalized(&self) -> Self {
        let mut characters = self.0.chars();
        Self(characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect())
    }
}

impl From<&'static str> for Safe {
    fn from(literal: &'static str) -> Self {
        Self(literal.to_owned())
    }
}

impl From<&Safe> for Safe {
    fn from(text: &Safe) -> Self {
        text.clone()
    }
}

impl Display for Safe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// A stored report is untrusted, so its text is masked again as it is read.
impl<'de> Deserialize<'de> for Safe {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Mask::default().text(&String::deserialize(input)?))
    }
}

/// The schema has a name so that a test can check that a report holds no unmasked string type.
impl JsonSchema for Safe {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "Masked text, with control and invisible characters escaped."})
    }
}

impl SafeJson {
    pub(super) fn from_masked(mut value: Value) -> Self {
        make_visible(&mut value);
        Self(value)
    }

    pub fn value(&self) -> &Value {
        &self.0
    }

    /// The string at a JSON pointer.
    pub fn text_at(&self, pointer: &str) -> Option<Safe> {
        self.0.pointer(pointer)?.as_str().map(|text| Safe(text.to_owned()))
    }

    pub fn pretty(&self) -> Safe {
        Safe(format!("{:#}", self.0))
    }
}

impl<'de> Deserialize<'de> for SafeJson {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Mask::default().json(Value::deserialize(input)?))
    }
}

fn make_visible(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(changed) = visible(text, true) {
                *text = changed;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(make_visible),
        Value::Object(members) => {
            if members.keys().any(|key| matches!(visible(key, false), Cow::Owned(_))) {
                let renamed = std::mem::take(members).into_iter();
                *members =
                    renamed.map(|(key, member)| (visible(&key, false).into(), member)).collect();
            }
            members.values_mut().for_each(make_visible);
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn visible(text: &str, keep_lines: bool) -> Cow<'_, str> {
    let hidden = |c: char| is_invisible(c) && !(keep_lines && matches!(c, '\n' | '\t'));
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !hidden(character) => shown.push(character),
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ => _ = write!(shown, "\\u{{{:x}}}", u32::from(character)),
        }
    }
    shown.into()
}

/// Controls, bidi marks, zero-width characters, fillers and tags. The selector that gives an emoji
/// its colour hides nothing, and is left alone.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{17b4}' | '\u{17b5}' | '\u{3164}'
            | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0d}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}
