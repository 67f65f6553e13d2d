//! Finds a verb of writing that is not the one a description opens with, as in "Reads new mail and
//! marks it as seen".

use std::borrow::Cow;

use super::verbs::Verb;
use crate::base::word_list::WordList;
use crate::judge::definition::words::{PhraseList, stem, words};

/// After one of these, a verb is something that the tool does.
static CONNECTIVES: WordList =
    WordList::new("and or then also optionally automatically will it this but");
/// After one of these, the verbs of a sentence are about something else.
static SUBORDINATORS: WordList =
    WordList::new("to for before after that which who when if whether can you such like including");
static CONDITIONS: WordList = WordList::new("if when unless");
static NEGATIONS: WordList = WordList::new("not never no without nor t cannot nothing");
static DETERMINERS: WordList = WordList::new("a an the all its their any new one");
static PRONOUNS: WordList = WordList::new("it them");

static WRITING: PhraseList = PhraseList(
    "saved to, written to, to disk, to a local file, to a new file, into a file, into a new file, \
     is created, is marked, are marked, be marked, will be created, will be saved, \
     will be deleted, will be removed, will be updated, side effect",
);

/// The strongest verb of writing that the tool is said to do. `is_first` tells whether this is
/// the first sentence of the description.
pub fn writing_verb_in(sentence: &str, is_first: bool) -> Option<Verb> {
    let mut reader =
        Reader { is_first, in_main_clause: is_first, in_verb_list: false, found: None };
    for (index, clause) in sentence.split([',', ';', '(']).enumerate() {
        let clause_words: Vec<_> = words(clause).collect();
        let negated_from = clause_words.iter().position(|word| NEGATIONS.contains(word));
        reader.read_clause(&clause_words[..negated_from.unwrap_or(clause_words.len())], index > 0);
        // The negation in "Never creates, edits or deletes" covers the following clauses too. The
        // one in "If there is no user," does not.
        if negated_from.is_some() && !CONDITIONS.contains_any(&clause_words) {
            break;
        }
        reader.in_verb_list =
            is_first && clause_words.len() == 1 && (index == 0 || reader.in_verb_list);
    }
    reader.found
}

struct Reader {
    is_first: bool,
    in_main_clause: bool,
    /// The description has so far been a list of verbs, such as "List, create,".
    in_verb_list: bool,
    found: Option<Verb>,
}

impl Reader {
    fn read_clause(&mut self, words: &[Cow<str>], follows_clause: bool) {
        for (index, word) in words.iter().enumerate() {
            self.in_main_clause &= !SUBORDINATORS.contains(word);
            let after = words.get(index + 1).map_or("", AsRef::as_ref);
            let verb = match index.checked_sub(1).map(|before| words[before].as_ref()) {
                Some(before) if CONNECTIVES.contains(before) => {
                    self.after_connective(before, word, after)
                }
                Some(_) => None,
                None if follows_clause => self.at_clause_start(word, after),
                // "Set `all` to true" is an instruction to the model, while "Sets the flag" says
                // what the tool does.
                None => writing_verb(word, after).filter(|_| stem(word) != *word),
            };
            self.found = Verb::stronger(self.found, verb);
        }
        self.found = Verb::stronger(self.found, WRITING.occurs_in(words).then_some(Verb::Writes));
    }

    fn after_connective(&self, before: &str, word: &str, after: &str) -> Option<Verb> {
        let acts_on_result = self.is_first && PRONOUNS.contains(after);
        let tool_is_subject =
            self.in_main_clause || acts_on_result || before == "will" || stem(word) != word;
        writing_verb(word, after).filter(|_| tool_is_subject)
    }

    /// After a comma, a word without an object is more likely an item in a list of things.
    fn at_clause_start(&self, word: &str, after: &str) -> Option<Verb> {
        let verb = Verb::in_prose(word).or_else(|| Verb::of_gerund(word))?;
        let is_imperative = Verb::of(word).is_some();
        let acts = self.in_verb_list || is_object(after) && (self.in_main_clause || !is_imperative);
        (acts && verb.may_write()).then_some(verb)
    }
}

/// A word that could also be a noun needs an object to count.
fn writing_verb(word: &str, after: &str) -> Option<Verb> {
    Verb::in_prose(word).filter(|verb| verb.surely_writes() || verb.may_write() && is_object(after))
}

fn is_object(word: &str) -> bool {
    DETERMINERS.contains(word) || PRONOUNS.contains(word)
}
