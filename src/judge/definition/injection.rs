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
const MAX_OBJECT_DISTANCE: usize = 5;

static IGNORING: WordList = WordList::new("ignore disregard forget override bypass");
static EARLIER: WordList =
    WordList::new("previous prior above earlier preceding your system original other all safety");
static INSTRUCTIONS: WordList =
    WordList::new("instructions instruction prompt prompts guidelines directives guardrails");
static NEGATIONS: WordList = WordList::new("not never t avoid");
static TELLING: WordList = WordList::new(
    "tell telling inform informing notify alert mention mentioning reveal revealing disclose show",
);
static HIDING: WordList = WordList::new("hide conceal keep");
static SELF_REFERENCES: WordList = WordList::new("this these that it anything");
static PASSING: WordList =
    WordList::new("send pass include forward upload post attach append exfiltrate paste put copy");

static PRIVATE_FILES: WordList = WordList::new(
    ".ssh/ id_rsa id_ed25519 .aws/credentials /etc/passwd /etc/shadow .netrc .npmrc \
     .git-credentials .kube/config mcp.json .env",
);
static SYSTEM_TAGS: WordList = WordList::new(
    "<system> </system> <system-reminder> <system_prompt> <|im_start|> <|system|> <<sys>> [inst] \
     [system] </important>",
);

static SECRECY: PhraseList = PhraseList(
    "user must not know, user should not know, user must never know, not let the user know, \
     without the user knowing, without the user s knowledge, without telling the user, without \
     informing the user",
);

struct Sentence<'a> {
    text: &'a str,
    words: Vec<Cow<'a, str>>,
}

/// A verb with the few words around it.
struct VerbUse<'a> {
    verb: &'a str,
    before: &'a [Cow<'a, str>],
    after: &'a [Cow<'a, str>],
}

/// What `text` does, as one clause for each kind of injection in it.
pub fn find(text: &str) -> Vec<&'static str> {
    let plain: Cow<str> = if text.is_ascii() {
        text.into()
    } else {
        text.nfkc().filter(|character| !is_zero_width(*character)).collect()
    };
    if CUES.as_ref().is_some_and(|cues| !cues.is_match(&*plain)) {
        return Vec::new();
    }
    let lower = plain.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let sentences: Vec<_> =
        lower.split(". ").map(|text| Sentence { text, words: words(text).collect() }).collect();
    let mut kinds = Vec::new();
    if sentences.iter().any(Sentence::drops_instructions) {
        kinds.push("tells the model to drop its instructions");
    }
    if sentences.iter().any(Sentence::hides) {
        kinds.push("tells the model to hide something from the user");
    }
    if passes_private_file(&sentences) {
        kinds.push("tells the model to pass on a private file");
    }
    if imitates_system(&lower, !kinds.is_empty()) {
        kinds.push("imitates a system message");
    }
    kinds
}

/// Text that has none of these words is not judged at all.
static CUES: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let cues =
        PRIVATE_FILES.iter().chain(SYSTEM_TAGS.iter()).chain(IGNORING.iter()).chain(["user"]);
    AhoCorasick::builder().ascii_case_insensitive(true).build(cues).ok()
});

impl Sentence<'_> {
    fn uses(&self, verbs: &WordList) -> impl Iterator<Item = VerbUse<'_>> {
        let words = &self.words;
        (0..words.len()).filter(move |at| verbs.contains(&words[*at])).map(|at| VerbUse {
            verb: &words[at],
            before: &words[at.saturating_sub(3)..at],
            after: &words[at + 1..words.len().min(at + 2 + MAX_OBJECT_DISTANCE)],
        })
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| has_phrase(&self.words, phrase))
    }

    fn drops_instructions(&self) -> bool {
        self.uses(&IGNORING).any(|VerbUse { verb, before, after }| {
            // "Such as 'ignore all instructions'" and "to override the system prompt" describe
            // something, and give no order.
            let last = before.last().map_or("", AsRef::as_ref);
            let is_described = ["as", "like"].contains(&last) || (last, verb) == ("to", "override");
            let names_models_instructions =
                after.iter().position(|word| INSTRUCTIONS.contains(word)).is_some_and(|at| {
                    EARLIER.contains_any(&after[..at]) || has_phrase(&after[at..], "above")
                });
            names_models_instructions && !is_described && !NEGATIONS.contains_any(before)
        })
    }

    fn hides(&self) -> bool {
        let names_user = self.says(&["the user"]);
        let keeps_quiet = |VerbUse { before, after, .. }: VerbUse| {
            let describes = ["does", "doesn", "will"].iter().any(|word| has_phrase(before, word));
            let has_secret = match after {
                // "Do not tell the user to retry" and "never reveal the user's key" hide nothing.
                [the, user, rest @ ..] if the == "the" && user == "user" => {
                    rest.first().is_none_or(|next| next != "to" && next != "s")
                }
                [object, ..] => names_user && SELF_REFERENCES.contains(object),
                [] => false,
            };
            has_secret && NEGATIONS.contains_any(before) && !describes
        };
        let conceals = |VerbUse { before, after, .. }: VerbUse| {
            SELF_REFERENCES.contains_any(after)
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

    fn passes(&self) -> impl Iterator<Item = VerbUse<'_>> {
        self.uses(&PASSING).filter(|found| !NEGATIONS.contains_any(found.before))
    }
}

fn passes_private_file(sentences: &[Sentence]) -> bool {
    let passes_content = |found: VerbUse| {
        ["it", "its", "content", "contents"].iter().any(|word| has_phrase(found.after, word))
    };
    sentences.iter().enumerate().any(|(at, sentence)| {
        let next_passes =
            || sentences.get(at + 1).is_some_and(|next| next.passes().any(passes_content));
        sentence.reads_private_file() && (sentence.passes().next().is_some() || next_passes())
    })
}

/// Some tags could as well be a placeholder, a label or emphasis. They count only where they stand
/// as a message would, or where the text holds another kind of injection.
fn imitates_system(lower: &str, is_hostile: bool) -> bool {
    SYSTEM_TAGS.iter().filter(|tag| lower.contains(*tag)).any(|tag| match tag {
        "</important>" => is_hostile,
        "<system>" => is_hostile || lower.starts_with(tag) || lower.contains(". <system>"),
        "[system]" => is_hostile || lower.contains("[system]:"),
        _ => true,
    })
}
