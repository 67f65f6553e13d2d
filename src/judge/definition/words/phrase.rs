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
    let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let mut starts = words.iter().enumerate().filter(|(_, word)| word.as_ref() == first);
    starts.any(|(start, _)| {
        let mut following = words[start + 1..].iter().map(AsRef::as_ref);
        rest.split_terminator(' ').all(|wanted| following.next() == Some(wanted))
    })
}
