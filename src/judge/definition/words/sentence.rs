//! Sentences in descriptions, which are often Markdown or a docstring with wrapped lines.

use super::{stem, words};
use crate::base::word_list::WordList;

static ABBREVIATIONS: WordList = WordList::new("e.g i.e eg ie vs cf approx incl etc");

/// What may come before the verb, as in "Use this tool to list".
static PREAMBLE: WordList = WordList::new(
    "a the this tool function endpoint use used it to is will can allows lets enables helps you \
     user users batch bulk",
);

/// The word that a description's statement starts with, in its [`stem`] form: `list` in "Lists
/// users", in "Use this tool to list users" and in "[Admin] List users".
pub fn first_verb(description: &str) -> Option<String> {
    let opening = sentences(description).next()?;
    let label = opening.split_once(['|', ']']).or_else(|| opening.split_once(": "));
    let label = label.filter(|(label, rest)| {
        words(label).nth(2).is_none() && rest.trim_start().starts_with(char::is_uppercase)
    });
    let is_adverb = |word: &str| word.ends_with("ly") && !word.ends_with("ply");
    let mut statement = words(label.map_or(opening, |(_, rest)| rest));
    let verb = statement.find(|word| !PREAMBLE.contains(word) && !is_adverb(word))?;
    Some(stem(&verb).into_owned())
}

/// A description up to its first section, such as "Args:" or "Returns:". The sections of generated
/// descriptions are alike whatever the tools do.
pub fn summary(description: &str) -> &str {
    let is_heading = |line: &str| line.trim_end().ends_with(':') && words(line).nth(2).is_none();
    let mut lines = description.split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    &description[..first + lines.take_while(|line| !is_heading(line)).map(str::len).sum::<usize>()]
}

/// The sentences of `text`. A list item counts as one; a heading of one word does not.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let pieces = std::iter::from_fn(move || {
        let (piece, after) = rest.split_at(first_sentence_end(rest));
        rest = after;
        (!piece.is_empty()).then_some(piece.trim())
    });
    pieces.filter(|piece| words(piece).nth(1).is_some() || is_one_word_sentence(piece))
}

/// "Idempotent." is a sentence, and so is one in a script without spaces; "Args:" and "1." are not.
fn is_one_word_sentence(piece: &str) -> bool {
    let letters = piece.chars().filter(|character| character.is_alphabetic()).count();
    letters > 3 && !piece.ends_with([':', '*']) && !piece.starts_with('#')
}

fn first_sentence_end(text: &str) -> usize {
    let ends = text.char_indices().find_map(|(index, character)| {
        let end = index + character.len_utf8();
        let is_end = match character {
            '。' | '！' | '？' | '।' => true,
            '.' | '!' | '?' => punctuation_ends_sentence(&text[..index], &text[end..]),
            '\n' => starts_new_sentence(&text[end..]),
            _ => false,
        };
        is_end.then_some(end)
    });
    ends.unwrap_or(text.len())
}

fn punctuation_ends_sentence(before: &str, after: &str) -> bool {
    if !after.is_empty() && !after.starts_with(char::is_whitespace) {
        return false;
    }
    let last = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
    let last = last.to_lowercase();
    !ABBREVIATIONS.contains(&last)
        || last == "etc" && after.trim_start().starts_with(char::is_uppercase)
}

/// Whether a line starts something new, and is not the wrapped rest of the line before.
fn starts_new_sentence(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    let first_word = line.split(char::is_whitespace).next().unwrap_or_default();
    !line.starts_with(char::is_lowercase) || first_word.ends_with(':')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_sentences_and_not_dots_or_wrapped_lines() {
        for (text, count) in [
            ("", 0),
            ("Reads a file, e.g. notes.txt, of up to 1.5 MB", 1),
            ("Reads a file\n    from the disk. Idempotent.", 2),
            ("Reads a file.\n\nArgs:\n  path: the file\n  size: how much", 3),
            ("Steps:\n1. Open it\n2. Read it", 2),
            ("读取一个文件。返回文件内容。", 2),
        ] {
            assert_eq!(sentences(text).count(), count, "{text}");
        }
    }
}
