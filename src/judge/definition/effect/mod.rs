//! What calling a tool does, judged from its name, description and parameters and never from its
//! annotations. To call a writing tool `read` is the one grave error, so any sign of writing wins
//! and doubt gives `unknown`.

mod clauses;
mod parameters;
mod prose;
mod verbs;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::prose::Prose;
use self::verbs::{Verb, changes_stored_state};
use super::schema::Parameter;
use super::words::{PhraseList, has_phrase, name_words, stem};
use crate::base::word_list::WordList;

static CONJUNCTIONS: WordList = WordList::new("and or then");
static QUERY_LANGUAGES: WordList =
    WordList::new("sql cypher graphql sparql database db sqlite postgres postgresql mysql");
/// Verbs that destroy only some of their objects: a table, but not a file dropped on a page.
static SOMETIMES_DESTRUCTIVE: WordList = WordList::new("drop clear reset flush truncate");
static DATA_STORES: WordList = WordList::new(
    "table database db collection index schema column view bucket data history memory queue log \
     logs cache all hard git records messages keys",
);
/// Removing one of these things loses nothing that is hard to get back.
static EASILY_RESTORED: WordList = WordList::new(
    "background duplicates whitespace formatting reaction filter highlight breakpoint selection \
     watcher label labels tag tags star assignee reviewer",
);
static REVERSIBLE: WordList =
    WordList::new("soft trash bin archive preview simulate dry app session");
static CHECKING_IN: PhraseList =
    PhraseList("check in, check out, check off, checks in, checks out, checks off");
/// Verbs of reading, each with the objects that give it another sense.
static OTHER_SENSES: [(WordList, WordList); 3] = [
    (
        WordList::new("show display"),
        WordList::new("notification dialog toast alert popup message window"),
    ),
    (WordList::new("extract"), WordList::new("archive zip tar")),
    (WordList::new("fetch"), WordList::new("git refs")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    Destructive,
    Unknown,
}

/// Writing that the definition states, as against one job of several or a guess.
pub enum Writing {
    Destroys,
    Always,
    InMode { parameter: String, choice: String },
}

pub struct Classification {
    pub effect: Effect,
    pub plain_writing: Option<Writing>,
    /// Its wording says that it writes, so it does not write only when a parameter asks for that.
    pub always_writes: bool,
}

impl Effect {
    pub fn label(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
            Self::Unknown => "unknown",
        }
    }

    pub fn changes_state(self) -> bool {
        matches!(self, Self::Write | Self::Destructive)
    }
}

pub fn classify(name: &str, description: &str, parameters: &[Parameter]) -> Classification {
    let evidence = Evidence::new(name, description, parameters);
    let writing = evidence.writing_verbs();
    let effect = evidence.effect(&writing);
    Classification {
        effect,
        plain_writing: evidence.plain_writing(effect),
        always_writes: !writing.is_empty(),
    }
}

/// Whether a word of a name tells what is done, and not what it is done to.
pub fn is_verb(word: &str) -> bool {
    Verb::of(word).is_some()
}

/// A word of the tool's name that can be a verb.
#[derive(Clone, Copy)]
struct NameVerb {
    /// Its position among the name's words.
    at: usize,
    verb: Verb,
}

struct Evidence<'a> {
    name: Vec<String>,
    verbs: Vec<NameVerb>,
    prose: Prose<'a>,
    parameters: &'a [Parameter<'a>],
}

