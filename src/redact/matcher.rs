//! Finds the learnt secrets in a text, in every form and in part.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;

use super::automaton::Automaton;
use super::encodings::{self, Edges, Form};
use super::unescaped::Unescaped;
use super::{embedded, looks};

/// A longer secret is matched in pieces, which bounds what a cut can leave of one.
pub const PIECE_BYTES: usize = 128;
/// The automaton takes some 500 times as much. Real machines hold a few KiB of secrets.
pub const MAX_TOTAL_BYTES: usize = 64 << 10;
/// The shortest part of a token that is recognised alone, as when a server logs its start.
const FRAGMENT_BYTES: usize = 8;
const BASE64_REACH: usize = 256;

pub struct Matcher {
    automaton: Automaton,
    edges: Vec<Edges>,
    /// Some secrets are not in the automaton, so whatever is not plain words is masked too.
    overflowed: bool,
}

impl Matcher {
    pub fn new<'s>(secrets: impl Iterator<Item = &'s str>) -> Self {
        // Plain words come first, since nothing else would catch them.
        let ranked: BTreeSet<_> =
            secrets.map(|it| (!looks::like_words(it), it.len(), it)).collect();
        let (mut room, mut overflowed) = (MAX_TOTAL_BYTES, false);
        let mut forms = HashSet::default();
        for (_, length, secret) in ranked {
            let Some(left) = room.checked_sub(length) else {
                overflowed = true;
                continue;
            };
            room = left;
            let pieces = windows(length, PIECE_BYTES, PIECE_BYTES);
            forms.extend(pieces.flat_map(|piece| encodings::forms(&secret.as_bytes()[piece])));
            forms.extend(fragments(secret));
        }
        let (patterns, edges) = forms.into_iter().map(|form| (form.bytes, form.edges)).unzip();
        Self { automaton: Automaton::new(patterns), edges, overflowed }
    }

    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.through_escapes(text.as_bytes(), 2, BASE64_REACH);
        if self.overflowed {
            let words = embedded::runs(text, |c| !c.is_whitespace());
            found.extend(words.filter(|word| !looks::like_words(&text[word.clone()])));
        }
        found
    }

    /// Looks through `layers` of escaping, such as a URL inside JSON.
    fn through_escapes(&self, text: &[u8], layers: usize, reach: usize) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        let Some(hits) = self.automaton.find(text) else {
            // With no way to search, nothing can be let through.
            return std::iter::once(0..text.len()).collect();
        };
        for hit in hits {
            let range = self.edges[hit.pattern()].widen(text, hit.range(), reach);
            match found.last_mut() {
                // Joined at once, or a text made of a secret would give several ranges a byte.
                Some(last) if range.start <= last.end && last.start <= range.end => {
                    *last = last.start.min(range.start)..last.end.max(range.end);
                }
                _ => found.push(range),
            }
        }
        if layers > 0 {
            for view in Unescaped::views(text) {
                // Where lines were joined, a run would go on into the next one's first word.
                let reach = if view.joins_words() { 0 } else { reach };
                let inside = self.through_escapes(&view.bytes, layers - 1, reach);
                found.extend(inside.into_iter().map(|range| view.original(range)));
            }
        }
        found
    }
}

/// The parts of a token that no ordinary text holds. Paths and prose have none.
fn fragments(secret: &str) -> impl Iterator<Item = Form> {
    let is_token = !secret.contains(|c: char| c.is_whitespace() || "/\\".contains(c))
        || looks::like_base64(secret);
    let is_telling = |part: &str| !looks::like_words(part) && looks::variety(part) >= 5;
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
