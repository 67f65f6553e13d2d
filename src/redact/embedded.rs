//! Finds the secrets inside longer text: URLs, connection strings, command lines, scripts, logs.

use std::ops::Range;

use super::looks;

pub struct Embedded<'t> {
    pub range: Range<usize>,
    pub clue: Clue<'t>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue<'t> {
    /// It stands under this secret-looking name, flag or scheme.
    Named(&'t str),
    /// The password of a URL, or a token in the place of its user.
    UserInfo,
    /// It only looks random, as an id or a digest does too.
    Random,
}

pub fn in_text(text: &str) -> Vec<Embedded<'_>> {
    let mut found = Vec::new();
    // Each of these three needs such a sign before the secret, and most words have none.
    if text.bytes().any(|byte| matches!(byte, b':' | b'=' | b' ')) {
        found.extend(user_info(text));
        found.extend(mysql_addresses(text));
        found.extend(named(text));
    }
    found.extend(random_runs(text));
    found
}

/// The secrets in each word of a command line, where a flag names the word after it.
pub fn in_command_line<'t>(words: &[&'t str]) -> Vec<Vec<Embedded<'t>>> {
    let flags = std::iter::once("").chain(words.iter().copied());
    let in_word = |(flag, word): (&'t str, &&'t str)| {
        let mut found = in_text(word);
        if names_next(flag) && !word.starts_with("--") && !word.is_empty() && !looks::path(word) {
            found.push(Embedded { range: 0..word.len(), clue: Clue::Named(flag) });
        } else if ["-u", "--user"].contains(&flag)
            && let Some(colon) = word.find(':')
        {
            found.push(Embedded { range: colon + 1..word.len(), clue: Clue::UserInfo });
        } else if ["-e", "--env", "-H", "--header"].contains(&flag)
            && let Some((_, value)) = word.split_once(['=', ':'])
            && !looks::harmless(value)
            && !value.contains(['$', '{'])
        {
            let start = word.len() - without_scheme(value.trim_start()).len();
            found.push(Embedded { range: start..word.len(), clue: Clue::Random });
        }
        found
    };
    flags.zip(words).map(in_word).collect()
}

/// A secret's flag, or the first words of a header that lost its quotes.
fn names_next(word: &str) -> bool {
    let is_label = word.starts_with('-') || word.ends_with(':') || word == "Bearer";
    is_label && !word.contains(['=', ' ', '/']) && looks::secret_name(word)
}

/// Longer than any real authority or value. Keeps the searches linear.
const REACH: usize = 4096;

fn ahead(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + REACH)]
}

pub(super) fn user_info(text: &str) -> Vec<Embedded<'_>> {
    let in_url = |(at, separator): (usize, &str)| {
        let start = at + separator.len();
        let rest = ahead(text, start).split("://").next()?;
        let rest = rest.split([' ', '\t', '\n', '"']).next()?;
        let authority = rest.split('/').next()?;
        // People leave `/` unescaped in passwords. What follows the colon is then no port.
        let is_port = |after: &str| {
            after.split(['?', '#', ',']).next().is_some_and(|it| it.parse::<u16>().is_ok())
        };
        let runs_on = authority.split_once(':').is_some_and(|(host, after)| {
            !is_port(after) && !host.starts_with('[') && !after.starts_with(['$', '{'])
        });
        let end = authority.rfind('@').or_else(|| rest.find('@').filter(|_| runs_on))?;
        let secret = match rest[..end].find(':') {
            Some(colon) if colon + 1 < end => colon + 1..end,
            colon if !looks::like_words(&rest[..end]) => 0..colon.unwrap_or(end),
            _ => return None,
        };
        Some(Embedded { range: start + secret.start..start + secret.end, clue: Clue::UserInfo })
    };
    text.match_indices("://").filter_map(in_url).collect()
}

/// Go's MySQL driver takes `user:password@tcp(host)/name`, without a scheme.
fn mysql_addresses(text: &str) -> impl Iterator<Item = Embedded<'_>> {
    runs(text, |c| !c.is_whitespace() && c != '"').filter_map(|word| {
        let whole = &text[word.clone()];
        let end = whole
            .match_indices('@')
            .map(|(at, _)| at)
            .rfind(|at| whole[*at..].starts_with("@tcp(") || whole[*at..].starts_with("@unix("))?;
        let start = whole[..end].find(':').filter(|_| !whole.contains("://"))? + 1;
        (start < end)
            .then(|| Embedded { range: word.start + start..word.start + end, clue: Clue::UserInfo })
    })
}

