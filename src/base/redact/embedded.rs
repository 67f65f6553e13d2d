//! Finds the secrets inside running text: a variable's value, a log, an error.

use std::ops::Range;

use base64::Engine;

use super::looks;
use crate::base::word_list::WordList;

pub struct Embedded {
    pub range: Range<usize>,
    pub clue: Clue,
}

/// Why a part of a text is taken for a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clue {
    /// It stands under this secret-looking name, flag or scheme.
    Named(String),
    /// It stands where a password does, as in `user:password@host`.
    Password,
    /// It only looks random, as an id or a digest does too.
    Random,
    /// It is a part of a command line that is not known to be harmless.
    Unrecognised,
}

impl Embedded {
    pub(super) fn shifted(self, by: usize) -> Self {
        Self { range: self.range.start + by..self.range.end + by, ..self }
    }
}

/// This is longer than any real authority or value, and keeps the searches linear.
const MAX_LOOKAHEAD: usize = 4096;

/// Before a `:`, these name the source of a package, not a user.
static PACKAGE_SOURCES: WordList =
    WordList::new("npm jsr github gitlab bitbucket gist file link workspace pypi mailto node");

/// What a log says about a secret in the place of its value.
static STATUS_WORDS: WordList = WordList::new(
    "a an are blank cannot check denied empty expected expired failed field hidden incorrect invalid \
     is missing must nil no none not null please provide provided required set the unauthorized \
     undefined unknown unset use value was wrong",
);

pub fn in_text(text: &str) -> Vec<Embedded> {
    let mut found = user_info(text);
    found.extend(logins(text));
    found.extend(named(text));
    found.extend(random_runs(text));
    found
}

/// Like [`in_text`], for a log or an error, where a secret's name is often followed by prose.
pub(super) fn in_log(text: &str) -> Vec<Range<usize>> {
    let secrets = in_text(text).into_iter().filter_map(|Embedded { range, clue }| match clue {
        Clue::Named(name) => logged_value(text, range, &name),
        Clue::Password | Clue::Random | Clue::Unrecognised => Some(range),
    });
    secrets.chain(passwords_in_prose(text)).collect()
}

/// How much of what follows a secret's name in a log is the secret, if any of it is.
fn logged_value(text: &str, range: Range<usize>, name: &str) -> Option<Range<usize>> {
    let (before, value) = (&text[..range.start], &text[range.clone()]);
    let word = value.trim_matches(['(', ')', '[', ']', '<', '>', '.', ',']).to_lowercase();
    let is_quoted = before.ends_with(['"', '\'']);
    let is_prose = !before.ends_with('=') && !is_quoted;
    let is_password = looks::password_name(name);
    let is_words = looks::harmless(value) && !value.contains(|c: char| c.is_ascii_digit());
    if STATUS_WORDS.contains(&word) || looks::boolean(&word) || is_prose && is_words && !is_password
    {
        return None;
    }
    // A password may hold spaces and semicolons, so it runs to the next `name=` or the line's end.
    let line = ahead(text, range.end).lines().next().unwrap_or_default();
    let starts_pair = |at: &usize| {
        let name = line[at + 1..].trim_start().split_once(['=', ':']).map_or("", |(name, _)| name);
        let most_words = if line[*at..].starts_with(';') { 2 } else { 1 };
        name.len() >= 4
            && name.split(' ').count() <= most_words
            && name.split([' ', '_']).all(|word| looks::pronounceable(&word.to_lowercase()))
    };
    let next_pair = line.match_indices([';', ',', '&', ' ']).map(|(at, _)| at).find(starts_pair);
    let more = if is_password && !is_quoted { next_pair.unwrap_or(line.len()) } else { 0 };
    Some(range.start..range.end + more)
}

/// `with password 'sunshine'` and `the password is hunter2`, but not `password authentication`.
fn passwords_in_prose(text: &str) -> impl Iterator<Item = Range<usize>> {
    let names = runs(text, |c| c.is_ascii_alphanumeric() || c == '_');
    let names = names.filter(|name| text[name.end..].starts_with(' ') && name.len() <= 80);
    names.filter(|name| looks::password_name(&text[name.clone()])).filter_map(|name| {
        let rest = ahead(text, name.end);
        let after_verb = rest.strip_prefix(" is").filter(|after| after.starts_with([' ', ':']));
        let rest = after_verb.map_or(rest, |after| after.trim_start_matches(':'));
        let value = value_in(rest, false);
        let is_quoted = rest.trim_start().starts_with(['"', '\'']);
        let word = rest[value.clone()].trim_end_matches(['.', ':', ')', '!', '?']);
        let is_words = word.chars().all(|c| c.is_alphabetic() || "-_(`".contains(c));
        let start = name.end + ahead(text, name.end).len() - rest.len();
        (!value.is_empty() && (is_quoted || !is_words && word.len() >= 4))
            .then_some(start + value.start..start + value.end)
    })
}

fn ahead(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + MAX_LOOKAHEAD)]
}

