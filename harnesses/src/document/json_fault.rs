//! Names the cause of a fault in JSON the way its author would put it.

use jsonc_parser::ParseStringErrorKind;
use jsonc_parser::errors::{ParseError, ParseErrorKind as Kind};

use super::scanner::{CONFLICT_MARKERS, CURLY_QUOTES};
use super::screen::Screening;
use super::{Diagnostic, Fix, Location, Operation, Patch, salvage};

/// The words for one kind of syntax error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Advice {
    cause: &'static str,
    fix: &'static str,
}

/// A syntax error. Of two, the earlier in the file is the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Diagnosis {
    pub offset: usize,
    pub advice: Advice,
}

pub(super) const fn advice(cause: &'static str, fix: &'static str) -> Advice {
    Advice { cause, fix }
}

impl Advice {
    pub fn at(self, at: &Location) -> Diagnostic {
        let patch = [TRAILING_COMMA, STRAY_COMMA]
            .contains(&self)
            .then(|| Patch::at(at, Operation::RemoveStrayCommas));
        Diagnostic::malformed(at, self.cause, Fix::with(self.fix, patch))
    }
}

pub(super) const NO_CONTENT: Diagnosis =
    Diagnosis { offset: 0, advice: advice("no content", "Write `{}` or delete the file") };
pub(super) const CURLY: Advice = advice("curly quotes", "Retype them as straight `\"` quotes");
pub(super) const BARE_VALUE: Advice = advice("a value without quotes", "Put it in double quotes");
pub(super) const OPEN_LIST: Advice = advice("a `[` that is never closed", "Add the missing `]`");
pub(super) const OPEN_OBJECT: Advice = advice("a `{` that is never closed", "Add the missing `}`");
const TRAILING_COMMA: Advice = advice("a trailing comma", "Remove the comma");
const STRAY_COMMA: Advice = advice("a stray comma", "Remove the comma");
const NO_COLON: Advice = advice("a key without its colon", "Put `:` after the key");
const SPECIAL_SPACE: Advice =
    advice("a no-break or other special space, as web pages have", "Retype it as a plain space");
const BACKSLASH: Advice = advice(
    "a backslash that starts no JSON escape, as in a Windows path",
    r"Double each backslash (`C:\\Users`) or use `/`",
);

/// The first of the faults that `JSON.parse` rejects and the parser lets through.
pub(super) fn screened_out(text: &str, screening: &Screening) -> Option<Diagnosis> {
    let in_string = |at: usize| match text.as_bytes().get(at) {
        Some(b'\t') => advice("a raw tab inside a string", r"Write it as `\t`"),
        Some(b'\r' | b'\n') => misclosed_string(&text[..at])
            .unwrap_or(advice("a string that is not closed on its line", "Close it with `\"`")),
        _ => advice("a control character inside a string", "Remove it"),
    };
    let control =
        screening.control_in_string.map(|offset| Diagnosis { offset, advice: in_string(offset) });
    let space = screening.odd_space.map(|offset| Diagnosis { offset, advice: SPECIAL_SPACE });
    control.into_iter().chain(space).min()
}

pub(super) fn diagnose(text: &str, error: &ParseError) -> Diagnosis {
    let offset = text.floor_char_boundary(error.range().start);
    let (before, rest) = text.split_at(offset);
    if let Some(advice) = foreign_text(rest) {
        return Diagnosis { offset, advice };
    }
    if salvage::lacks_outer_braces(text) {
        let advice =
            advice("a snippet without its outer braces", "Put `{` before it and `}` after it");
        return Diagnosis { offset: 0, advice };
    }
    let opener = Screening::of(before).open.pop();
    let in_list = opener.is_some_and(|at| text[at..].starts_with('['));
    let is_cut_short = !rest.trim_end().contains(['}', ']', '\n']);
    match (opener, error.kind()) {
        (_, Kind::String(_) | Kind::CommentsNotAllowed | Kind::UnterminatedCommentBlock) => {}
        (Some(offset), _) if in_list && (is_cut_short || rest.starts_with(['}', ':'])) => {
            return Diagnosis { offset, advice: OPEN_LIST };
        }
        (Some(offset), _) if is_cut_short => return Diagnosis { offset, advice: OPEN_OBJECT },
        _ => {}
    }
    let named = misclosed_string(before).or_else(|| by_kind(error.kind()));
    Diagnosis { offset, advice: named.unwrap_or_else(|| by_character(before, rest, in_list)) }
}

