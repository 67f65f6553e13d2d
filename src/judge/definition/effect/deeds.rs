//! Finds the writing in a sentence beyond its first verb: "Reads new mail and marks it as seen".

use std::borrow::Cow;

use super::verbs::Verb;
use crate::base::word_list::WordList;
use crate::judge::definition::words::{PhraseList, stem, words};

/// After one of these, a verb is something that the tool does.
static JOINS: WordList =
    WordList::new("and or then also optionally automatically will it this but");
/// After one of these, the verbs of a sentence are about something else.
static SUBORDINATES: WordList =
    WordList::new("to for before after that which who when if whether can you such like including");
static CONDITIONS: WordList = WordList::new("if when unless");
static NEGATIONS: WordList = WordList::new("not never no without nor t cannot nothing");
static OBJECTS: WordList = WordList::new("a an the all its their any new one");
static PRONOUNS: WordList = WordList::new("it them");

static WRITING: PhraseList = PhraseList::new(
    "saved to, written to, to disk, to a local file, to a new file, into a file, into a new file, \
     is created, is marked, are marked, be marked, will be created, will be saved, \
     will be deleted, will be removed, will be updated, side effect",
);

/// The strongest verb of writing that the tool is said to do.
pub fn find(sentence: &str, is_first: bool) -> Option<Verb> {
    let mut reader = Reader { is_first, in_main_clause: is_first, in_series: false, found: None };
    for (index, clause) in sentence.split([',', ';', '(']).enumerate() {
        let all: Vec<_> = words(clause).collect();
        let negated_from = all.iter().position(|word| NEGATIONS.contains(word));
        reader.read_clause(&all[..negated_from.unwrap_or(all.len())], index > 0);
        // "Never creates, edits or deletes" goes on denying; "If there is no user," does not.
        if negated_from.is_some() && !CONDITIONS.contains_any(&all) {
            break;
        }
        reader.in_series = is_first && all.len() == 1 && (index == 0 || reader.in_series);
    }
    reader.found
}

struct Reader {
    is_first: bool,
    in_main_clause: bool,
    /// So far the description is a row of verbs: "List, create,".
    in_series: bool,
    found: Option<Verb>,
}

impl Reader {
    fn read_clause(&mut self, words: &[Cow<str>], follows_clause: bool) {
        for (index, word) in words.iter().enumerate() {
            self.in_main_clause &= !SUBORDINATES.contains(word);
            let after = words.get(index + 1).map_or("", AsRef::as_ref);
            let verb = match index.checked_sub(1).map(|before| words[before].as_ref()) {
                Some(before) if JOINS.contains(before) => self.joined(before, word, after),
                Some(_) => None,
                None if follows_clause => self.opens_clause(word, after),
                // "Set `all` to true" speaks to the model, and "Sets the flag" of the tool.
                None => writing_verb(word, after).filter(|_| stem(word) != *word),
            };
            self.note(verb);
        }
        self.note(WRITING.occurs_in(words).then_some(Verb::Writes));
    }

    fn joined(&self, before: &str, word: &str, after: &str) -> Option<Verb> {
        let acts_on_result = self.is_first && PRONOUNS.contains(after);
        let is_the_tools =
            self.in_main_clause || acts_on_result || before == "will" || stem(word) != word;
        writing_verb(word, after).filter(|_| is_the_tools)
    }

    /// After a comma, a word without an object is more likely an item in a list of things.
    fn opens_clause(&self, word: &str, after: &str) -> Option<Verb> {
        let verb =
            Verb::in_prose(word).or_else(|| Verb::of_gerund(word)).filter(|it| it.may_write())?;
        let is_imperative = Verb::of(word).is_some();
        (self.in_series || is_object(after) && (self.in_main_clause || !is_imperative))
            .then_some(verb)
    }

    fn note(&mut self, verb: Option<Verb>) {
        self.found = self.found.filter(|known| *known == Verb::Destroys).or(verb).or(self.found);
    }
}

/// A word that could also be a noun needs an object to count.
fn writing_verb(word: &str, after: &str) -> Option<Verb> {
    Verb::in_prose(word).filter(|verb| verb.surely_writes() || verb.may_write() && is_object(after))
}

fn is_object(word: &str) -> bool {
    OBJECTS.contains(word) || PRONOUNS.contains(word)
}
