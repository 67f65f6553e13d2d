//! Finds the learnt secrets in a text, in every form and in part.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::{HashMap, HashSet};

use super::encodings::{self, Edges, Form};
use super::secret::{Context, Secret};
use super::unescaped::Unescaped;
use super::{embedded, looks};

/// A longer secret is matched in pieces, which bounds what a cut can leave of one.
pub const PIECE_BYTES: usize = 128;
/// The automaton takes some 500 times as much. Real machines hold a few KiB of secrets.
pub const MAX_TOTAL_BYTES: usize = 64 << 10;
/// The shortest part of a token that is recognised alone, as when a server logs its start.
const FRAGMENT_BYTES: usize = 8;
/// A shorter part is masked too, but two unrelated ids can share that much.
const SURE_FRAGMENT_BYTES: usize = 16;
const BASE64_REACH: usize = 256;

pub struct Matcher {
    /// `None` if it could not be built.
    automaton: Option<AhoCorasick>,
    /// One for each of the automaton's patterns.
    patterns: Vec<Pattern>,
    /// Some secrets are not in the automaton, so whatever is not plain words is masked too.
    overflowed: bool,
}

struct Pattern {
    edges: Edges,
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
        // Plain words come first, since nothing else would catch them.
        ranked.sort_by_cached_key(|(_, it)| {
            (!looks::like_words(it.text()), it.text().len(), it.is_common, it.origin.is_none())
        });
        let (mut room, mut overflowed) = (MAX_TOTAL_BYTES, false);
        let (mut seen, mut forms) = (HashSet::default(), HashMap::default());
        for (index, secret) in ranked.into_iter().filter(|(_, it)| seen.insert(it.text())) {
            let text = secret.text();
            let Some(left) = room.checked_sub(text.len()) else {
                overflowed = true;
                continue;
            };
            room = left;
            let mut words = text.split(['-', '_', '.']);
            let is_common =
                secret.is_common || words.all(|it| public_words.contains(&it.to_lowercase()));
            let pieces = windows(text.len(), PIECE_BYTES, PIECE_BYTES);
            let whole = pieces.flat_map(|piece| encodings::forms(&text.as_bytes()[piece]));
            for form in whole.chain(fragments(text).filter(|_| !is_common)) {
                // Two secrets can share a form, and a common one must not stand for both.
                let owner = forms.entry(form).or_insert((is_common, index));
                *owner = (is_common, index).min(*owner);
            }
        }
        let pattern = |(form, (is_common, secret)): (Form, _)| {
            (form.bytes, Pattern { edges: form.edges, secret, is_common })
        };
        let (bytes, patterns): (Vec<_>, _) = forms.into_iter().map(pattern).unzip();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        Self { automaton: builder.build(bytes).ok(), patterns, overflowed }
    }

    /// `secrets` are those that the matcher was made from.
    pub fn find(&self, secrets: &[Secret], text: &str, context: Context) -> Vec<Hit> {
        let search = Search { matcher: self, secrets, context };
        let mut found = search.through_escapes(text.as_bytes(), 2, BASE64_REACH);
        if self.overflowed {
            let words = embedded::runs(text, |c| !c.is_whitespace());
            let odd = words.filter(|word| !looks::like_words(&text[word.clone()]));
            found.extend(odd.map(|range| Hit { range, secret: None }));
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
    fn through_escapes(&self, text: &[u8], layers: usize, reach: usize) -> Vec<Hit> {
        let mut found: Vec<Hit> = Vec::new();
        let Some(automaton) = &self.matcher.automaton else {
            // With no way to search, nothing can be let through.
            return vec![Hit { range: 0..text.len(), secret: None }];
        };
        for matched in automaton.find_overlapping_iter(text) {
            let pattern = &self.matcher.patterns[matched.pattern()];
            let secret = &self.secrets[pattern.secret];
            if pattern.is_common && !secret.is_meant(text, matched.range(), self.context) {
                continue;
            }
            let range = pattern.edges.widen(text, matched.range(), reach);
            let is_part = matches!(pattern.edges, Edges::Part { .. });
            let is_sure = !is_part || range.len() >= SURE_FRAGMENT_BYTES;
            let secret = is_sure.then_some(pattern.secret);
            match found.last_mut() {
                // Joined at once, or a text made of a secret would give several ranges a byte.
                Some(last) if range.start <= last.range.end && last.range.start <= range.end => {
                    last.range = last.range.start.min(range.start)..last.range.end.max(range.end);
                    last.secret = last.secret.or(secret);
                }
                _ => found.push(Hit { range, secret }),
            }
        }
        if layers > 0 {
            for view in Unescaped::views(text) {
                // Where lines were joined, a run would go on into the next one's first word.
                let reach = if view.joins_words() { 0 } else { reach };
                let inside = self.through_escapes(&view.bytes, layers - 1, reach);
                found.extend(
                    inside.into_iter().map(|it| Hit { range: view.original(it.range), ..it }),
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
    let is_telling = |part: &str| {
        !looks::like_words(part) && !looks::counting(part) && looks::variety(part) >= 5
    };
    let parts = is_token.then(|| windows(secret.len(), FRAGMENT_BYTES, 2)).into_iter().flatten();
    parts.filter(move |part| secret.get(part.clone()).is_some_and(is_telling)).map(|part| {
        let (bytes, context) = (secret.as_bytes(), 2 * FRAGMENT_BYTES);
        let before = bytes[part.start.saturating_sub(context)..part.start].to_vec();
        let after = bytes[part.end..bytes.len().min(part.end + context)].to_vec();
        Form { bytes: bytes[part].to_vec(), edges: Edges::Part { before, after } }
    })
}

/// Windows of `length`, `step` apart, and one that ends at `total`.
fn windows(total: usize, length: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    let last = total.saturating_sub(length);
    (0..last).step_by(step).chain([last]).map(move |start| start..total.min(start + length))
}
