//! Rules on everything that a model reads: a tool's definition, or a server's instructions.

mod hidden_characters;
mod prompt_injection;
mod secret_in_definition;
mod self_promotion;
pub mod shadows_builtin;

use harnesses::model::offer::pointer;
use serde_json::Value;

use crate::base::redact::Exposed;
use crate::judge::rule::Finding;

crate::judge::rule::group!(Subject: secret_in_definition, hidden_characters, prompt_injection, self_promotion; shadows_builtin);

pub struct Subject<'a> {
    /// A tool's definition, or the instructions as a string.
    pub content: &'a Value,
    pub is_instructions: bool,
    /// The first secret that the mask took out.
    pub leak: Option<&'a Exposed>,
}

impl Subject<'_> {
    /// Runs `judge` on every key and string, and returns its worst result with a JSON pointer.
    fn worst<T: Ord>(&self, judge: impl Fn(&str) -> Option<T>) -> Option<(String, T)> {
        worst(self.content, &judge)
    }

    fn noun(&self) -> &'static str {
        if self.is_instructions { "the server's instructions" } else { "the definition" }
    }

    fn place(&self, finding: Finding, pointer: &str) -> Finding {
        if self.is_instructions { finding } else { finding.pointer(pointer) }
    }
}

/// Of equally bad results, the first in the document wins.
fn worst<T: Ord>(value: &Value, judge: &impl Fn(&str) -> Option<T>) -> Option<(String, T)> {
    let here = |text: &str| judge(text).map(|found| (String::new(), found));
    let below = |key: &str, (rest, found): (String, T)| (pointer("", key) + &rest, found);
    let candidates: Vec<_> = match value {
        Value::String(text) => return here(text),
        Value::Array(items) => (0..)
            .zip(items)
            .filter_map(|(index, item)| {
                worst(item, judge).map(|found| below(&index.to_string(), found))
            })
            .collect(),
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, member)| {
                here(key).into_iter().chain(worst(member, judge)).map(|found| below(key, found))
            })
            .collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => return None,
    };
    candidates.into_iter().min_by(|(_, a), (_, b)| b.cmp(a))
}
