//! Phrases among the words of a text.

/// Phrases, written with a comma and a space between them.
pub struct PhraseList(pub &'static str);

impl PhraseList {
    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        self.0.split(", ").any(|phrase| has_phrase(words, phrase))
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
