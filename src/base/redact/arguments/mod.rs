//! Decides which parts of a command line may be shown.
//!
//! A word is shown because it is recognisably harmless, and hidden otherwise. [`role`] works out
//! what each word is from the words before it. [`value`] and [`address`] take a word apart, and
//! [`harmless`] judges the parts.

mod address;
mod harmless;
mod role;
mod value;

use std::ops::Range;

use harnesses::model::placeholder::{self, Form};

pub use address::without_user_info;
pub use harmless::unlabelled as is_harmless;
pub use role::is_known_program;
use role::{Role, Roles};

use super::embedded::{self, Clue, Embedded};
use super::looks;
use crate::base::shell;

/// A longer argument is data or a program, and is hidden whole.
const MAX_WORD_BYTES: usize = 16 << 10;
/// How deeply values may nest, such as a script inside a script.
const MAX_DEPTH: usize = 8;
/// Takes the place of each byte of a placeholder while its word is judged.
const BLANK: char = '\0';

/// The parts to hide in each word of a command line.
pub fn hidden_parts(words: &[&str]) -> Vec<Vec<Embedded>> {
    in_command(words, 0)
}

/// The parts to hide in a URL.
pub fn hidden_in_url(url: &str) -> Vec<Embedded> {
    in_word(url, &Role::Unknown, 0)
}

/// The parts to hide in a shell script, or `None` if it is too long to be read.
pub fn hidden_in_script(script: &str) -> Option<Vec<Embedded>> {
    (script.len() <= MAX_WORD_BYTES).then(|| in_word(script, &Role::Script, 0))
}

/// The words that name a program, a package or an image.
pub(super) fn programs<'w>(words: &[&'w str]) -> impl Iterator<Item = &'w str> {
    let mut roles = Roles::new(words, true);
    words
        .iter()
        .copied()
        .filter(move |word| roles.next(word) == Role::Program && !word.contains(['=', ':']))
}

fn in_command(words: &[&str], depth: usize) -> Vec<Vec<Embedded>> {
    let mut roles = Roles::new(words, depth == 0);
    words.iter().map(|word| in_word(word, &roles.next(word), depth)).collect()
}

fn in_word(word: &str, role: &Role, depth: usize) -> Vec<Embedded> {
    if word.len() > MAX_WORD_BYTES {
        return vec![Embedded { range: 0..word.len(), clue: Clue::Unrecognised }];
    }
    let (blanked, defaults) = without_placeholders(word);
    let mut scan = Scan { word, blanked: &blanked, depth, hidden: defaults };
    scan.value(&blanked, role);
    scan.hidden
}

/// One word while it is taken apart. The methods take slices of `blanked`.
struct Scan<'w> {
    word: &'w str,
    /// The word with its placeholders blanked, so that every place stays the same.
    blanked: &'w str,
    depth: usize,
    hidden: Vec<Embedded>,
}

impl Scan<'_> {
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.blanked.as_ptr().addr();
        start..start + part.len()
    }

    /// Hides the part unless it consists of placeholders, which only refer to a secret.
    fn hide(&mut self, part: &str, clue: Clue) {
        let literal = literal(part);
        let is_reference = literal.len() < part.len()
            && (!literal.contains(char::is_alphanumeric) || harmless::path(&literal));
        if !part.is_empty() && !is_reference {
            self.hidden.push(Embedded { range: self.range_of(part), clue });
        }
    }

    /// Hides the whole part, and also notes what is surely a secret in it.
    fn hide_unrecognised(&mut self, part: &str) {
        let range = self.range_of(part);
        let inside = embedded::in_text(self.word.get(range.clone()).unwrap_or_default());
        self.hidden.extend(inside.into_iter().map(|found| found.shifted(range.start)));
        self.hide(part, Clue::Unrecognised);
    }

    fn script(&mut self, part: &str) {
        let range = self.range_of(part);
        let script = self.word.get(range.clone()).unwrap_or_default();
        let hidden = in_script(script, self.depth + 1);
        self.hidden.extend(hidden.into_iter().map(|found| found.shifted(range.start)));
        // The shell cuts a URL without quotes at an `&` in its password.
        for found in embedded::user_info(part) {
            self.hide(&part[found.range], found.clue);
        }
    }
}

fn in_script(script: &str, depth: usize) -> Vec<Embedded> {
    let mut hidden = Vec::new();
    for command in shell::commands(script) {
        let texts: Vec<&str> = command.iter().map(|word| word.text.as_str()).collect();
        for (word, parts) in command.iter().zip(in_command(&texts, depth)) {
            if let Some(Range { end, .. }) = word.span().filter(|_| word.text.ends_with('=')) {
                let range = end..end + unquoted_remainder(&script[end..]);
                hidden.extend(
                    (!range.is_empty()).then_some(Embedded { range, clue: Clue::Unrecognised }),
                );
            }
            for Embedded { range, clue } in parts {
                let ends_word = range.end == word.text.len();
                let Some(mut range) = word.origin(range) else { continue };
                if ends_word && clue != Clue::Random {
                    range.end += unquoted_remainder(&script[range.end..]);
                }
                hidden.push(Embedded { range, clue });
            }
        }
    }
    hidden
}

/// The shell would cut an unquoted password such as `a;b` in two. Returns the length of the rest,
/// up to the next space, or 0 if the rest is only an operator or a known program.
fn unquoted_remainder(after: &str) -> usize {
    let remainder = after.split(char::is_whitespace).next().unwrap_or_default();
    let next_word = remainder.trim_start_matches([';', '&', '|', '(', ')', '<', '>']);
    let is_cut = next_word.len() < remainder.len()
        && next_word.contains(char::is_alphanumeric)
        && !role::is_known_program(next_word);
    if is_cut { remainder.len() } else { 0 }
}

/// The word with [`BLANK`] over each placeholder but its default, and the defaults to hide.
fn without_placeholders(word: &str) -> (String, Vec<Embedded>) {
    let (mut blanked, mut hidden) = (word.to_owned(), Vec::new());
    let mut blank = |range: Range<usize>| {
        blanked.replace_range(range.clone(), &BLANK.to_string().repeat(range.len()));
    };
    for found in placeholder::find_all(word) {
        // A password may start with `$` too.
        let is_name = match found.form {
            Form::Tilde => false,
            Form::Bare | Form::Percent => harmless::key(found.name),
            _ => harmless::labelled(found.name),
        };
        let Range { start, end } = found.range;
        match found.default {
            _ if !is_name => {}
            // In `${A:-${B}}` the first `}` ends what was found.
            Some(default) if default.starts_with("${") && harmless::key(&default[2..]) => {
                blank(start..end + usize::from(word[end..].starts_with('}')));
            }
            Some(default) => {
                let range = end - 1 - default.len()..end - 1;
                blank(start..range.start);
                blank(range.end..end);
                if looks::secret_name(found.name) && !default.is_empty() && !looks::path(default) {
                    hidden.push(Embedded { range, clue: Clue::Unrecognised });
                }
            }
            None => blank(start..end),
        }
    }
    // PowerShell's variables, which no harness expands.
    word.match_indices("$env:").for_each(|(at, prefix)| blank(at..at + prefix.len()));
    (blanked, hidden)
}

/// What is left of a part without its placeholders.
fn literal(part: &str) -> String {
    part.replace(BLANK, "")
}
