//! Finds the values in which two texts or two JSON documents differ.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use harnesses::model::offer::pointer;
use serde_json::Value;

use super::report::Edit;
use super::{releases, words};
use crate::base::redact::{Mask, Safe, SafeJson};

/// The time for all word diffs together. Later changes are still found, but in larger pieces.
const TIME_FOR_WORDS: Duration = Duration::from_secs(5);
/// A value this far down is shown whole, so that long keys are not repeated for each leaf below.
const MAX_POINTER_BYTES: usize = 1000;

pub struct Differ {
    deadline: Instant,
    mask: Mask,
    /// Two releases made the reports, and one may mask more of a word than the other.
    pub across_releases: bool,
}

impl Differ {
    pub fn new(across_releases: bool) -> Self {
        Self { deadline: Instant::now() + TIME_FOR_WORDS, mask: Mask::default(), across_releases }
    }

    pub fn field(&self, at: &str, old: &Option<Safe>, new: &Option<Safe>) -> Option<Edit> {
        let is_same = match (old, new) {
            (Some(old), Some(new)) => self.is_same(old.as_str(), new.as_str()),
            _ => old == new,
        };
        (!is_same).then(|| self.edit(at, old.clone(), new.clone()))
    }

    fn is_same(&self, old: &str, new: &str) -> bool {
        old == new || self.across_releases && releases::same_but_for_mask(old, new)
    }

    /// The order of keys does not matter.
    pub fn json(&self, old: &SafeJson, new: &SafeJson) -> Vec<Edit> {
        let mut edits = Vec::new();
        self.walk("", Some(old.value()), Some(new.value()), &mut edits);
        edits
    }

    fn walk(&self, at: &str, old: Option<&Value>, new: Option<&Value>, edits: &mut Vec<Edit>) {
        let descend = at.len() < MAX_POINTER_BYTES;
        match (old, new) {
            _ if old == new => {}
            (Some(Value::String(old)), Some(Value::String(new))) if self.is_same(old, new) => {}
            (Some(Value::Object(old)), Some(Value::Object(new))) if descend => {
                for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                    self.walk(&pointer(at, key), old.get(key), new.get(key), edits);
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new)))
                if descend && old.len() == new.len() =>
            {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    self.walk(&format!("{at}/{index}"), Some(old), Some(new), edits);
                }
            }
            _ => {
                // Beside any other value a string keeps its quotes, or "1" would look like 1.
                let bare = old.into_iter().chain(new).all(Value::is_string);
                let [old, new] = [old, new].map(|side| Some(self.text_of(side?, bare)));
                edits.push(self.edit(at, old, new));
            }
        }
    }

    fn text_of(&self, value: &Value, bare: bool) -> Safe {
        if let Some(text) = value.as_str().filter(|_| bare) {
            return self.mask.text(text);
        }
        let mut sorted = value.clone();
        sorted.sort_all_objects();
        self.mask.text(&sorted.to_string())
    }

    fn edit(&self, at: &str, old: Option<Safe>, new: Option<Safe>) -> Edit {
        let [before, after] = [&old, &new].map(|text| text.as_ref().map_or("", Safe::as_str));
        let words = words::changed(before, after, self.deadline, &self.mask);
        Edit { at: self.mask.line(at), old, new, words }
    }
}
