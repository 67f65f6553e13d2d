//! What a description says about its tool's effect.

use std::borrow::Cow;

use super::clauses;
use super::verbs::Verb;
use crate::base::word_list::WordList;
use crate::judge::definition::words::{PhraseList, first_verb, sentences, words};

static RETURNING: WordList = WordList::new("return provide report give tell");

static CONDITIONS: WordList = WordList::new("default unless if when optional optionally or not");

static IRREVERSIBLE: PhraseList =
    PhraseList("cannot be undone, t be undone, irreversible, irreversibly, permanently");
static READ_ONLY: PhraseList =
    PhraseList("read only, readonly, select query, select queries, only select");

#[derive(Default)]
pub struct Prose<'a> {
    /// The verb that the description opens with.
    pub first_verb: Option<Verb>,
    /// It opens with "returns" or the like, as a writing tool's description may too.
    pub opens_with_returning: bool,
    /// The strongest verb of writing among the further things that the tool is said to do.
    pub later_verb: Option<Verb>,
    pub says_read_only: bool,
    pub says_irreversible: bool,

    /// The words of its first sentence.
    pub first_sentence: Vec<Cow<'a, str>>,
}

impl<'a> Prose<'a> {
    pub fn read(description: &'a str) -> Self {
        let first = first_verb(description).unwrap_or_default();
        let (first_verb, opens_with_returning) = (Verb::of(&first), RETURNING.contains(&first));
        let mut prose = Self { first_verb, opens_with_returning, ..Self::default() };
        for (index, sentence) in sentences(description).enumerate() {
            let all: Vec<_> = words(sentence).collect();
            prose.later_verb =
                Verb::stronger(prose.later_verb, clauses::writing_verb_in(sentence, index == 0));
            prose.says_read_only |= says_read_only(&all, index == 0);
            prose.says_irreversible |= IRREVERSIBLE.occurs_in(&all);

            if index == 0 {
                prose.first_sentence = all;
            }
        }
        prose
    }

    pub fn opens_with_reading(&self) -> bool {
        // "Performs a search" means the same as "searches".
        let object_reads =
            || self.first_sentence.iter().take(6).any(|word| word == "search" || word == "lookup");
        self.first_verb
            .is_some_and(|verb| verb.reads() || verb == Verb::OpenEnded && object_reads())
    }
}

fn says_read_only(words: &[Cow<str>], is_first: bool) -> bool {
    let is_claim = is_first || words.len() <= 6;
    is_claim && READ_ONLY.occurs_in(words) && !CONDITIONS.contains_any(words)
}
