//! Finds the learnt secrets in a text, whether they are plain, encoded or only partly there.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::{HashMap, HashSet};

use super::encodings::{self, Form, FormKind};
use super::secret::{Context, Secret};
use super::unescaped::Unescaped;
use super::{embedded, looks};

/// A longer secret is matched in pieces, which bounds what a cut can leave of one.
pub const PIECE_BYTES: usize = 128;
/// The limit on all secrets together. The automaton takes about 500 times as much memory, and real
/// machines hold a few KiB of secrets.
pub const MAX_TOTAL_BYTES: usize = 64 << 10;
/// The shortest part of a token that is recognised alone, as when a server logs its start.
const FRAGMENT_BYTES: usize = 8;
/// A shorter part is masked but not reported as a secret, since unrelated ids can share that much.
const SURE_FRAGMENT_BYTES: usize = 16;
const MAX_BASE64_RUN: usize = 256;

pub struct Matcher {
    /// It searches in lower case. `None` if it could not be built.
    automaton: Option<AhoCorasick>,
    /// One for each of the automaton's patterns.
    patterns: Vec<Pattern>,
    /// Some secrets are not in the automaton, so whatever is not plain words is masked too.
    overflowed: bool,
}

struct Pattern {
    kind: FormKind,
    /// An index into the secrets that the matcher was made from.
    secret: usize,
    is_common: bool,
}

pub struct Hit {
    pub range: Range<usize>,
    /// An index into the secrets. `None` if too little of one was found to be sure of it.
    pub secret: Option<usize>,
}

impl Matcher {
    /// A secret that is made only of `public_words` counts as a common one.
    pub fn new(secrets: &[Secret], public_words: &HashSet<String>) -> Self {
        let mut ranked: Vec<(usize, &Secret)> = secrets.iter().enumerate().collect();
        // Secrets made of plain words go in first, since the overflow fallback would miss them.
        ranked.sort_by_cached_key(|(_, secret)| {
            (
                !looks::like_words(secret.text()),
                secret.text().len(),
                secret.is_common,
                secret.origin.is_none(),
            )
        });
        let (mut bytes_left, mut overflowed) = (MAX_TOTAL_BYTES, false);
        let (mut seen, mut forms) = (HashSet::default(), HashMap::default());
        for (index, secret) in ranked.into_iter().filter(|(_, secret)| seen.insert(secret.text())) {
            let text = secret.text();
            let Some(left) = bytes_left.checked_sub(text.len()) else {
                overflowed = true;
                continue;
            };
            bytes_left = left;
            let mut words = text.split(['-', '_', '.']);
            let is_common =
                secret.is_common || words.all(|word| public_words.contains(&word.to_lowercase()));
            let pieces = windows(text.len(), PIECE_BYTES, PIECE_BYTES);
            let whole = pieces.flat_map(|piece| encodings::forms(&text.as_bytes()[piece]));
            for form in whole.chain(fragments(text).filter(|_| !is_common)) {
                // If a common and an uncommon secret share a form, the uncommon one owns it.
                let owner = forms.entry(form).or_insert((is_common, index));
                *owner = (is_common, index).min(*owner);
            }
        }
        let pattern = |(form, (is_common, secret)): (Form, _)| {
            (form.bytes.to_ascii_lowercase(), Pattern { kind: form.kind, secret, is_common })
        };
        let (bytes, patterns): (Vec<_>, _) = forms.into_iter().map(pattern).unzip();
        let mut builder = AhoCorasick::builder();
        // Most audits mask little text, so these settings make the automaton quick to build.
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).dense_depth(1).prefilter(false);
        Self { automaton: builder.build(bytes).ok(), patterns, overflowed }
    }

    /// `secrets` are those that the matcher was made from.
    pub fn find(&self, secrets: &[Secret], text: &str, context: Context) -> Vec<Hit> {
        let search = Search { matcher: self, secrets, context };
        let mut found = search.through_escapes(text.as_bytes(), 2, MAX_BASE64_RUN);
        if self.overflowed {
            let words = embedded::runs(text, |c| !c.is_whitespace());
            let suspicious = words.filter(|word| !looks::like_words(&text[word.clone()]));
            found.extend(suspicious.map(|range| Hit { range, secret: None }));
        }
        found
    }
}

struct Search<'a> {
    matcher: &'a Matcher,
    secrets: &'a [Secret],
    context: Context,
}

impl Search<'_> {
    /// Looks through `layers` of escaping, such as a URL inside JSON.
    fn through_escapes(&self, text: &[u8], layers: usize, max_run: usize) -> Vec<Hit> {
        let mut found: Vec<Hit> = Vec::new();
        let Some(automaton) = &self.matcher.automaton else {
            // With no way to search, nothing can be let through.
            return vec![Hit { range: 0..text.len(), secret: None }];
        };
        for matched in automaton.find_overlapping_iter(&text.to_ascii_lowercase()) {
            let pattern = &self.matcher.patterns[matched.pattern()];
            let secret = &self.secrets[pattern.secret];
            if pattern.is_common && !secret.is_secret_at(text, matched.range(), self.context) {
                continue;
            }
            let range = pattern.kind.widen(text, matched.range(), max_run);
            let is_part = matches!(pattern.kind, FormKind::Part { .. });
            let is_sure = !is_part || range.len() >= SURE_FRAGMENT_BYTES;
            let secret = is_sure.then_some(pattern.secret);
            match found.last_mut() {
                // Merge right away, or a text that repeats a secret would give several ranges for
                // each byte.
                Some(last) if range.start <= last.range.end && last.range.start <= range.end => {
                    last.range = last.range.start.min(range.start)..last.range.end.max(range.end);
                    last.secret = last.secret.or(secret);
                }
                _ => found.push(Hit { range, secret }),
            }
        }
        if layers > 0 {
            for view in Unescaped::views(text) {
                // If lines were joined, a base64 run must not extend into the next line's first
                // word.
                let max_run = if view.joins_words() { 0 } else { max_run };
                let inside = self.through_escapes(&view.bytes, layers - 1, max_run);
                found.extend(
                    inside.into_iter().map(|hit| Hit { range: view.original(hit.range), ..hit }),
                );
            }
        }
        found
    }
}

/// The parts of a token that no ordinary text holds. Paths and prose have none.
fn fragments(secret: &str) -> impl Iterator<Item = Form> {
    let is_token = !secret.contains(|c: char| c.is_whitespace() || "/\\".contains(c))
        || looks::like_base64(secret);
    let is_distinctive = |part: &str| {
        !looks::like_words(part) && !looks::counting(part) && looks::variety(part) >= 5
    };
    let parts = is_token.then(|| windows(secret.len(), FRAGMENT_BYTES, 2)).into_iter().flatten();
    parts.filter(move |part| secret.get(part.clone()).is_some_and(is_distinctive)).map(|part| {
        let (bytes, context) = (secret.as_bytes(), 2 * FRAGMENT_BYTES);
        let before = bytes[part.start.saturating_sub(context)..part.start].to_vec();
        let after = bytes[part.end..bytes.len().min(part.end + context)].to_vec();
        Form { bytes: bytes[part].to_vec(), kind: FormKind::Part { before, after } }
    })
}

/// Windows of `length`, `step` apart, and one that ends at `total`.
fn windows(total: usize, length: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    let last = total.saturating_sub(length);
    (0..last).step_by(step).chain([last]).map(move |start| start..total.min(start + length))
}
