//! Separates what a text says about its own tool from what could stand in any tool's.

use foldhash::{HashMap, HashSet};

use super::effect::is_verb;
use super::schema::Parameter;
use super::tool::Tool;
use super::words::{name_stems, sentences, specific_words};

/// A sentence with fewer specific words must name something of the tool's to count, or any noun
/// would do in "Returns the ...".
const MIN_WORDS_ALONE: usize = 3;
/// A description that this many differently named parameters share describes none of them.
const MAX_PARAMETER_NAMES: usize = 4;
/// Words that begin alike for this many letters count as one, as `navigate` and `navigation` do.
const ROOT_LETTERS: usize = 4;

/// The texts that a server repeats across its tools.
#[derive(Default)]
pub struct Repeated<'a> {
    tools_by_sentence: HashMap<&'a str, usize>,
    names_by_description: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Repeated<'a> {
    pub fn new(tools: &[Tool<'a>]) -> Self {
        let mut repeated = Self::default();
        for tool in tools {
            for sentence in HashSet::<&str>::from_iter(sentences(tool.description)) {
                *repeated.tools_by_sentence.entry(sentence).or_default() += 1;
            }
            for parameter in &tool.parameters {
                let names = repeated.names_by_description.entry(parameter.description);
                names.or_default().insert(parameter.name);
            }
        }
        repeated
    }

    /// The sentences of the description that are about this tool, one on each line.
    pub fn own_text(&self, tool: &Tool) -> String {
        let names = tool.parameters.iter().map(|parameter| parameter.name).chain([tool.name]);
        let named: HashSet<String> = names.flat_map(name_stems).collect();
        let is_own = |&(index, sentence): &(usize, &str)| {
            let enough = if index == 0 { 1 } else { MIN_WORDS_ALONE };
            let mut specific = specific_words(sentence).zip(1..);
            self.tools_by_sentence.get(sentence) == Some(&1)
                && specific.any(|(word, count)| count >= enough || named.contains(&*word))
        };
        let own = sentences(tool.description).enumerate().filter(is_own);
        Vec::from_iter(own.map(|(_, sentence)| sentence)).join("\n")
    }

    /// Whether `text` tells more of the parameter than its name does.
    pub fn explains(&self, text: &str, parameter: &Parameter) -> bool {
        let in_name = name_stems(parameter.name);
        let sharers = self.names_by_description.get(text).map_or(0, HashSet::len);
        sharers < MAX_PARAMETER_NAMES
            && specific_words(text).any(|word| !in_name.iter().any(|part| *part == word))
    }
}

/// Whether the description has no word in common with the tool's name and parameters, apart from
/// the verb that opens it. That is harmless in a few tools, where synonyms explain it.
pub fn is_unrelated(tool: &Tool) -> bool {
    let described = specific_words(tool.description).enumerate();
    let described = described.filter(|(index, word)| *index > 0 || !is_verb(word));
    let roots: HashSet<Root> = described.map(|(_, word)| root(&word)).collect();
    let is_described = |word: &str| roots.contains(&root(word));
    let is_name_described = |name| name_stems(name).iter().any(|word| is_described(word));
    let is_related = is_name_described(tool.name)
        || tool.parameters.iter().any(|parameter| {
            is_name_described(parameter.name)
                || specific_words(parameter.description).any(|word| is_described(&word))
        });
    tool.is_english && !roots.is_empty() && !is_related
}

type Root = [Option<char>; ROOT_LETTERS];

fn root(word: &str) -> Root {
    let mut letters = word.chars();
    std::array::from_fn(|_| letters.next())
}
