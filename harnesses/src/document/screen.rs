//! One pass over JSON text that finds what the parser judges differently from `JSON.parse`.

use std::borrow::Cow;

use super::limits::MAX_DEPTH;

#[derive(Default)]
pub(super) struct Screening {
    /// Where the text first nests too deep. It must not reach the parser then.
    pub too_deep: Option<usize>,
    /// A raw line break or tab in a string, which the parser lets through.
    pub control_in_string: Option<usize>,
    /// A no-break space or the like between values, which the parser lets through.
    pub odd_space: Option<usize>,
    /// Where the brackets stand that the text does not close, innermost last.
    pub open: Vec<usize>,
    /// Escapes of half a surrogate pair, which JavaScript takes and the parser does not.
    lone_surrogates: Vec<usize>,
}

impl Screening {
    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        let mut at = 0;
        while let Some(character) = text.get(at..).and_then(|rest| rest.chars().next()) {
            let rest = &text[at..];
            let mut length = character.len_utf8();
            match character {
                '"' | '\'' => length = found.string(rest.as_bytes(), at),
                '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => {
                    length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
                }
                '{' | '[' if found.open.len() == MAX_DEPTH => {
                    found.too_deep = Some(at);
                    break;
                }
                '{' | '[' => found.open.push(at),
                '}' | ']' => _ = found.open.pop(),
                ' ' | '\t' | '\n' | '\r' => {}
                other if other.is_whitespace() => _ = found.odd_space.get_or_insert(at),
                _ => {}
            }
            at += length;
        }
        found
    }

    /// Screens the string that opens `rest`, which starts at `offset`, and returns its length.
    fn string(&mut self, rest: &[u8], offset: usize) -> usize {
        let mut at = 1;
        while let Some(&byte) = rest.get(at) {
            match byte {
                b'\\' => match (escaped_unit(rest, at), escaped_unit(rest, at + 6)) {
                    (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 11,
                    (Some(0xD800..0xE000), _) => self.lone_surrogates.push(offset + at),
                    (Some(_), _) => {}
                    (None, _) => at += 1,
                },
                ..0x20 => _ = self.control_in_string.get_or_insert(offset + at),
                _ if byte == rest[0] => return at + 1,
                _ => {}
            }
            at += 1;
        }
        rest.len()
    }

    /// `text` with each lone surrogate replaced by an escape of the same length.
    pub fn parseable<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = Cow::Borrowed(text);
        for &at in &self.lone_surrogates {
            text.to_mut().replace_range(at..at + 6, r"\uFFFD");
        }
        text
    }
}

fn escaped_unit(text: &[u8], at: usize) -> Option<u16> {
    let digits = text.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
