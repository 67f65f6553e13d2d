//! Finds the tools of a server whose names do not tell them apart.

use foldhash::HashMap;

use super::tool::Tool;
use crate::base::word_list::WordList;

/// Each row holds verbs that a model cannot tell apart without a description.
static VERB_FAMILIES: [WordList; 6] = [
    WordList::new("get read fetch retrieve describe show view inspect list browse"),
    WordList::new("search find query lookup filter"),
    WordList::new("create add insert new make"),
    WordList::new("update edit modify change set replace upsert write save"),
    WordList::new("delete remove destroy erase drop purge"),
    WordList::new("run execute exec invoke call evaluate"),
];

/// Words that make a second name without saying what differs.
static QUALIFIERS: WordList = WordList::new(
    "a an the all full raw info information detail details detailed data content contents advanced \
     simple basic quick smart extended enhanced ex v1 v2 v3 2 legacy alt",
);

/// For each tool, the name of one that a model could take for it.
pub fn rivals<'a>(tools: &[Tool<'a>]) -> Vec<Option<&'a str>> {
    let meanings: Vec<_> = tools.iter().map(meaning).collect();
    let mut holders: HashMap<_, Vec<&str>> = HashMap::default();
    for (tool, meaning) in tools.iter().zip(&meanings) {
        let names = holders.entry(meaning).or_default();
        // Two names are enough to give each tool another.
        if names.len() < 2 && !names.contains(&tool.name) {
            names.push(tool.name);
        }
    }
    let rival = |(tool, meaning): (&Tool, &Vec<&str>)| {
        holders[meaning].iter().copied().find(|name| *name != tool.name && !meaning.is_empty())
    };
    tools.iter().zip(&meanings).map(rival).collect()
}

/// The words of a name without its qualifiers, and with each verb as the first of its family.
fn meaning<'t>(tool: &'t Tool) -> Vec<&'t str> {
    let fold = |word: &'t String| {
        let family = VERB_FAMILIES.iter().find(|family| family.contains(word));
        family.and_then(|family| family.iter().next()).unwrap_or(word.as_str())
    };
    tool.name_words.iter().filter(|word| !QUALIFIERS.contains(word)).map(fold).collect()
}
