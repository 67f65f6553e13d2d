//! Takes one word apart: a flag and its value, a header, a connection string, JSON, a script.

use super::role::{self, Role};
use super::{BLANK, MAX_DEPTH, Scan, harmless, literal};
use crate::base::redact::embedded::{self, Clue};
use crate::base::redact::looks;
use crate::base::word_list::WordList;

/// `--auth` takes one of these as often as a secret.
static AUTH_METHODS: WordList =
    WordList::new("none true false basic bearer token oauth oauth2 interactive azcli env");

impl Scan<'_> {
    pub(super) fn value(&mut self, text: &str, role: &Role) {
        if self.depth >= MAX_DEPTH {
            return self.hide_unrecognised(text);
        }
        self.depth += 1;
        match role {
            Role::Flag => self.flag(text),
            Role::JoinedPassword => self.port_or_password(&text[2..], true),
            Role::Script => self.script(text),
            Role::Secret(name) => self.secret(text, name),
            Role::PortOrPassword { has_user } => self.port_or_password(text, *has_user),
            Role::PublicId if harmless::made_of(text, "-_") => {}
            _ if self.split_by_role(text, role) || self.split_by_form(text, role) => {}
            _ if is_harmless(&literal(text), role) => {}
            _ => self.hide_unrecognised(text),
        }
        self.depth -= 1;
    }

    fn flag(&mut self, text: &str) {
        if let Some((flag, value)) = text.split_once('=').filter(|(flag, _)| !flag.is_empty()) {
            let is_password = ["-p", "-P"].contains(&flag);
            let role = Role::after_flag(flag);
            self.value(
                value,
                if is_password { &Role::PortOrPassword { has_user: false } } else { &role },
            );
        }
    }

    fn secret(&mut self, text: &str, name: &str) {
        let value = embedded::without_scheme(text);
        let is_method = name.to_lowercase().ends_with("auth") && AUTH_METHODS.contains(value);
        let is_file = harmless::path(value) && !looks::password_name(name);
        // In a shell, `PWD` is the working folder.
        if !(is_method || is_file || name == "PWD" && is_deep_path(value)) {
            self.hide(value, Clue::Named(name.to_owned()));
        }
    }

    fn port_or_password(&mut self, text: &str, has_user: bool) {
        let value = literal(text);
        let ports = value.trim_end_matches("/tcp").trim_end_matches("/udp");
        let is_port =
            ports.split([':', '.']).all(|port| port.is_empty() || port.parse::<u16>().is_ok());
        let is_package =
            value.starts_with('@') && value.contains('/') && harmless::unlabelled(&value);
        if !(is_port || is_package || is_deep_path(&value) || value == ".") {
            let is_password = has_user || looks::composed_password(&value);
            self.hide(text, if is_password { Clue::Password } else { Clue::Unrecognised });
        }
    }

    /// Handles the forms that only follow a flag such as `-e`, `-H` or `-u`. Returns whether it
    /// did.
    fn split_by_role(&mut self, text: &str, role: &Role) -> bool {
        let separator = match role {
            Role::Variable | Role::Program => '=',
            Role::Header | Role::Login { .. } => ':',
            _ => return false,
        };
        let Some((name, value)) = text.split_once(separator) else {
            return matches!(role, Role::Variable | Role::Header) && is_single_key(text);
        };
        match role {
            _ if value.starts_with("//") || harmless::path(&literal(text)) => return false,
            Role::Login { of_container } if is_user(&literal(name)) => {
                let is_group = *of_container && (name == value || harmless::number(value));
                if !is_group {
                    let is_password = !of_container || looks::composed_password(value);
                    self.hide(value, if is_password { Clue::Password } else { Clue::Unrecognised });
                }
            }
            Role::Program if is_requirement(name, value) => return false,
            // `Server=db;Pwd=x` is a connection string, and no assignment.
            Role::Program if value.contains(';') && !looks::secret_name(name) => return false,
            Role::Login { .. } => return false,
            _ if is_single_key(name) => {
                self.value(value.trim_start_matches(' '), &Role::under(&literal(name)));
            }
            _ => return false,
        }
        true
    }

    /// Handles the forms that can be recognised in any position. Returns whether it did.
    fn split_by_form(&mut self, text: &str, role: &Role) -> bool {
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_long_flag =
            first_word.len() > 2 && first_word.starts_with("--") && harmless::flag(first_word);
        if embedded::without_scheme(text) != text && ["Bearer", "Basic"].contains(&first_word) {
            self.secret(text, "Bearer");
        } else if let Some(inside) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
        {
            self.value(inside, role);
        } else if first_word != text
            && (role::is_known_program(&literal(first_word)) || is_long_flag)
        {
            self.script(text);
        } else if let Some((name, value)) = text.split_once(':')
            && !value.starts_with("//")
            && is_single_key(name)
            && (looks::secret_name(name) && *role != Role::Program || value.starts_with(' '))
        {
            self.value(value.trim_start_matches(' '), &Role::under(name));
        } else {
            return self.json(text) || self.pairs(text) || self.url(text) || self.login(text);
        }
        true
    }

    /// Handles `name=value` pairs separated by `;`, `,`, `&` or spaces. Returns whether it did.
    pub(super) fn pairs(&mut self, text: &str) -> bool {
        let first = leading_pair(text).filter(|(name, rest)| !is_requirement(name, rest));
        let Some((mut name, mut rest)) = first else { return false };
        // What looks like a name may be the start of a password with an `=` in it.
        if !is_sure_key(name) && !harmless::made_of(rest, "-_.:/,;=& \0") {
            return false;
        }
        loop {
            let role = Role::under(name);
            let next = next_pair(rest, matches!(role, Role::Secret(_)));
            let value = next.map_or(rest, |(value, _)| value);
            self.value(value.strip_suffix(';').unwrap_or(value), &role);
            let Some((_, pair)) = next else { return true };
            (name, rest) = pair;
        }
    }

    /// Each string and number is judged under the key before it.
    fn json(&mut self, text: &str) -> bool {
        let as_written = self.word.get(self.range_of(text)).unwrap_or_default();
        let is_json = text.starts_with(['{', '['])
            && serde_json::from_str::<serde::de::IgnoredAny>(as_written).is_ok();
        let mut role = Role::Unknown;
        for (scalar, is_key) in json_scalars(if is_json { text } else { "" }) {
            if is_key && harmless::key(scalar) {
                role = Role::under(scalar);
            } else {
                self.value(scalar, if is_key { &Role::Unknown } else { &role });
            }
        }
        is_json
    }
}

