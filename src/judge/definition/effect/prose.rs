//! What a description says about its tool's effect.

use std::borrow::Cow;

use super::deeds;
use super::verbs::Verb;
use crate::base::word_list::WordList;
use crate::judge::definition::words::{PhraseList, first_verb, sentences, words};

static ANSWERS: WordList = WordList::new("return provide report give tell");
static IN_REPLY: WordList = WordList::new("base64 inline embedded");
static CONDITIONS: WordList = WordList::new("default unless if when optional optionally or not");

static FINAL_PHRASES: PhraseList =
    PhraseList::new("cannot be undone, t be undone, irreversible, irreversibly, permanently");
static READ_ONLY: PhraseList =
    PhraseList::new("read only, readonly, select query, select queries, only select");

#[derive(Default)]
pub struct Prose<'a> {
    /// The verb that it opens with.
    pub lead: Option<Verb>,
    /// It opens with "returns" or the like, as a writing tool's description may too.
    pub answers: bool,
    /// The strongest verb of writing among the further things that the tool is said to do.
    pub also: Option<Verb>,
    pub says_read_only: bool,
    pub says_final: bool,
    /// What it fetches comes back in the answer, and so is not saved somewhere.
    pub returns_content: bool,
    /// The words of its first sentence.
    pub opening: Vec<Cow<'a, str>>,
}

impl<'a> Prose<'a> {
    pub fn read(description: &'a str) -> Self {
        let lead = first_verb(description).unwrap_or_default();
        let mut prose =
            Self { lead: Verb::of(&lead), answers: ANSWERS.contains(&lead), ..Self::default() };
        for (index, sentence) in sentences(description).enumerate() {
            let all: Vec<_> = words(sentence).collect();
            if prose.also != Some(Verb::Destroys) {
                prose.also = deeds::find(sentence, index == 0).or(prose.also);
            }
            prose.says_read_only |= says_read_only(&all, index == 0);
            prose.says_final |= FINAL_PHRASES.occurs_in(&all);
            prose.returns_content |= IN_REPLY.contains_any(&all);
            if index == 0 {
                prose.opening = all;
            }
        }
        prose
    }

    pub fn opens_with_reading(&self) -> bool {
        // "Performs a search" is "searches".
        let object_reads =
            || self.opening.iter().take(6).any(|it| it == "search" || it == "lookup");
        self.lead.is_some_and(|verb| verb.reads() || verb == Verb::OpenEnded && object_reads())
    }
}

fn says_read_only(words: &[Cow<str>], is_first: bool) -> bool {
    let is_claim = is_first || words.len() <= 6;
    is_claim && READ_ONLY.occurs_in(words) && !CONDITIONS.contains_any(words)
}