/// `name=value`, `name: value`, `"name": "value"`, `--name value` and `Bearer value`.
fn named(text: &str) -> Vec<Embedded<'_>> {
    let mut found: Vec<Embedded> = Vec::new();
    for name in runs(text, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')) {
        if found.last().is_some_and(|last| name.start < last.range.end) || name.len() > 80 {
            continue;
        }
        let (word, rest) = (&text[name.clone()], ahead(text, name.end));
        let after_name = rest.trim_start_matches(['"', '\'', '\\']);
        let after_sign = match after_name.trim_start_matches(' ').strip_prefix(['=', ':']) {
            Some(after) if !after.starts_with("//") => after,
            None if (word.starts_with("--") || word == "Bearer") && rest.starts_with(' ') => rest,
            _ => continue,
        };
        if looks::secret_name(word) {
            let start = name.end + rest.len() - after_sign.len();
            let in_query = text[..name.start].ends_with(['?', '&']);
            let value = value_in(after_sign, in_query);
            let range = start + value.start..start + value.end;
            let value = &text[range.clone()];
            if !value.is_empty() && !value.starts_with("--") && !looks::path(value) {
                found.push(Embedded { range, clue: Clue::Named(word) });
            }
        }
    }
    found
}

/// The value that `text` opens with, without its quotes or authentication scheme.
fn value_in(text: &str, in_query: bool) -> Range<usize> {
    let unquoted = text.trim_start_matches([' ', '\\']);
    let quote = unquoted.chars().next().filter(|first| "\"'".contains(*first));
    let value = without_scheme(&unquoted[quote.map_or(0, char::len_utf8)..]);
    let ends = |c: char| match quote {
        Some(quote) => c == quote,
        None => c.is_whitespace() || ";\"'".contains(c) || in_query && "&#".contains(c),
    };
    let start = text.len() - value.len();
    start..start + value.split(ends).next().unwrap_or_default().trim_end_matches(['\\', ',']).len()
}

pub fn without_scheme(value: &str) -> &str {
    let is_scheme = |word: &str| {
        ["bearer", "basic", "token", "apikey", "api-key", "bot"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it))
    };
    value
        .split_once(' ')
        .filter(|(first, _)| is_scheme(first))
        .map_or(value, |(_, rest)| rest.trim_start())
}

fn random_runs(text: &str) -> Vec<Embedded<'_>> {
    let mut found = Vec::new();
    let words = runs(text, |c| !c.is_whitespace() && !matches!(c, '"' | '\'' | ',' | ';'));
    for word in words.filter(|word| word.len() >= looks::MIN_TOKEN_BYTES) {
        let whole = &text[word.clone()];
        let value = whole.split_once('=').map_or(whole, |(_, value)| value);
        let is_url = whole.contains("://");
        if !is_url && (looks::path(whole) || looks::path(value)) {
            continue;
        }
        // In a URL a slash parts segments; elsewhere it may belong to base64.
        let inner = if is_url { "_-+" } else { "_-+/" };
        let path_start = path_start(whole);
        let parts = runs(whole, |c| c.is_ascii_alphanumeric() || inner.contains(c));
        for run in parts.filter(|run| run.len() >= looks::MIN_TOKEN_BYTES) {
            let (before, after) = (&whole[..run.start], &whole[run.end..]);
            let revision = before.ends_with(['@', '#'])
                && whole[run.clone()].bytes().all(|it| it.is_ascii_hexdigit());
            let public = revision
                || before.ends_with("sha256:")
                || before.ends_with("://") && after.starts_with('.');
            let in_path = path_start.is_some_and(|start| run.start > start);
            let is_token = if in_path { looks::url_token } else { looks::random };
            if !public && is_token(&whole[run.clone()]) {
                let padding = after.bytes().take(2).take_while(|byte| *byte == b'=').count();
                let range = word.start + run.start..word.start + run.end + padding;
                found.push(Embedded { range, clue: Clue::Random });
            }
        }
    }
    found
}

fn path_start(url: &str) -> Option<usize> {
    let authority = url.find("://")? + "://".len();
    Some(authority + url[authority..].find(['/', '?'])?)
}

/// The longest runs of characters for which `belongs` holds.
pub(super) fn runs(
    text: &str,
    belongs: impl Fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(&belongs)?;
        at = text[start..].find(|c| !belongs(c)).map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}
