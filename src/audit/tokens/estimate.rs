//! Estimates a text's tokens as a weighted sum of its o200k_base tokens and its characters.

use harnesses::model::offer::Wire;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Basis, o200k, weights};

/// The keywords of a schema whose text Google's tokenizer counts, beside the parameters' names.
const COUNTED_BY_GEMINI: [&str; 5] = ["name", "description", "format", "enum", "required"];

pub(super) struct Calibration {
    pub text: Weights,
    /// For the line that names a deferred tool, which has none of the common words of prose.
    pub name: Weights,
    /// The tokens for each o200k_base token of prose of which only that count is known.
    pub fixed_token: f64,
}

/// What each of these adds to a text's tokens.
pub(super) struct Weights {
    pub o200k_token: f64,
    /// Letters such as `é` and `я` count here too.
    pub lower_case: f64,
    pub upper_case: f64,
    /// ASCII punctuation but the double quote, which merges with its neighbours.
    pub punctuation: f64,
    /// A character of three bytes or more, as in Chinese.
    pub wide: f64,
}

/// The size of one text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Count {
    pub tokens: usize,
    pub o200k: usize,
}

impl Basis {
    pub fn count(self, wire: &Wire) -> Count {
        let text_tokens = o200k::count(&wire.text);
        let o200k = text_tokens + wire.fixed_tokens;
        let calibration = match self {
            Self::O200k => return Count { tokens: o200k, o200k },
            Self::Claude3 => &weights::CLAUDE_3,
            Self::Claude47 => &weights::CLAUDE_4_7,
            Self::Gemini => &weights::GEMINI,
        };
        let is_name = wire.text.ends_with('\n') && !wire.text.contains(' ');
        let weights = if is_name { &calibration.name } else { &calibration.text };
        let definition = (self == Self::Gemini).then(|| serde_json::from_str(&wire.text).ok());
        let text = match definition.flatten().filter(Value::is_object) {
            Some(definition) => weights.of_declaration(&definition),
            None => weights.of_text(&wire.text, text_tokens),
        };
        let tokens = text + calibration.fixed_token * wire.fixed_tokens as f64;
        Count { tokens: tokens.round() as usize, o200k }
    }
}

impl Weights {
    fn of_text(&self, text: &str, o200k_tokens: usize) -> f64 {
        let weight = |character: char| match character {
            'a'..='z' | '\u{80}'..='\u{7ff}' => self.lower_case,
            'A'..='Z' => self.upper_case,
            '\u{800}'.. => self.wide,
            _ if character.is_ascii_punctuation() && character != '"' => self.punctuation,
            _ => 0.0,
        };
        self.o200k_token * o200k_tokens as f64 + text.chars().map(weight).sum::<f64>()
    }

    /// Gemini is not given a tool as JSON, so only some of its strings count.
    fn of_declaration(&self, value: &Value) -> f64 {
        let string = |text: &str| self.of_text(text, o200k::count(text));
        let member = |(key, member): (&String, &Value)| match member {
            Value::Object(parameters) if key == "properties" => parameters
                .iter()
                .map(|(name, schema)| string(name) + self.of_declaration(schema))
                .sum(),
            _ if !COUNTED_BY_GEMINI.contains(&key.as_str()) => self.of_declaration(member),
            Value::Array(items) => items.iter().filter_map(Value::as_str).map(string).sum(),
            _ => member.as_str().map_or(0.0, string),
        };
        match value {
            Value::Object(members) => members.iter().map(member).sum(),
            Value::Array(items) => items.iter().map(|item| self.of_declaration(item)).sum(),
            _ => 0.0,
        }
    }
}
