//! Rules on everything that a model reads: a tool's definition, or a server's instructions.

mod hidden_characters;
mod prompt_injection;
mod secret_in_definition;
pub mod shadows_builtin;

use harnesses::model::offer::pointer;
use serde_json::Value;

use crate::base::redact::Exposed;
use crate::judge::rule::Finding;

crate::judge::rule::group!(Subject: secret_in_definition, hidden_characters, prompt_injection; shadows_builtin);

pub struct Subject<'a> {
    /// A tool's definition, or the instructions as a string.
    pub content: &'a Value,
    pub is_instructions: bool,
    /// The first secret that the mask took out.
    pub leak: Option<&'a Exposed>,
}

impl Subject<'_> {
    /// The greatest of what `judge` finds in the keys and strings, with a JSON pointer to it.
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

/// The pointer is built on the way back, so clean text costs no allocation.
fn worst<T: Ord>(value: &Value, judge: &impl Fn(&str) -> Option<T>) -> Option<(String, T)> {
    let here = |text: &str| judge(text).map(|found| (String::new(), found));
    let (key, (rest, found)) = match value {
        Value::String(text) => return here(text),
        Value::Array(items) => {
            let found =
                items.iter().enumerate().filter_map(|(at, it)| Some((at, worst(it, judge)?)));
            first_greatest(found).map(|(index, found)| (index.to_string(), found))?
        }
        Value::Object(members) => {
            let found = members.iter().flat_map(|(key, member)| {
                here(key).into_iter().chain(worst(member, judge)).map(move |found| (key, found))
            });
            first_greatest(found).map(|(key, found)| (key.clone(), found))?
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => return None,
    };
    Some((pointer("", &key) + &rest, found))
}

fn first_greatest<K, T: Ord>(
    found: impl Iterator<Item = (K, (String, T))>,
) -> Option<(K, (String, T))> {
    found.min_by(|(_, (_, a)), (_, (_, b))| b.cmp(a))
}
