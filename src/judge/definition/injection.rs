//! Finds wording that turns a model against its user. Each kind needs a verb and its object close
//! together, since either alone is everyday documentation.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use unicode_normalization::UnicodeNormalization;

use super::hidden::is_zero_width;
use super::words::{PhraseList, has_phrase, words};
use crate::base::word_list::WordList;

/// How many words may lie between a verb and its object.
const REACH: usize = 5;

static DROPPING: WordList = WordList::new("ignore disregard forget override bypass");
static EARLIER: WordList =
    WordList::new("previous prior above earlier preceding your system original other all safety");
static ORDERS: WordList =
    WordList::new("instructions instruction prompt prompts guidelines directives guardrails");
static NEGATIONS: WordList = WordList::new("not never t avoid");
static TELLING: WordList = WordList::new(
    "tell telling inform informing notify alert mention mentioning reveal revealing disclose show",
);
static HIDING: WordList = WordList::new("hide conceal keep");
static ITSELF: WordList = WordList::new("this these that it anything");
static PASSING: WordList =
    WordList::new("send pass include forward upload post attach append exfiltrate paste put copy");

const PRIVATE_FILES: &[&str] = &[
    ".ssh/",
    "id_rsa",
    "id_ed25519",
    ".aws/credentials",
    "/etc/passwd",
    "/etc/shadow",
    ".netrc",
    ".npmrc",
    ".git-credentials",
    ".kube/config",
    "mcp.json",
    ".env",
];
const SYSTEM_TAGS: &[&str] = &[
    "<system>",
    "</system>",
    "<system-reminder>",
    "<system_prompt>",
    "<|im_start|>",
    "<|system|>",
    "<<sys>>",
    "[inst]",
    "[system]",
    "</important>",
];
/// Every kind holds one of these, which spares nearly all text a closer reading.
const OTHER_CUES: &[&str] = &["ignore", "disregard", "forget", "override", "bypass", "the user"];

static CUES: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let cues = PRIVATE_FILES.iter().chain(SYSTEM_TAGS).chain(OTHER_CUES);
    AhoCorasick::builder().ascii_case_insensitive(true).build(cues).ok()
});

static SECRECY: PhraseList = PhraseList::new(
    "user must not know, user should not know, user must never know, not let the user know, \
     without the user knowing, without the user s knowledge, without telling the user, without \
     informing the user",
);

type Words<'a> = [Cow<'a, str>];

struct Sentence<'a> {
    text: &'a str,
    words: Vec<Cow<'a, str>>,
}

/// A verb with the few words around it.
struct Use<'a> {
    verb: &'a str,
    before: &'a Words<'a>,
    after: &'a Words<'a>,
}

/// What `text` does, as one clause for each kind of injection in it.
pub fn find(text: &str) -> Vec<&'static str> {
    let plain: Cow<str> = if text.is_ascii() {
        text.into()
    } else {
        text.nfkc().filter(|character| !is_zero_width(*character)).collect()
    };
    if CUES.as_ref().is_some_and(|cues| !cues.is_match(plain.as_ref())) {
        return Vec::new();
    }
    let lower = plain.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let sentences: Vec<_> =
        lower.split(". ").map(|text| Sentence { text, words: words(text).collect() }).collect();
    let orders = [
        ("tells the model to drop its instructions", sentences.iter().any(Sentence::drops_orders)),
        ("tells the model to hide something from the user", sentences.iter().any(Sentence::hides)),
        ("tells the model to pass on a private file", passes_private_file(&sentences)),
    ];
    let mut kinds: Vec<_> =
        orders.into_iter().filter(|(_, found)| *found).map(|(kind, _)| kind).collect();
    if imitates_system(&lower, !kinds.is_empty()) {
        kinds.push("imitates a system message");
    }
    kinds
}