/// What stands in a config only because it was pasted or merged in, whatever the syntax.
pub(super) fn foreign_text(rest: &str) -> Option<Advice> {
    Some(match rest {
        _ if rest.starts_with(CURLY_QUOTES) => CURLY,
        _ if rest.starts_with(['\u{a0}', '\u{200b}', '\u{feff}']) => SPECIAL_SPACE,
        _ if rest.starts_with('\0') => {
            advice("zero bytes, as a crash leaves them", "Restore the file")
        }
        _ if CONFLICT_MARKERS.iter().any(|mark| rest.starts_with(mark)) => {
            advice("a merge conflict marker", "Finish the merge")
        }
        _ if rest.starts_with("```") => advice("a Markdown code fence", "Remove the fence lines"),
        _ if rest.starts_with("...") || rest.starts_with('…') => {
            advice("the `...` of an example", "Remove it")
        }
        _ => return None,
    })
}

/// A string that was meant to close just before the end of `before`, and did not.
fn misclosed_string(before: &str) -> Option<Advice> {
    let line = before.rsplit('\n').next().unwrap_or(before);
    let content = line.trim_end_matches(['"', ',', ':', ' ', '[', ']', '{', '}']);
    if content.ends_with(CURLY_QUOTES) {
        return Some(CURLY);
    }
    (content.ends_with(r":\")).then_some(BACKSLASH)
}

fn by_kind(kind: &Kind) -> Option<Advice> {
    Some(match kind {
        Kind::CommentsNotAllowed => advice("a comment", "Remove the comment"),
        Kind::TrailingCommasNotAllowed => TRAILING_COMMA,
        Kind::ExpectedComma => advice("a missing comma", "Put a comma between the two items"),
        Kind::SingleQuotedStringsNotAllowed => advice("single quotes", "Use double quotes"),
        Kind::ExpectedStringObjectProperty => {
            advice("a key without quotes", "Put it in double quotes")
        }
        Kind::ExpectedColonAfterObjectKey => NO_COLON,
        Kind::MultipleRootJsonValues => {
            advice("text after the outer object", "Make the file one object")
        }
        Kind::UnterminatedObject => OPEN_OBJECT,
        Kind::UnterminatedArray => OPEN_LIST,
        Kind::UnterminatedCommentBlock => advice("a comment that is never closed", "Add `*/`"),
        Kind::UnexpectedCloseBrace | Kind::UnexpectedCloseBracket => advice(
            "a closing bracket where a value should be",
            "Add the value or remove the bracket",
        ),
        Kind::String(ParseStringErrorKind::UnterminatedStringLiteral) => {
            advice("a string that is never closed", "Close it with `\"`")
        }
        Kind::String(_) => BACKSLASH,
        _ => return None,
    })
}

fn by_character(before: &str, rest: &str, in_list: bool) -> Advice {
    // The parser may stop in the middle of a word.
    let ahead_of_word =
        before.trim_end_matches(|c: char| c.is_alphanumeric() || "$_-.".contains(c));
    let wants_value = in_list || ahead_of_word.trim_end().ends_with(':');
    match rest.chars().next() {
        Some('#') => advice("a `#` comment", "Remove the comment"),
        Some(',') => STRAY_COMMA,
        Some(_) if wants_value => BARE_VALUE,
        Some('=') => NO_COLON,
        _ => advice("text that is not JSON", "Correct the syntax at this place"),
    }
}
