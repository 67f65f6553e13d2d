//! What calling a tool does, judged from its name, description and parameters and never from its
//! annotations. To call a writing tool `read` is the one grave error, so any sign of writing wins
//! and doubt gives `unknown`.

mod deeds;
mod parameters;
mod prose;
mod verbs;

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::prose::Prose;
use self::verbs::Verb;
use super::schema::Parameter;
use super::words::{PhraseList, name_words, stem};
use crate::base::word_list::WordList;

static CONJUNCTIONS: WordList = WordList::new("and or then");
static QUERY_LANGUAGES: WordList =
    WordList::new("sql cypher graphql sparql database db sqlite postgres postgresql mysql");
/// Verbs that destroy only some of their objects: a table, but not a file dropped on a page.
static MILD: WordList = WordList::new("drop clear reset flush truncate");
static STORES: WordList = WordList::new(
    "table database db collection index schema column view bucket data history memory queue log \
     logs cache all hard git records messages keys",
);
/// To remove one of these loses nothing that is hard to get back.
static TRIFLES: WordList = WordList::new(
    "background duplicates whitespace formatting reaction filter highlight breakpoint selection \
     watcher label labels tag tags star assignee reviewer",
);
static SOFTENERS: WordList = WordList::new("soft trash bin archive preview simulate dry");
/// What can be converted or resolved without changing anything, unlike a lead or a ticket.
static VALUES: WordList = WordList::new(
    "time timezone date unit units currency temperature color coordinates id name hostname dns",
);
static ON_SCREEN: WordList = WordList::new("notification dialog toast alert popup message window");
static CHECKING_IN: PhraseList =
    PhraseList::new("check in, check out, check off, checks in, checks out, checks off");
static DELIVERED: WordList = WordList::new("message messages entry entries event events records");
static KNOWLEDGE: WordList = WordList::new("information details");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    Destructive,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub effect: Effect,
    /// Destroying is the tool's stated job, and not one of several or a guess.
    pub plainly_destructive: bool,
    /// It writes by its wording, and not only when a parameter asks for that.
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

pub fn classify(name: &str, description: &str, parameters: &[Parameter]) -> Verdict {
    let signs = Signs::new(name, description, parameters);
    let writing = signs.writing_verbs();
    let effect = signs.effect(&writing);
    Verdict {
        effect,
        plainly_destructive: effect == Effect::Destructive && signs.is_plain(),
        always_writes: !writing.is_empty(),
    }
}

/// Whether a word of a name tells what is done, and not what it is done to.
pub fn is_verb(word: &str) -> bool {
    Verb::of(word).is_some()
}

struct Signs<'a> {
    name: Vec<String>,
    /// The verbs of the name, with their places in it.
    verbs: Vec<(usize, Verb)>,
    prose: Prose<'a>,
    parameters: &'a [Parameter<'a>],
}