fn is_harmless(value: &str, role: &Role) -> bool {
    let is_prose = || value.split(' ').all(harmless::unlabelled);
    match role {
        Role::Program | Role::Setting => harmless::labelled(value),
        Role::Login { .. } => is_user(value),
        Role::Named => {
            harmless::unlabelled(value)
                || is_prose()
                || value.bytes().all(|byte| byte.is_ascii_digit())
        }
        _ => harmless::unlabelled(value) || ["<", ">", ">>", "2>&1", "#"].contains(&value),
    }
}

/// A password can start with `/`, but seldom goes on as a path does.
fn is_deep_path(value: &str) -> bool {
    harmless::path(value) && value.get(1..).is_some_and(|rest| rest.contains(['/', '\\']))
}

fn is_user(name: &str) -> bool {
    let is_lower_case = harmless::made_of(name, "-_.@") && !name.contains(char::is_uppercase);
    harmless::unlabelled(name) || is_lower_case && looks::like_words(name)
}

/// `notes==1.2`, cut at its first `=`.
fn is_requirement(name: &str, rest: &str) -> bool {
    rest.starts_with('=') && harmless::version(rest) && !looks::secret_name(name)
}

fn is_single_key(name: &str) -> bool {
    !name.contains(' ') && harmless::key(name.trim_start_matches(BLANK))
}

/// Whether it is unlikely to be a few characters of a password.
fn is_sure_key(name: &str) -> bool {
    let is_pronounceable = |word: &String| word.len() >= 4 && looks::pronounceable(word);
    Role::under(name) != Role::Named
        || name.len() >= 4 && looks::words(name).iter().any(is_pronounceable)
}

/// The name that `text` starts with, and all that follows its `=`.
fn leading_pair(text: &str) -> Option<(&str, &str)> {
    let sign = text.bytes().take(80).position(|byte| byte == b'=')?;
    let name = text[..sign].trim_end();
    harmless::key(name).then_some((name, &text[sign + 1..]))
}

/// The value that `text` starts with, and the [`leading_pair`] after it. A secret may hold
/// separators itself, so only a sure name ends one.
fn next_pair(text: &str, is_secret: bool) -> Option<(&str, (&str, &str))> {
    let mut quotes = [('{', '}'), ('"', '"'), ('\'', '\'')].into_iter();
    let quoted = quotes.find_map(|(open, close)| text.strip_prefix(open)?.find(close));
    let separators = text.match_indices([';', ',', '&', ' ']);
    separators.skip_while(|(at, _)| Some(*at) <= quoted).find_map(|(at, separator)| {
        let pair @ (name, _) = leading_pair(text[at + 1..].trim_start())?;
        // Names with spaces, such as `User Id`, come only between semicolons.
        let fits = (separator == ";" || !name.contains(' ')) && (!is_secret || is_sure_key(name));
        fits.then_some((&text[..at], pair))
    })
}

/// The strings, without their quotes, and the numbers of valid JSON, and whether each is a key.
fn json_scalars(json: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = json;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(|c: char| c == '"' || c.is_ascii_digit())?..];
        let (scalar, after) = match rest.strip_prefix('"') {
            Some(string) => {
                let mut escaped = false;
                let end = string.bytes().position(|byte| {
                    let closes = byte == b'"' && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    closes
                })?;
                (&string[..end], &string[end + 1..])
            }
            None => rest.split_at(rest.find([',', '}', ']', ' '])?),
        };
        rest = after;
        Some((scalar, after.trim_start().starts_with(':')))
    })
}
