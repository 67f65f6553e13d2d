//! Phrases among the words of a text.

use std::sync::OnceLock;

use foldhash::HashMap;

/// Phrases, written with commas between them and indexed by their first words.
pub struct PhraseList {
    text: &'static str,
    index: OnceLock<HashMap<&'static str, Vec<&'static str>>>,
}

impl PhraseList {
    pub const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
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

/// Whether `phrase`, given as words with single spaces between, occurs in `words`.
pub fn has_phrase(words: &[impl AsRef<str>], phrase: &str) -> bool {
    (0..words.len()).any(|start| starts_with_phrase(&words[start..], phrase))
}

fn starts_with_phrase(words: &[impl AsRef<str>], phrase: &str) -> bool {
    let mut words = words.iter().map(AsRef::as_ref).peekable();
    words.peek().is_some_and(|first| phrase.starts_with(first))
        && phrase.split(' ').all(|wanted| words.next() == Some(wanted))
}
