//! Finds the words and strings in text that was meant as JSON, however it was damaged.

pub(super) const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
pub(super) const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy)]
pub(super) struct Scanner<'t> {
    text: &'t str,
    pub at: usize,
}

/// A string or a bare word, without its quotes and with its escapes.
pub(super) struct Scalar<'t> {
    pub raw: &'t str,
    pub quote: Option<char>,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Skips space, comments, code fences and conflict markers, and returns the next character.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest().trim_start_matches(|c: char| {
                c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')
            });
            self.at = self.text.len() - rest.len();
            let mut line_markup = ["//", "#", "```"].iter().chain(&CONFLICT_MARKERS);
            let end = if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").map(|end| end + 4)
            } else if line_markup.any(|mark| rest.starts_with(mark)) {
                rest.find('\n')
            } else {
                return rest.chars().next();
            };
            self.at += end.unwrap_or(rest.len());
        }
    }

    pub fn skip(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    pub fn skip_rest(&mut self) {
        self.at = self.text.len();
    }

    /// How far the next character is indented, if it is the first on its line.
    pub fn indent(&self) -> Option<usize> {
        let before = self.text[..self.at].trim_end_matches(BLANKS);
        before.ends_with('\n').then(|| self.at - before.len())
    }

    /// Reads a key and its colon. If there is none, the scanner does not move.
    pub fn key(&mut self) -> Option<Scalar<'t>> {
        let mut ahead = *self;
        let key = ahead.string().unwrap_or_else(|| ahead.word());
        match ahead.peek()? {
            ':' | '=' if key.quote.is_some() || !key.raw.is_empty() => ahead.skip(),
            '{' | '[' if key.quote.is_some() && ahead.indent().is_none() => {}
            _ => return None,
        }
        *self = ahead;
        Some(key)
    }

    pub fn is_at_quoted_key(&self) -> bool {
        let mut ahead = *self;
        ahead.string().is_some() && ahead.peek() == Some(':')
    }

    /// Passes over one string, word or other character.
    pub fn discard(&mut self) {
        if self.string().is_none() && self.word().raw.is_empty() {
            self.skip();
        }
    }

    pub fn value(&mut self) -> Scalar<'t> {
        self.string().unwrap_or_else(|| self.bare_value())
    }

    fn word(&mut self) -> Scalar<'t> {
        let is_word = |c: char| c.is_alphanumeric() || "_-$.@".contains(c);
        self.take(self.rest().find(|c| !is_word(c)).unwrap_or(self.rest().len()))
    }

    /// Runs to the next separator, past the braces of a placeholder.
    fn bare_value(&mut self) -> Scalar<'t> {
        let (rest, mut open) = (self.rest(), 0_usize);
        let end = rest.char_indices().find(|&(at, character)| {
            match character {
                '{' => open += 1,
                '}' if open > 0 => open -= 1,
                ',' | ']' | '}' | '\n' => return true,
                ' ' => {
                    return ["//", "/*", "#", "\""].iter().any(|it| rest[at + 1..].starts_with(it));
                }
                _ => {}
            }
            false
        });
        self.take(end.map_or(rest.len(), |(at, _)| at))
    }

    fn take(&mut self, length: usize) -> Scalar<'t> {
        let raw = self.rest()[..length].trim_end();
        self.at += length;
        Scalar { raw, quote: None }
    }

    /// A string ends with its line at the latest.
    fn string(&mut self) -> Option<Scalar<'t>> {
        let quote = self.rest().chars().next().filter(|first| is_quote(*first))?;
        self.skip();
        let body = self.rest();
        let (length, closer) = string_end(body, quote);
        self.at += length + closer;
        Some(Scalar { raw: &body[..length], quote: Some(quote) })
    }
}

pub(super) fn is_quote(character: char) -> bool {
    character == '"' || character == '\'' || CURLY_QUOTES.contains(&character)
}

/// The lengths of a string's content and of what closes it.
fn string_end(body: &str, opener: char) -> (usize, usize) {
    let is_single = |quote| matches!(quote, '\'' | '‘' | '’');
    let is_windows_path = body.get(1..3) == Some(r":\") && !body[3..].starts_with('\\');
    let mut escaped = false;
    for (at, character) in body.char_indices() {
        if character == '\n' {
            return (body[..at].trim_end_matches(['\r', ',']).len(), 0);
        }
        if is_quote(character) && is_single(character) == is_single(opener) {
            let fits = || ends_item(&body[at + character.len_utf8()..]);
            let closes = match (escaped, character == opener || !opener.is_ascii()) {
                (true, _) => is_windows_path && fits(),
                (false, true) => true,
                // An editor that curls quotes may have caught only the closing one.
                (false, false) => fits(),
            };
            if closes {
                return (at, character.len_utf8());
            }
        }
        escaped = character == '\\' && !escaped;
    }
    (body.len(), 0)
}

/// Whether `rest` goes on as JSON does after a string.
fn ends_item(rest: &str) -> bool {
    let next = |text: &str| text.trim_start_matches(BLANKS).chars().next().unwrap_or('\n');
    match rest.strip_prefix(',') {
        Some(after_comma) => "\r\n".contains(next(after_comma)) || is_quote(next(after_comma)),
        None => ":]}\r\n".contains(next(rest)),
    }
}
