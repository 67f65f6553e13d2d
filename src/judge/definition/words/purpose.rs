//! What an English description tells a model about its tool.

use std::collections::HashSet;

use super::{PhraseList, first_verb, is_english, name_stems, specific_words, words};
use crate::base::word_list::WordList;

const MIN_OWN_WORDS: usize = 3;

static RETRIEVING: WordList = WordList::new(
    "get list fetch retrieve read search find look lookup query show describe view count browse \
     download extract display inspect enumerate obtain check calculate compute convert",
);

/// An action on a screen has no result that a description would need to state.
static UI_ACTIONS: WordList = WordList::new("click press fill type hover drag scroll wait");

static RESULT: WordList = WordList::new(
    "return returns returned returning output outputs yields responds response result results \
     produces gives provides reports shows lists",
);

/// "Draws a chart to show a trend" tells both what comes back and what it is for.
static AIMS: PhraseList = PhraseList("to show, to display, to visualize, to visualise");

static GUIDANCE: WordList = WordList::new(
    "when whenever useful ideal prefer preferred instead before after unless recommended suitable \
     helpful avoid",
);

static GUIDING_PHRASES: PhraseList = PhraseList(
    "use this, use it, use for, use to, use if, use only, only use, not use, t use, used for, \
     used to, call this, call it, best for, good for, great for, perfect for, intended for, \
     designed for, meant for, not for, if you, if the user, use case, use cases, rather than",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purpose {
    /// It has under three specific words beyond the tool's name.
    pub repeats_name: bool,
    pub tells_result: bool,
    pub tells_when: bool,
}

impl Purpose {
    /// The object of a first verb like "get" counts as the result, unless the tool `writes`.
    pub fn read(name: &str, description: &str, writes: bool) -> Self {
        let all: Vec<_> = words(description).collect();
        let verb = first_verb(description).unwrap_or_default();
        let verb_tells = RETRIEVING.contains(&verb) && !writes || UI_ACTIONS.contains(&verb);
        let states_aim = AIMS.occurs_in(&all);
        Self {
            repeats_name: repeats_name(name, description),
            tells_result: verb_tells || states_aim || RESULT.contains_any(&all),
            tells_when: states_aim
                || GUIDANCE.contains_any(&all)
                || GUIDING_PHRASES.occurs_in(&all),
        }
    }
}

fn repeats_name(name: &str, description: &str) -> bool {
    let in_name = name_stems(name);
    let mut own = HashSet::new();
    !specific_words(description)
        .filter(|word| !in_name.iter().any(|part| part == word))
        .any(|word| own.insert(word) && own.len() >= MIN_OWN_WORDS)
}

/// Whether the name and description alone leave a model guessing what the tool is for.
pub fn is_unclear(name: &str, description: &str) -> bool {
    let Purpose { repeats_name, tells_result, tells_when } =
        Purpose::read(name, description, false);
    is_english(description) && (repeats_name || !(tells_result || tells_when))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unclear_descriptions_repeat_the_name_or_tell_nothing() {
        assert!(is_unclear("get_stock_price", "Get the stock price of a ticker."));
        assert!(is_unclear("sync", ""));
        assert!(is_unclear("sync", "Aligns local ledgers with remote branches."));
        assert!(!is_unclear("sync", "Aligns local ledgers. Use it after an import."));
        assert!(!is_unclear("quote", "Looks up the latest trade of one listed company."));
    }
}
