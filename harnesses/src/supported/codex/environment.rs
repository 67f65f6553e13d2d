//! Codex's own variables: the process's, overridden by `$CODEX_HOME/.env`.

use std::path::Path;
use std::sync::Arc;

use crate::document::text_of;
use crate::host::{Env, Os};
use crate::model::placeholder::is_name_character;
use crate::reading::Reading;

const INHERITED_ON_UNIX: &str =
    "HOME LOGNAME PATH SHELL USER LANG LC_ALL TERM TMPDIR TZ __CF_USER_TEXT_ENCODING";
const INHERITED_ON_WINDOWS: &str = "PATH PATHEXT SHELL COMSPEC SYSTEMROOT SYSTEMDRIVE WINDIR \
    USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 \
    PROGRAMDATA LOCALAPPDATA APPDATA TEMP TMP TMPDIR POWERSHELL PWSH";
const CERTIFICATE_PATHS: &str = "NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE \
    CODEX_CA_CERTIFICATE SSL_CERT_FILE GIT_SSL_CAINFO CARGO_HTTP_CAINFO PIP_CERT \
    BUNDLE_SSL_CA_CERT npm_config_cafile NPM_CONFIG_CAFILE";

/// More than a system passes to a program. Stops lines like `A=$A$A` from doubling without end.
const MAX_VALUE_BYTES: usize = 128 << 10;

pub struct Environment {
    pub variables: Env,
    /// What every server gets without asking.
    pub inherited: Env,
    /// The `.env` file, if there is one.
    pub file: Option<Arc<Path>>,
}

impl Environment {
    pub fn read(reading: &mut Reading, codex_home: &Path) -> Self {
        let host = reading.host;
        let path = codex_home.join(".env");
        let mut variables = host.env.clone();
        let file = reading.side_file(&path).map(|bytes| {
            reading.setup.searched.push((path.clone(), true));
            apply(reading, &text_of(&bytes), &mut variables);
            Arc::from(path)
        });
        let basic = if host.os == Os::Windows { INHERITED_ON_WINDOWS } else { INHERITED_ON_UNIX };
        let inherited = variables.only(&format!("{basic} {CERTIFICATE_PATHS}"));
        Self { variables, inherited, file }
    }
}

/// Sets the variables line by line, so that a line sees those above it.
fn apply(reading: &mut Reading, text: &str, variables: &mut Env) {
    let mut rest = text;
    while !rest.is_empty() {
        let (line, next) = split_line(rest);
        rest = next;
        let Some((name, value)) = assignment(line, variables) else {
            reading.remember_loose_pairs(line);
            continue;
        };
        reading.remember(name, &value);
        if !name.to_ascii_uppercase().starts_with("CODEX_") {
            variables.set(name, &value);
        }
    }
}

/// The first line without its comment, and the lines after it. Quotes may span lines.
fn split_line(text: &str) -> (&str, &str) {
    let (mut quote, mut escaped, mut after_blank) = (None, false, true);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (None, '\n') => return (&text[..at], &text[at + 1..]),
            _ if escaped => escaped = false,
            (None, '#') if after_blank => {
                return (&text[..at], text[at..].split_once('\n').map_or("", |(_, rest)| rest));
            }
            (None | Some('"'), '\\') => escaped = true,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        after_blank = character.is_whitespace();
    }
    (text, "")
}

/// `None` for a line that Codex skips.
fn assignment<'t>(line: &'t str, variables: &Env) -> Option<(&'t str, String)> {
    let line = line.trim();
    let (name, written) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let name = name.trim();
    let valid = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| is_name_character(c) || c == '.');
    Some((name, value(written.trim_start(), variables).filter(|_| valid)?))
}

fn value(written: &str, variables: &Env) -> Option<String> {
    let (mut value, mut quote) = (String::new(), None);
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => value.push(character),
            (None, '"' | '\'') => quote = Some(character),
            (None, ' ' | '\t') => return None,
            (_, '\\') => value.push(match characters.next()? {
                'n' => '\n',
                literal @ ('\\' | '\'' | '"' | '$' | ' ') => literal,
                _ => return None,
            }),
            (_, '$') => {
                let (name, rest) = reference(characters.as_str())?;
                value.push_str(variables.get(name).unwrap_or_default());
                characters = rest.chars();
            }
            _ => value.push(character),
        }
        if value.len() > MAX_VALUE_BYTES {
            return None;
        }
    }
    quote.is_none().then_some(value)
}

/// The name after a `$`, and the text after that. Without braces even `_` ends it.
fn reference(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix('{') {
        Some(braced) => braced.split_once('}'),
        None => {
            Some(text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())))
        }
    }
}
