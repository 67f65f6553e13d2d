//! Cuts damaged TOML into headers and assignments, so that a fault spoils only one of them.

use super::scanner::is_quote;

pub(super) struct Statement<'t> {
    pub offset: usize,
    /// With the lines that follow, up to the next statement.
    pub text: &'t str,
    pub is_header: bool,
}

pub(super) fn split(text: &str) -> Vec<Statement<'_>> {
    let (mut statements, mut offset) = (Vec::<Statement>::new(), 0);
    for line in text.split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or(line).trim();
        let is_header = code.starts_with('[') && !code.contains([',', '=']);
        if is_header || assigns(code) {
            statements.push(Statement { offset, text: line, is_header });
        } else if let Some(last) = statements.last_mut() {
            last.text = &text[last.offset..offset + line.len()];
        }
        offset += line.len();
    }
    statements
}

fn assigns(line: &str) -> bool {
    let Some((key, _)) = line.split_once('=') else { return false };
    // An item of a list, such as `"--port=80"`, has its `=` between the quotes.
    key.chars().filter(|c| is_quote(*c)).count() % 2 == 0
        && key.chars().all(|c| c.is_alphanumeric() || is_quote(c) || "_-. \t".contains(c))
}

impl<'t> Statement<'t> {
    /// A header's keys, each with its offset in the file.
    pub fn keys(&self) -> impl Iterator<Item = (usize, &'t str)> {
        let line = self.text.split([']', '\r', '\n']).next().unwrap_or_default();
        let (mut quoted, mut offset) = (false, self.offset);
        let ends_key = move |character| {
            quoted ^= is_quote(character);
            character == '.' && !quoted
        };
        line.split(ends_key).map(move |part| {
            let key = part.trim_start_matches(['[', ' ', '\t']);
            let start = offset + part.len() - key.len();
            offset += part.len() + 1;
            (start, key.trim_end().trim_matches(is_quote))
        })
    }
}
