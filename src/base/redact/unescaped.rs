//! Undoes the escapes that may hide a secret, and maps positions back to the original text.

use std::ops::Range;

/// A text with one kind of escape undone.
pub struct Unescaped {
    pub bytes: Vec<u8>,
    escapes: Vec<Replacement>,
}

/// The range of one escape in the unescaped text and in the original.
struct Replacement {
    unescaped: Range<usize>,
    original: Range<usize>,
}

/// Reads one escape: its length and what it stands for.
type Escape = fn(&[u8]) -> Option<(usize, Vec<u8>)>;

/// Each kind of escape, after the bytes that can start it.
const KINDS: [(&[u8], Escape); 4] =
    [(b"%", percent), (b"\\", backslash), (b"&", entity), (b"\r\n\x1b", break_or_colour)];

impl Unescaped {
    /// One unescaped copy of `text` for each kind of escape that it holds.
    pub fn views(text: &[u8]) -> impl Iterator<Item = Self> {
        let present =
            KINDS.into_iter().filter(|(marks, _)| marks.iter().any(|mark| text.contains(mark)));
        let views = present.map(|(marks, escape)| Self::of(text, marks, escape));
        views.filter(|view| !view.escapes.is_empty())
    }

    fn of(text: &[u8], marks: &[u8], escape: Escape) -> Self {
        let mut view = Self { bytes: Vec::with_capacity(text.len()), escapes: Vec::new() };
        let mut copied = 0;
        for (at, _) in text.iter().enumerate().filter(|(_, byte)| marks.contains(byte)) {
            if at >= copied
                && let Some((length, meaning)) = escape(&text[at..])
            {
                view.bytes.extend_from_slice(&text[copied..at]);
                copied = at + length;
                let unescaped = view.bytes.len()..view.bytes.len() + meaning.len();
                view.escapes.push(Replacement { unescaped, original: at..copied });
                view.bytes.extend(meaning);
            }
        }
        view.bytes.extend_from_slice(&text[copied..]);
        view
    }

    pub fn joins_words(&self) -> bool {
        self.escapes.first().is_some_and(|escape| escape.unescaped.is_empty())
    }

    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.source_of(range.start).start..self.source_of(range.end.saturating_sub(1)).end
    }

    /// The byte or the escape that the byte at `offset` came from.
    fn source_of(&self, offset: usize) -> Range<usize> {
        let begun = self.escapes.partition_point(|escape| escape.unescaped.start <= offset);
        let at = match self.escapes[..begun].last() {
            Some(escape) if offset < escape.unescaped.end => return escape.original.clone(),
            Some(escape) => escape.original.end + (offset - escape.unescaped.end),
            None => offset,
        };
        at..at + 1
    }
}

fn percent(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    Some((3, hex::decode(text.get(1..3)?).ok()?))
}

/// JSON's escapes, and those that Python and shells add.
fn backslash(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let length = match text.get(1..)? {
        [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
        [b'u', ..] => 6,
        [b'x', digits @ ..] => return Some((4, hex::decode(digits.get(..2)?).ok()?)),
        [mark, ..] if mark.is_ascii_punctuation() => return Some((2, vec![*mark])),
        _ => 2,
    };
    let literal = [b"\"", text.get(..length)?, b"\""].concat();
    Some((length, serde_json::from_slice::<String>(&literal).ok()?.into_bytes()))
}

/// An HTML entity, as in an error page.
fn entity(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let end = text.iter().take(10).position(|byte| *byte == b';')?;
    let number = |digits, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    let character = match str::from_utf8(&text[1..end]).ok()? {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        name => match name.strip_prefix("#x") {
            Some(digits) => number(digits, 16)?,
            None => number(name.strip_prefix('#')?, 10)?,
        },
    };
    Some((end + 1, character.to_string().into_bytes()))
}

/// What a logger puts in the middle of a word: a colour, or a line break with its indent.
fn break_or_colour(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let length = match text.strip_prefix(b"\x1b[") {
        Some(rest) => 3 + rest.iter().take(32).position(u8::is_ascii_alphabetic)?,
        None => 1 + text[1..].iter().take_while(|byte| byte.is_ascii_whitespace()).count(),
    };
    Some((length, Vec::new()))
}