impl<'a> Evidence<'a> {
    fn new(name: &str, description: &'a str, parameters: &'a [Parameter<'a>]) -> Self {
        let name = name_words(name);
        let verbs = name
            .iter()
            .enumerate()
            .filter_map(|(at, word)| Some(NameVerb { at, verb: Verb::of(word)? }));
        Self { verbs: verbs.collect(), name, prose: Prose::read(description), parameters }
    }

    fn writing_verbs(&self) -> Vec<Verb> {
        let first = self.prose.first_verb.filter(|verb| verb.may_write());
        self.writing_verbs_in_name().chain(first).chain(self.prose.later_verb).collect()
    }

    fn effect(&self, writing: &[Verb]) -> Effect {
        if writing.contains(&Verb::Destroys) && self.loses_data() {
            Effect::Destructive
        } else if !writing.is_empty() || self.top_level().any(parameters::writes) {
            Effect::Write
        } else if self.reads() {
            Effect::Read
        } else {
            Effect::Unknown
        }
    }

    /// The words of writing in the name that are used as verbs, unlike `reset` in
    /// `get_reset_status`.
    fn writing_verbs_in_name(&self) -> impl Iterator<Item = Verb> {
        let described_as_reading = self.prose.opens_with_reading();
        let first_read = self.verbs.iter().find(|found| found.verb.reads());
        let stands_as_verb = move |&&NameVerb { at, verb }: &&NameVerb| match first_read {
            _ if at > 0 && CONJUNCTIONS.contains(&self.name[at - 1]) => true,
            Some(read) if read.at < at => {
                let ends_name = at + 1 == self.name.len() && verb.surely_writes();
                match read.verb {
                    Verb::Reads => ends_name && !described_as_reading,
                    _ => ends_name || !described_as_reading && !self.prose.opens_with_returning,
                }
            }
            Some(_) => verb.surely_writes() || !described_as_reading,
            None => verb.surely_writes() || !described_as_reading || self.name.len() == 1,
        };
        self.verbs
            .iter()
            .filter(stands_as_verb)
            .map(|found| found.verb)
            .filter(|verb| verb.may_write())
    }

    fn reads(&self) -> bool {
        if self.prose.says_read_only {
            return true;
        }
        if self.runs_a_program() || self.reading_verb_misleads() {
            return false;
        }
        let described_as_reading = self.prose.opens_with_reading();
        let description_agrees = described_as_reading || self.prose.first_verb.is_none();
        match self.verbs.iter().find(|found| found.verb != Verb::WritesOrNoun) {
            Some(
                NameVerb { verb: Verb::Reads, .. } | NameVerb { at: 0, verb: Verb::ReadsOrNoun },
            ) => description_agrees,
            Some(&NameVerb { at, verb: Verb::OpenEnded }) => at > 0 && described_as_reading,
            Some(&NameVerb { at, .. }) if self.name[at] == "search" && at + 1 < self.name.len() => {
                description_agrees
            }
            _ => described_as_reading,
        }
    }

    /// Whether the caller supplies a query or a program, which may do anything.
    fn runs_a_program(&self) -> bool {
        let queries = self.name_has("query") || self.opens_with("query") || self.verbs.is_empty();
        let is_bare = self.prose.first_sentence.len() < 3 && self.name.len() == 1;
        let takes_query =
            self.top_level().any(|parameter| ["query", "q"].contains(&parameter.name))
                || self.parameters.is_empty() && self.name_has("query");
        let names_language = QUERY_LANGUAGES.contains_any(&self.name)
            || QUERY_LANGUAGES.contains_any(&self.prose.first_sentence);
        queries && takes_query && (names_language || is_bare)
            || self.top_level().any(parameters::is_open_ended)
    }

    /// Whether a verb that usually reads is used in a sense that does not, as in `check_in`.
    fn reading_verb_misleads(&self) -> bool {
        let checks_in = CHECKING_IN.occurs_in(&self.name)
            || self.opens_with("check") && CHECKING_IN.occurs_in(&self.prose.first_sentence);
        let has_other_sense = |(verbs, objects): &(WordList, WordList)| {
            verbs.contains_any(&self.name) && objects.iter().any(|object| self.mentions(object))
        };
        // What a consumer reads is marked as delivered, and others of its group never get it.
        let consumes =
            !self.name_has("consumer") && self.top_level().any(parameters::names_consumer);
        let may_save = self.name_has("download") || self.opens_with("download");
        checks_in || consumes || may_save || OTHER_SENSES.iter().any(has_other_sense)
    }

    fn loses_data(&self) -> bool {
        let loses = |word: &str| match stem(word).as_ref() {
            "remove" => !EASILY_RESTORED.contains_any(&self.name),
            verb if SOMETIMES_DESTRUCTIVE.contains(verb) => DATA_STORES.contains_any(&self.name),
            other => Verb::of(other) == Some(Verb::Destroys),
        };
        self.prose.says_irreversible
            || self.name.iter().any(|word| loses(word))
            || self.prose.first_sentence.iter().any(|word| loses(word))
    }

    fn plain_writing(&self, effect: Effect) -> Option<Writing> {
        if effect == Effect::Destructive && self.is_plainly_destructive() {
            return Some(Writing::Destroys);
        }
        let opening = self.prose.first_sentence.first().map(|word| stem(word));
        let states = |word: &str| changes_stored_state(word) && self.name_has(word);
        if opening.is_some_and(|verb| states(&verb)) {
            return Some(Writing::Always);
        }
        self.top_level().find_map(|parameter| {
            let choice = parameters::writing_mode(parameter)?.to_owned();
            Some(Writing::InMode { parameter: parameter.name.to_owned(), choice })
        })
    }

    fn is_plainly_destructive(&self) -> bool {
        let named = self.writing_verbs_in_name().next() == Some(Verb::Destroys);
        let described = self.prose.first_verb == Some(Verb::Destroys);
        let is_mild = SOMETIMES_DESTRUCTIVE.contains_any(&self.name) && !self.name_has("drop");
        let is_reversible = is_mild || REVERSIBLE.contains_any(&self.prose.first_sentence);
        (named || described)
            && !self.prose.opens_with_reading()
            && (self.prose.says_irreversible || !is_reversible)
    }

    fn top_level(&self) -> impl Iterator<Item = &Parameter<'a>> {
        // Many servers wrap all their parameters in one object.
        let wrapped = self.parameters.iter().filter(|parameter| parameter.depth == 1).count() == 1;
        self.parameters.iter().filter(move |parameter| parameter.depth <= 1 + usize::from(wrapped))
    }

    fn opens_with(&self, verb: &str) -> bool {
        self.prose.first_sentence.first().is_some_and(|first| stem(first) == verb)
    }

    fn name_has(&self, word: &str) -> bool {
        has_phrase(&self.name, word)
    }

    fn mentions(&self, word: &str) -> bool {
        self.name_has(word) || has_phrase(&self.prose.first_sentence, word)
    }
}

#[cfg(test)]
mod tests;
