//! A secret that the mask has learnt, and where in a text it counts as one.

use std::ops::Range;

use secrecy::{ExposeSecret, SecretString};

use super::looks;

/// How far back a secret's name is looked for.
const NAME_LOOKBEHIND: usize = 64;

pub struct Secret {
    pub value: SecretString,
    /// What it is, as a noun phrase: "the value of `API_KEY`". `None` if it may well be no secret.
    pub origin: Option<String>,
    /// Ordinary text could hold it by chance, as with a password that is also the product's name.
    /// It is hidden only where it stands as a secret, and never as a part of a longer name.
    pub is_common: bool,
}

/// What kind of text is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// Names, descriptions and messages. A common word is a secret only after a secret's name.
    Text,
    /// A log, or a value under a secret's name. A common word is a secret wherever it stands alone.
    Sensitive,
}

impl Secret {
    pub fn text(&self) -> &str {
        self.value.expose_secret()
    }

    /// Whether the match at `found` is this common secret, and not the same word by coincidence.
    pub fn is_secret_at(&self, text: &[u8], found: Range<usize>, context: Context) -> bool {
        let letters = |bytes: &[u8]| -> Vec<u8> {
            bytes
                .iter()
                .filter(|byte| byte.is_ascii_alphanumeric())
                .map(u8::to_ascii_lowercase)
                .collect()
        };
        let (own, seen) = (self.text().as_bytes(), &text[found.clone()]);
        if letters(seen) != letters(own) {
            // The match is hex or base64, which is no coincidence unless it is very short.
            return seen.len() >= 8;
        }
        let before = String::from_utf8_lossy(
            &text[found.start.saturating_sub(NAME_LOOKBEHIND)..found.start],
        );
        let after = &text[found.end..];
        seen == own
            && stands_alone(&before, after)
            && (context == Context::Sensitive || follows_secret_label(&before, after))
    }
}

/// Whether the match is a whole word, and not part of a longer name, a path or a host.
fn stands_alone(before: &str, after: &[u8]) -> bool {
    let continues = match after {
        [b'-' | b'.' | b'/', next, ..] | [next, ..] => {
            next.is_ascii_alphanumeric() || *next == b'_'
        }
        [] => false,
    };
    let is_joined_flag = before.ends_with(" -p");
    is_joined_flag
        || !continues && !before.ends_with(|c: char| c.is_alphanumeric() || "-_./".contains(c))
}

/// As in `password: WORD`, `the password is WORD` and `user:WORD@host`.
fn follows_secret_label(before: &str, after: &[u8]) -> bool {
    let label = before.trim_end_matches(['=', ':', ' ', '"', '\'', '`']);
    let has_sign = before[label.len()..].contains(['=', ':', '"', '\'', '`']);
    let name = label.strip_suffix(" is").or(has_sign.then_some(label)).unwrap_or_default();
    let name = name.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next();
    name.is_some_and(looks::secret_name)
        || before.contains("://") && before.ends_with(':') && after.starts_with(b"@")
}