impl<'a> Signs<'a> {
    fn new(name: &str, description: &'a str, parameters: &'a [Parameter<'a>]) -> Self {
        let name = name_words(name);
        let verbs = name.iter().enumerate().filter_map(|(at, word)| Some((at, Verb::of(word)?)));
        Self { verbs: verbs.collect(), name, prose: Prose::read(description), parameters }
    }

    fn writing_verbs(&self) -> Vec<Verb> {
        let lead = self.prose.lead.filter(|verb| self.lead_writes(*verb));
        self.name_writes().chain(lead).chain(self.prose.also).collect()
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

    /// The verbs of writing in the name that stand as verbs, unlike `reset` in `get_reset_status`.
    fn name_writes(&self) -> impl Iterator<Item = Verb> {
        let told_reading = self.prose.opens_with_reading();
        let first_read = self.verbs.iter().find(|(_, verb)| verb.reads());
        let stands_as_verb = move |&&(at, verb): &&(usize, Verb)| match first_read {
            _ if at > 0 && CONJUNCTIONS.contains(&self.name[at - 1]) => true,
            Some(&(read_at, read)) if read_at < at => {
                let ends_name = at + 1 == self.name.len() && verb.surely_writes();
                match read {
                    Verb::Reads => ends_name && !told_reading,
                    _ => ends_name || !told_reading && !self.prose.answers,
                }
            }
            Some(_) => verb.surely_writes() || !told_reading,
            None => verb.surely_writes() || !told_reading || self.name.len() == 1,
        };
        self.verbs
            .iter()
            .filter(|(_, verb)| verb.may_write())
            .filter(stands_as_verb)
            .map(|(_, verb)| *verb)
    }

    /// "Select rows" opens a description as "Select an option" does, and only the latter writes.
    fn lead_writes(&self, lead: Verb) -> bool {
        lead.may_write() && !(self.prose.says_read_only && self.opens("select"))
    }

    fn reads(&self) -> bool {
        if self.prose.says_read_only {
            return true;
        }
        if self.runs_a_program() || self.reading_verb_misleads() {
            return false;
        }
        let told_reading = self.prose.opens_with_reading();
        let not_denied = told_reading || self.prose.lead.is_none();
        let telling = self.verbs.iter().find(|(_, verb)| *verb != Verb::WritesOrNames);
        match telling {
            Some((_, Verb::Reads) | (0, Verb::ReadsOrNames)) => not_denied,
            Some(&(at, Verb::OpenEnded)) => {
                let informs = self.prose.answers && KNOWLEDGE.contains_any(&self.prose.opening);
                at > 0 && (told_reading || informs) || self.maps_a_value(at)
            }
            Some(&(at, _)) if self.name[at] == "search" && at + 1 < self.name.len() => not_denied,
            _ => told_reading || self.prose.answers,
        }
    }

    fn maps_a_value(&self, verb_at: usize) -> bool {
        ["convert", "resolve"].contains(&self.name[verb_at].as_str())
            && self.name.last().is_some_and(|object| VALUES.contains(object))
            && !self.is_named("by")
    }

    fn runs_a_program(&self) -> bool {
        let queries = self.is_named("query") || self.opens("query") || self.verbs.is_empty();
        let is_bare = self.prose.opening.len() < 3 && self.name.len() == 1;
        let takes_query = self.top_level().any(|it| ["query", "q"].contains(&it.name))
            || self.parameters.is_empty() && self.is_named("query");
        let names_language = QUERY_LANGUAGES.contains_any(&self.name)
            || QUERY_LANGUAGES.contains_any(&self.prose.opening);
        queries && takes_query && (names_language || is_bare)
            || self.top_level().any(parameters::is_open_ended) && !self.mentions("whether")
    }

    fn reading_verb_misleads(&self) -> bool {
        let checks_in = CHECKING_IN.occurs_in(&self.name)
            || self.opens("check") && CHECKING_IN.occurs_in(&self.prose.opening);
        let shows = self.is_named("show") || self.is_named("display");
        let downloads = self.is_named("download") || self.opens("download");
        let unpacks = ["archive", "zip", "tar"].iter().any(|word| self.mentions(word));
        // What a consumer reads is marked as delivered, and others of its group never get it.
        let consumes = DELIVERED.contains_any(&self.prose.opening)
            && self.top_level().any(parameters::names_consumer);
        checks_in
            || consumes
            || shows && ON_SCREEN.contains_any(&self.name)
            || downloads && !self.prose.returns_content
            || self.is_named("extract") && unpacks
            || self.is_named("fetch") && (self.is_named("git") || self.mentions("refs"))
    }

    fn loses_data(&self) -> bool {
        let loses = |word: Cow<str>| match word.as_ref() {
            "remove" => !TRIFLES.contains_any(&self.name),
            mild if MILD.contains(mild) => STORES.contains_any(&self.name),
            other => Verb::of(other) == Some(Verb::Destroys),
        };
        let mut told = self.name.iter().map(String::as_str).chain(self.opening()).map(stem);
        self.prose.says_final || told.any(loses)
    }

    fn is_plain(&self) -> bool {
        let named = self.name_writes().next() == Some(Verb::Destroys);
        let told = self.prose.lead == Some(Verb::Destroys);
        let is_mild = MILD.contains_any(&self.name) && !self.is_named("drop");
        let softened = is_mild || SOFTENERS.contains_any(&self.prose.opening);
        (named || told) && !self.prose.opens_with_reading() && (self.prose.says_final || !softened)
    }

    fn top_level(&self) -> impl Iterator<Item = &Parameter<'a>> {
        // Many servers wrap all their parameters in one object.
        let wrapped = self.parameters.iter().filter(|it| it.depth == 1).count() == 1;
        self.parameters.iter().filter(move |it| it.depth <= 1 + usize::from(wrapped))
    }

    fn opening(&self) -> impl Iterator<Item = &str> {
        self.prose.opening.iter().map(AsRef::as_ref)
    }

    fn opens(&self, verb: &str) -> bool {
        self.opening().next().is_some_and(|first| stem(first) == verb)
    }

    fn is_named(&self, word: &str) -> bool {
        self.name.iter().any(|it| it == word)
    }

    fn mentions(&self, word: &str) -> bool {
        self.is_named(word) || self.opening().any(|it| it == word)
    }
}

#[cfg(test)]
mod tests;
