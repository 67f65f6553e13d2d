//! Whether a value could be a real credential.

use harnesses::model::placeholder::{self, Form};

use super::names::{self, Holds};
use crate::base::redact::looks;
use crate::base::word_list::WordList;

const MIN_LENGTH: usize = 6;

/// A value made only of these describes a secret.
static DESCRIBING: WordList = WordList::new(
    "abc access an api auth bar client db dev empty env fake foo goes in key local me my needed \
     none not pass password personal real secret set sk test the token user value xxx your",
);

/// A value that starts so tells where the secret is.
const POINTERS: &[&str] =
    &["$(", "`", "{{", "${", "env:", "file:", "secret:", "vault:", "keychain:", "arn:"];

/// Digests, and the keys and ids that services make to be published.
static PUBLIC_PREFIXES: WordList = WordList::new(
    "sha256- sha384- sha512- ssh- pk_live_ pk_test_ pk-lf- phc_ sb_publishable_ acct_ asst_ org- \
     org_ prj_ proj_ team_ vs_",
);

static FILE_ENDINGS: WordList = WordList::new("env json key p12 p8 pem pfx ppk txt yaml yml");

/// Whether the text under a secret's name could be the real thing.
pub fn is_real(name: &str, template: &str) -> bool {
    let (value, partial) = literal_part(template);
    let value = value.trim();
    if value.len() < MIN_LENGTH || points_elsewhere(value) || is_stand_in(value) || is_public(value)
    {
        return false;
    }
    let made_of_words = looks::harmless(value) || looks::like_words(value);
    match names::holds(name) {
        Holds::Public => false,
        Holds::Unclear => looks::random(value),
        _ if partial => looks::random(value),
        _ if !made_of_words => true,
        _ if describes_a_secret(value) => false,
        _ if is_jumbled(value) => true,
        Holds::Password => true,
        _ if value.contains(' ') => false,
        Holds::Secret => true,
        Holds::Issued => {
            value.len() >= 16 && value.contains(|c: char| c.is_ascii_digit())
                || has_own_number(value)
        }
    }
}

/// Whether randomness alone marks it. Hex, with or without dashes, is what ids and digests are
/// written in.
pub fn is_key_like(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let mut pieces = value.split(|c: char| !c.is_ascii_alphanumeric());
    let beyond_hex = |piece: &str| !piece.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mixed_case = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let is_drive_id = value.starts_with('1') && [33, 44].contains(&value.len());
    value.len() >= if mixed_case { 20 } else { 32 }
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+/=".contains(&byte))
        && has(u8::is_ascii_digit)
        && looks::random(value)
        && pieces
            .any(|piece| !looks::like_words(piece) && beyond_hex(piece.trim_start_matches("0x")))
        && !is_public(value)
        && !is_drive_id
}

/// The text with each placeholder's default in its place, and whether a variable supplies a part.
/// A `$WORD` inside other text is taken for a part of that text.
fn literal_part(template: &str) -> (String, bool) {
    let mut partial = false;
    let literal = placeholder::expand(template, |found| {
        let by_chance = matches!(found.form, Form::Bare | Form::Percent | Form::Tilde);
        (!by_chance || found.range.len() == template.len()).then(|| {
            partial |= found.default.is_none();
            found.default.unwrap_or_default().to_owned()
        })
    });
    (literal, partial)
}

fn points_elsewhere(value: &str) -> bool {
    let in_capitals = value.contains('_') && !value.contains(char::is_lowercase);
    let names_variable = (in_capitals || value.starts_with(['$', '{'])) && looks::like_words(value);
    names_variable
        || POINTERS.iter().any(|start| value.starts_with(start))
        || value.contains("://")
        || is_path(value)
}

fn is_path(value: &str) -> bool {
    let is_folder = |name: &str| {
        name.len() >= 3
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || b"._-".contains(&byte))
    };
    let in_folder = value.split_once('/').is_some_and(|(first, _)| is_folder(first));
    let ending = value.rsplit_once('.').map(|(_, ending)| ending);
    looks::path(value)
        || in_folder && !is_key_like(value)
        || ending.is_some_and(|ending| FILE_ENDINGS.contains(ending))
}

/// A short key can be speakable by chance, but its capitals fall anywhere.
fn is_jumbled(value: &str) -> bool {
    let count = |class: fn(&u8) -> bool| value.bytes().filter(class).count();
    count(u8::is_ascii_alphanumeric) == value.len()
        && count(u8::is_ascii_uppercase) >= 5
        && count(u8::is_ascii_lowercase) >= 2
}

fn is_stand_in(value: &str) -> bool {
    looks::stand_in(value) || looks::stand_in(&value.replace('-', ""))
}

fn is_public(value: &str) -> bool {
    PUBLIC_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
}

fn describes_a_secret(value: &str) -> bool {
    let words = looks::words(value);
    !words.is_empty()
        && words.iter().all(|word| word == "a" || is_describing(word, 4))
        && !has_own_number(value)
}

/// Whether its words come with a number that somebody chose, as in `dev-key-2024`. An example has
/// `1234` or `0000`.
fn has_own_number(value: &str) -> bool {
    let mut numbers = value.split(|c: char| !c.is_ascii_digit());
    value.contains(char::is_alphabetic)
        && numbers.any(|digits| {
            digits.len() >= 4 && !looks::counting(digits) && looks::variety(digits) > 1
        })
}

/// Whether it is at most `most` describing words run together: `mysecretpassword`.
fn is_describing(word: &str, most: usize) -> bool {
    let mut rests = DESCRIBING.iter().filter_map(|known| word.strip_prefix(known));
    word.is_empty() || most > 0 && rests.any(|rest| is_describing(rest, most - 1))
}
