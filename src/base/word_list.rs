//! Fixed sets of words. They are hashed, since every word of every description is looked up.

use std::sync::OnceLock;

use foldhash::HashSet;

/// Words, written with spaces between them and indexed on first use.
pub struct WordList {
    text: &'static str,
    index: OnceLock<HashSet<&'static str>>,
}

impl WordList {
    pub const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.text.split_ascii_whitespace()
    }

    pub fn contains(&self, word: &str) -> bool {
        self.index.get_or_init(|| self.iter().collect()).contains(word)
    }

    pub fn contains_any(&self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.contains(word.as_ref()))
    }
}
