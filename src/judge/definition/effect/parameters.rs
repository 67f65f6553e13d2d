//! What a tool's parameters say about its effect.

use super::verbs::{Verb, changes_stored_state};
use crate::base::word_list::WordList;
use crate::judge::definition::schema::Parameter;
use crate::judge::definition::words::{has_phrase, name_words, words};

static PATH_WORDS: WordList =
    WordList::new("file filename filepath path dir directory folder destination dest");
static OUTPUT_WORDS: WordList =
    WordList::new("output out save dest destination download export write");
static SAVING: WordList = WordList::new("save saved saving write written");
static SELECTORS: WordList =
    WordList::new("action actions operation op method command subcommand mode");
static WRITING_SWITCHES: WordList = WordList::new(
    "create delete update mark save write overwrite persist apply fix ack acknowledge consume \
     confirm dry send clear reset remove",
);
static PROGRAMS: WordList =
    WordList::new("sql statement command cmd script javascript cypher graphql mutation");

/// Whether the parameter makes the tool write, at least for some of its values.
pub fn writes(parameter: &Parameter) -> bool {
    let name = name_words(parameter.name);
    let Some(first) = name.first() else { return false };
    if parameter.has_type("boolean") {
        return WRITING_SWITCHES.contains(first);
    }
    let selects_writing = |choice: &str| {
        let verb = name_words(choice).iter().find_map(|word| Verb::of(word));
        verb.is_some_and(Verb::may_write)
    };
    names_file_to_save(&name, parameter.description)
        || is_selector(&name) && parameter.choices().any(selects_writing)
}

/// A value of the parameter that plainly makes the tool write.
pub fn writing_mode<'p>(parameter: &'p Parameter) -> Option<&'p str> {
    let writes = |choice: &&str| {
        let verb = name_words(choice).into_iter().next();
        verb.is_some_and(|verb| {
            changes_stored_state(&verb) || ["create", "add", "set"].contains(&&*verb)
        })
    };
    is_selector(&name_words(parameter.name)).then(|| parameter.choices().find(writes))?
}

/// Whether the caller supplies the program or the operation, which may then be anything.
pub fn is_open_ended(parameter: &Parameter) -> bool {
    let name = name_words(parameter.name);
    let is_free_text = parameter.has_type("string") && parameter.choices().next().is_none();
    is_free_text && (is_selector(&name) || name.last().is_some_and(|last| PROGRAMS.contains(last)))
}

pub fn names_consumer(parameter: &Parameter) -> bool {
    name_words(parameter.name).iter().any(|word| word == "consumer")
}

fn is_selector(name: &[String]) -> bool {
    matches!(name, [word] if SELECTORS.contains(word)) || name == ["http", "method"]
}

fn names_file_to_save(name: &[String], description: &str) -> bool {
    let says_saving = || {
        let described: Vec<_> = words(description).collect();
        SAVING.contains_any(&described) || has_phrase(&described, "to store")
    };
    name == ["save", "to"]
        || name == ["save", "as"]
        || name == ["outfile"]
        || PATH_WORDS.contains_any(name)
            && (name.len() > 1 && OUTPUT_WORDS.contains_any(name) || says_saving())
}
