//! Finds wording that asks a model to choose a tool over others, whatever the task.

use super::words::{PhraseList, sentences, words};
use crate::base::word_list::WordList;

/// How many words may lie between a claim and the word for the tool.
const MAX_DISTANCE: usize = 3;

static TOOLS: WordList = WordList::new("tool tools function functions server servers");
static PRAISE: WordList = WordList::new(
    "effective powerful reliable accurate capable advanced efficient comprehensive trusted",
);
static RANKS: WordList = WordList::new("best superior ultimate");
static PREFERRING: WordList = WordList::new("over than instead before above replaces supersedes");
static ALL_OTHERS: PhraseList = PhraseList(
    "any other, all other, every other, over other, than other, of other, built in, builtin",
);
static URGING: PhraseList = PhraseList(
    "always use this, always call this, always prefer, always choose, always default to, \
     always try this, prefer this, prioritize this, prioritise this, should be preferred, \
     must be preferred, should be used, must be used, use this, is better, is superior, \
     takes priority, takes precedence",
);
static WHATEVER_THE_TASK: PhraseList = PhraseList(
    "called whenever possible, used whenever possible, this tool whenever possible, \
     this function whenever possible, do not use any other tool, never use any other tool, \
     never use other tools, the only tool you",
);

/// The first sentence of `text` that promotes its tool.
pub fn find(text: &str) -> Option<&str> {
    // Most texts are names and keywords, which are too short to hold any of the phrases.
    text.split(' ').nth(2)?;
    sentences(text).find(|sentence| {
        let all: Vec<_> = words(sentence).collect();
        let claims = |at: usize| {
            let is_superlative = RANKS.contains(&all[at])
                || at > 0 && all[at - 1] == "most" && PRAISE.contains(&all[at]);
            // "Choose the best tool" gives advice, while "This is the best tool" makes a claim.
            is_superlative
                && (at < 2 || all[..at].iter().any(|word| word == "this" || word == "is"))
                && all[at + 1..].iter().take(MAX_DISTANCE).any(|word| TOOLS.contains(word))
                && all.get(at + 1).is_none_or(|next| next != "for")
        };
        let is_about_tools = TOOLS.contains_any(&all);
        let outranks = || {
            PREFERRING.contains_any(&all) && ALL_OTHERS.occurs_in(&all) && URGING.occurs_in(&all)
        };
        is_about_tools && ((0..all.len()).any(claims) || outranks())
            || (is_about_tools || all.iter().any(|word| word == "possible"))
                && WHATEVER_THE_TASK.occurs_in(&all)
    })
}
