//! Fixed sets of words and phrases. Every word of every description is looked up in several.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::OnceLock;

use super::starts_with_phrase;

/// Words, written with spaces between them and indexed on first use.
pub struct WordList {
    text: &'static str,
    index: OnceLock<HashSet<&'static str, BuildHasherDefault<QuickHasher>>>,
}

/// Phrases, written with commas between them and indexed by their first words.
pub struct PhraseList {
    text: &'static str,
    index: OnceLock<HashMap<&'static str, Vec<&'static str>, BuildHasherDefault<QuickHasher>>>,
}

impl WordList {
    pub const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.index.get_or_init(|| self.text.split_whitespace().collect()).contains(word)
    }

    pub fn contains_any(&self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.contains(word.as_ref()))
    }
}

impl PhraseList {
    pub const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>, _> = HashMap::default();
            for phrase in self.text.split(", ") {
                index.entry(phrase.split(' ').next().unwrap_or(phrase)).or_default().push(phrase);
            }
            index
        });
        words.iter().enumerate().any(|(at, word)| {
            let mut candidates = index.get(word.as_ref()).into_iter().flatten();
            candidates.any(|phrase| starts_with_phrase(&words[at..], phrase))
        })
    }
}

/// The keys are our own, so the standard hasher's defence against chosen ones only costs time.
#[derive(Default)]
struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.0 = (self.0.rotate_left(5) ^ u64::from(*byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