pub(super) fn user_info(text: &str) -> Vec<Embedded> {
    let in_url = |(at, separator): (usize, &str)| {
        let start = at + separator.len();
        let rest = ahead(text, start).split("://").next()?;
        let rest = rest.split([' ', '\t', '\n', '"']).next()?;
        let authority = rest.split('/').next()?;
        // People leave `/` unescaped in passwords. What follows the colon is then no port.
        let is_port = |after: &str| {
            after.split(['?', '#', ',']).next().is_some_and(|port| port.parse::<u16>().is_ok())
        };
        let password_has_slash = authority.split_once(':').is_some_and(|(host, after)| {
            !is_port(after) && !host.starts_with('[') && !after.starts_with(['$', '{'])
        });
        let end = authority.rfind('@').or_else(|| rest.find('@').filter(|_| password_has_slash))?;
        let secret = match rest[..end].find(':') {
            Some(colon) if colon + 1 < end => colon + 1..end,
            colon if !looks::like_words(&rest[..end]) => 0..colon.unwrap_or(end),
            _ => return None,
        };
        Some(Embedded { range: start + secret.start..start + secret.end, clue: Clue::Password })
    };
    text.match_indices("://").filter_map(in_url).collect()
}

fn logins(text: &str) -> impl Iterator<Item = Embedded> {
    runs(text, |c| !c.is_whitespace() && c != '"').filter_map(|word| {
        let whole = &text[word.clone()];
        // It may be the value in `DSN=user:password@host`.
        let start = whole.split(':').next()?.rfind(['=', '\'', '(']).map_or(0, |at| at + 1);
        let range = login(&whole[start..])?;
        Some(Embedded { range, clue: Clue::Password }.shifted(word.start + start))
    })
}

/// The password in `user:password@host` without a scheme, or in Oracle's `user/password@host`.
pub(super) fn login(text: &str) -> Option<Range<usize>> {
    let (credentials, address) = text.rsplit_once('@')?;
    let is_jdbc = credentials.starts_with("jdbc:oracle:");
    let own = if is_jdbc { credentials.splitn(4, ':').nth(3)? } else { credentials };
    let (user, password) = own.split_once([':', '/'])?;
    let is_user = user.len() >= 2
        && user.starts_with(|c: char| c.is_ascii_alphabetic() || c.is_control())
        && user.chars().all(|c| c.is_alphanumeric() || c.is_control() || "-_.@".contains(c))
        && !looks::url_token(user)
        && !PACKAGE_SOURCES.contains(user);
    // `owner/repository@branch` has Oracle's form too, but no port.
    let is_login = match own[user.len()..].starts_with('/') {
        true => is_jdbc || address.starts_with("//") || address.contains(':'),
        false => !(password.starts_with("//") || looks::path(password) && password.ends_with('/')),
    };
    let has_address = address.len() >= 2 && !address.starts_with("sha256:");
    (is_user && is_login && has_address && !password.is_empty())
        .then(|| credentials.len() - password.len()..credentials.len())
}

/// `name=value`, `name: value`, `"name": "value"`, `--name value` and `Bearer value`.
fn named(text: &str) -> Vec<Embedded> {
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
            let is_file = looks::path(value)
                && (!looks::password_name(word)
                    || word.ends_with("PWD") && looks::like_words(value));
            if !value.is_empty() && !value.starts_with("--") && !is_file {
                found.push(Embedded { range, clue: Clue::Named(word.to_owned()) });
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

/// The user and the password in the base64 of `user:password`.
pub fn basic_login(credential: &str) -> Option<(String, String)> {
    let decoded = base64::engine::general_purpose::STANDARD.decode(credential).ok()?;
    let (user, password) = str::from_utf8(&decoded).ok()?.split_once(':')?;
    Some((user.to_owned(), password.to_owned()))
}

pub fn without_scheme(value: &str) -> &str {
    let is_scheme = |word: &str| {
        ["bearer", "basic", "token", "apikey", "api-key", "bot"]
            .iter()
            .any(|scheme| word.eq_ignore_ascii_case(scheme))
    };
    value
        .split_once(' ')
        .filter(|(first, _)| is_scheme(first))
        .map_or(value, |(_, rest)| rest.trim_start())
}

fn random_runs(text: &str) -> Vec<Embedded> {
    let mut found = Vec::new();
    let words = runs(text, |c| !c.is_whitespace() && !matches!(c, '"' | '\'' | ',' | ';'));
    for word in words.filter(|word| word.len() >= looks::MIN_TOKEN_BYTES) {
        let whole = &text[word.clone()];
        let value = whole.split_once('=').map_or(whole, |(_, value)| value);
        let is_url = whole.contains("://");
        if !is_url && (looks::path(whole) || looks::path(value)) {
            continue;
        }
        // In a URL a slash separates segments. Elsewhere it may belong to base64.
        let inner = if is_url { "_-+" } else { "_-+/" };
        let path_start = path_start(whole);
        let parts = runs(whole, |c| c.is_ascii_alphanumeric() || inner.contains(c));
        for run in parts.filter(|run| run.len() >= looks::MIN_TOKEN_BYTES) {
            let (before, after) = (&whole[..run.start], &whole[run.end..]);
            let revision = before.ends_with(['@', '#'])
                && whole[run.clone()].bytes().all(|byte| byte.is_ascii_hexdigit());
            let public = revision
                || before.ends_with("sha256:")
                || before.ends_with("://") && after.starts_with('.');
            let in_path = path_start.is_some_and(|start| run.start > start);
            let is_token = if in_path { looks::url_token } else { looks::random };
            // The digits of an escape such as `%2f` belong to no name.
            let escape = if before.ends_with('%') { 2 } else { 0 };
            if !public && is_token(&whole[run.start + escape..run.end]) {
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
