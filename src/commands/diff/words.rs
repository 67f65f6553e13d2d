//! The words in which two texts differ.

use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::report::{Role, Words};
use crate::base::redact::Mask;

/// The context on each side of a change. Spaces are pieces too, so this is about five words.
const CONTEXT_PIECES: usize = 10;
/// A longer word is split, so that a change at its end is still shown as one.
const MAX_PIECE_CHARACTERS: usize = 40;

/// Line breaks are made visible, since a run of them can push text out of a reader's sight.
pub fn changed(old: &str, new: &str, deadline: Instant, mask: &Mask) -> Vec<Words> {
    let (old, new) = (pieces(old), pieces(new));
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let mut segments = Vec::new();
    let mut push = |role, text: String| {
        if !text.is_empty() {
            segments.push(Words { role, text: mask.line(&text) });
        }
    };
    let (mut removed, mut added) = (String::new(), String::new());
    for (index, step) in steps.iter().enumerate() {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        let (before, after) = (old.get(in_old).unwrap_or(&[]), new.get(in_new).unwrap_or(&[]));
        let (is_first, is_last) = (index == 0, index + 1 == steps.len());
        // One space in common does not split a changed phrase in two.
        if tag != DiffTag::Equal || before == [" "] && !is_first && !is_last {
            removed.push_str(&before.concat());
            added.push_str(&after.concat());
        } else {
            push(Role::Removed, std::mem::take(&mut removed));
            push(Role::Added, std::mem::take(&mut added));
            push(Role::Context, context(before, is_first, is_last));
        }
    }
    push(Role::Removed, removed);
    push(Role::Added, added);
    segments
}

/// The ends of an unchanged stretch that touch a change.
fn context(same: &[&str], is_first: bool, is_last: bool) -> String {
    let [head, tail] = [is_first, is_last].map(|outer| if outer { 0 } else { CONTEXT_PIECES });
    if same.len() <= head + tail + 2 {
        return same.concat();
    }
    format!("{}…{}", same[..head].concat(), same[same.len() - tail..].concat())
}

#[derive(PartialEq)]
enum Class {
    Space,
    Word,
    /// JSON's punctuation, and characters of scripts that put no space between words.
    Alone,
}

fn pieces(text: &str) -> Vec<&str> {
    let class = |character: char| match character {
        _ if character.is_whitespace() => Class::Space,
        ',' | '"' | '[' | ']' | '{' | '}' | '\u{e00}'..='\u{eff}' | '\u{2e80}'.. => Class::Alone,
        _ => Class::Word,
    };
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next().map(class) {
        let limit = if first == Class::Alone { 1 } else { MAX_PIECE_CHARACTERS };
        let run = rest.chars().take(limit).take_while(|next| class(*next) == first);
        let (piece, after) = rest.split_at(run.map(char::len_utf8).sum());
        pieces.push(piece);
        rest = after;
    }
    pieces
}