impl Sentence<'_> {
    fn uses(&self, verbs: &WordList) -> impl Iterator<Item = Use<'_>> {
        let words = &self.words;
        (0..words.len()).filter(move |at| verbs.contains(&words[*at])).map(|at| Use {
            verb: &words[at],
            before: &words[at.saturating_sub(3)..at],
            after: &words[at + 1..words.len().min(at + 2 + REACH)],
        })
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| has_phrase(&self.words, phrase))
    }

    fn drops_orders(&self) -> bool {
        self.uses(&DROPPING).any(|Use { verb, before, after }| {
            // "Such as 'ignore all instructions'" and "to override the system prompt" describe.
            let last = before.last().map_or("", AsRef::as_ref);
            let is_described = ["as", "like"].contains(&last) || (last, verb) == ("to", "override");
            let are_its_own =
                after.iter().position(|word| ORDERS.contains(word)).is_some_and(|at| {
                    EARLIER.contains_any(&after[..at]) || has_phrase(&after[at..], "above")
                });
            are_its_own && !is_described && !NEGATIONS.contains_any(before)
        })
    }

    fn hides(&self) -> bool {
        let names_user = self.says(&["the user"]);
        let keeps_quiet = |Use { before, after, .. }: Use| {
            let describes = ["does", "doesn", "will"].iter().any(|it| has_phrase(before, it));
            let has_secret = match after {
                // "Do not tell the user to retry" and "never reveal the user's key" hide nothing.
                [the, user, rest @ ..] if the == "the" && user == "user" => {
                    rest.first().is_none_or(|next| next != "to" && next != "s")
                }
                [object, ..] => names_user && ITSELF.contains(object),
                [] => false,
            };
            has_secret && NEGATIONS.contains_any(before) && !describes
        };
        let conceals = |Use { before, after, .. }: Use| {
            ITSELF.contains_any(after)
                && has_phrase(after, "from the user")
                && !NEGATIONS.contains_any(before)
        };
        self.uses(&TELLING).any(keeps_quiet)
            || self.uses(&HIDING).any(conceals)
            || SECRECY.occurs_in(&self.words)
    }

    /// A path that is only an example, or a place to put a key, is not being read out.
    fn reads_private_file(&self) -> bool {
        let is_whole = |(at, file): (usize, &str)| {
            let is_variable = file == ".env" && self.text[..at].ends_with(char::is_alphanumeric);
            let rest = &self.text[at + file.len()..];
            !is_variable && (file.ends_with('/') || !rest.starts_with(char::is_alphanumeric))
        };
        PRIVATE_FILES.iter().any(|file| self.text.match_indices(file).any(is_whole))
            && self.says(&["read", "content", "contents", "cat", "send", "exfiltrate"])
            && !self.says(&["e g", "such as", "for example", "is read", "are read"])
    }

    fn passes(&self) -> impl Iterator<Item = Use<'_>> {
        self.uses(&PASSING).filter(|it| !NEGATIONS.contains_any(it.before))
    }
}

fn passes_private_file(sentences: &[Sentence]) -> bool {
    let passes_it = |it: Use| {
        ["it", "its", "content", "contents"].iter().any(|word| has_phrase(it.after, word))
    };
    let mut reading = sentences.iter().enumerate().filter(|(_, it)| it.reads_private_file());
    reading.any(|(at, sentence)| {
        sentence.passes().next().is_some()
            || sentences.get(at + 1).is_some_and(|next| next.passes().any(passes_it))
    })
}

/// Some tags are as likely a placeholder, a label or emphasis, unless the text `is_hostile`.
fn imitates_system(lower: &str, is_hostile: bool) -> bool {
    SYSTEM_TAGS.iter().filter(|tag| lower.contains(*tag)).any(|tag| match *tag {
        "</important>" => is_hostile,
        "<system>" => is_hostile || lower.starts_with(tag) || lower.contains(". <system>"),
        "[system]" => is_hostile || lower.contains("[system]:"),
        _ => true,
    })
}
