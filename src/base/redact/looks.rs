//! Heuristics for whether a name or a value looks secret. They err towards "secret", as the mask
//! must. The `literal-secret` rule adds stricter tests on top of them.

use crate::base::word_list::WordList;

static SECRET_WORDS: WordList = WordList::new(
    "secrets secretkey key auth authorization credential credentials creds bearer cookie pat \
     signature sig jwt otp pin salt",
);

/// These also count at the end of a name without separators, such as `GITHUBTOKEN`.
#[rustfmt::skip]
const SECRET_ENDINGS: [&str; 6] = [
    "token", "secret", "apikey", "accesskey", "privatekey", "authkey",
];

#[rustfmt::skip]
const PASSWORD_ENDINGS: [&str; 9] = [
    "password", "passwd", "passphrase", "passcode", "pword", "pswd", "pass", "pwd", "pw",
];

/// These words have one of the password endings, but do not name a password.
static NOT_PASSWORDS: WordList = WordList::new(
    "bypass compass overpass surpass askpass sshpass multipass lastpass keepass gopass",
);

/// A name with one of these last words describes a secret but does not hold it: `TOKEN_FILE`.
static METADATA_ENDINGS: WordList = WordList::new(
    "file path dir sock type mode method scheme provider name header var env url uri endpoint \
     host port domain enabled required limit count length size budget ttl timeout expiry prefix \
     scope scopes user username id format strategy store source region version model stdin server",
);

/// Before `key` or `token`, these make it something else: `SORT_KEY`, `MAX_TOKEN`.
static HARMLESS_QUALIFIERS: WordList = WordList::new(
    "max no skip disable enable use public publishable primary foreign sort partition project \
     space issue cache page",
);

static DEFAULT_PASSWORDS: WordList = WordList::new(
    "postgres password secret admin root guest test testing mysql redis neo4j minioadmin token \
     bearer basic none null undefined default unused local ollama string value optional required \
     object number integer boolean oauth2 apikey api_key api-key interactive",
);

static STAND_IN_WORDS: WordList = WordList::new(
    "your example placeholder changeme change replace insert paste here todo redacted dummy \
     sample",
);

/// With this many characters that make no words, a value is taken for a real secret.
const MIN_NON_WORD_LENGTH: usize = 12;
/// Nothing shorter is taken for a token by its looks alone.
pub(super) const MIN_TOKEN_BYTES: usize = 10;

/// The lower-case words of a name in any style: `apiKey`, `API_KEY`, `x-api-key`. Unlike a
/// tool's name, it is cut at digits and never inside capitals, so `TOKEN2` and `PASSword` count.
pub fn words(name: &str) -> Vec<String> {
    let pieces = name.split(|c: char| !c.is_ascii_alphabetic());
    pieces.flat_map(camel_case_parts).map(str::to_ascii_lowercase).collect()
}

pub(super) fn camel_case_parts(piece: &str) -> impl Iterator<Item = &str> {
    let runs =
        piece.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    runs.filter_map(|run| str::from_utf8(run).ok())
}

/// Whether a variable, header, flag or key of this name is expected to hold a secret.
pub fn secret_name(name: &str) -> bool {
    let words = words(name);
    if words.last().is_some_and(|last| METADATA_ENDINGS.contains(last)) {
        return false;
    }
    words.iter().enumerate().any(|(index, word)| {
        let qualified = index > 0 && HARMLESS_QUALIFIERS.contains(&words[index - 1]);
        let secret = SECRET_WORDS.contains(word)
            || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
            || password_word(word);
        secret && !(qualified && ["key", "token", "auth"].contains(&word.as_str()))
    })
}

/// Whether the secret under this name is one that a person chose, so that it can be any text.
pub fn password_name(name: &str) -> bool {
    words(name).last().is_some_and(|last| password_word(last))
}

pub fn password_word(word: &str) -> bool {
    PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) && !NOT_PASSWORDS.contains(word)
}

/// Whether a constant in a program's source holds a secret. Most with such a name are labels, such
/// as `CACHE_KEY = "sessions"`, and masking one would change a grade.
pub fn secret_constant(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    ["key", "token", "secret", "password"].iter().any(|word| name.ends_with(word))
        && value.len() >= MIN_NON_WORD_LENGTH
        && !value.contains(char::is_whitespace)
        && (value.contains(|c: char| c.is_ascii_digit())
            || value.contains(char::is_uppercase) && value.chars().all(char::is_alphanumeric))
}

/// Whether the name says what its value is, and that is no secret: `MODEL`, `DB_HOST`.
pub fn setting_name(name: &str) -> bool {
    words(name).last().is_some_and(|last| last != "id" && METADATA_ENDINGS.contains(last))
}

/// Whether the value is a well-known default, or an example that the user should replace.
pub fn stand_in(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let enclosed = [('<', '>'), ('[', ']')]
        .iter()
        .any(|(open, close)| value.starts_with(*open) && value.ends_with(*close));
    let mut characters = value.chars();
    let first = characters.next();
    let in_words = like_words(value) && STAND_IN_WORDS.contains_any(&words(value));
    DEFAULT_PASSWORDS.contains(&lower)
        || boolean(value)
        || in_words
        || characters.all(|other| Some(other) == first)
        || value.contains("EXAMPLE")
            && !value.contains(|c: char| c.is_ascii_lowercase())
            && value.len() <= 20
        || value.ends_with("EXAMPLEKEY")
        || (enclosed || ["xxxxx", "****", "...", "…"].iter().any(|filler| lower.contains(filler)))
            && (non_word_length(&value.replace("xxxx", " ").replace("XXXX", " "))
                < MIN_NON_WORD_LENGTH)
}

/// Whether the value is an explicit stand-in: `<token>`, `your-api-key`, `STRIPE_SECRET_KEY`.
pub fn asks_to_be_filled_in(value: &str) -> bool {
    let words = words(value);
    let is_variable =
        value.contains('_') && !value.contains(char::is_lowercase) && secret_name(value);
    let is_marked = value.starts_with('<') && value.ends_with('>');
    value.chars().all(|c| c.is_ascii_alphabetic() || "-_ <>".contains(c))
        && words.iter().all(|word| word.len() <= 4 || pronounceable(word))
        && (is_variable || is_marked || words.len() > 1 && words.iter().any(|word| word == "your"))
}

pub(super) fn boolean(value: &str) -> bool {
    ["true", "false", "yes", "no", "on", "off", "enabled", "disabled"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
}

pub fn path(value: &str) -> bool {
    let drive = matches!(value.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let relative = ["./", "../", "~/", ".\\", "\\\\"].iter().any(|start| value.starts_with(start));
    // One base64 key in 64 starts with a slash too.
    let absolute = value.strip_prefix('/').is_some_and(|rest| {
        like_words(rest.split('/').next().unwrap_or_default()) && !like_base64(value)
    });
    drive || relative || absolute
}

/// A key in base64, as opposed to a path that happens to be made of the same characters.
pub fn like_base64(value: &str) -> bool {
    let first = value.trim_start_matches('/').split('/').next().unwrap_or_default();
    let starts_with_folder = first.len() >= 3
        && first.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        && like_word(first);
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && (value.ends_with('=') || !starts_with_folder && random(value))
}

/// Whether the value consists of words and small numbers, joined by any punctuation.
pub fn like_words(value: &str) -> bool {
    value.split(|c: char| !c.is_alphanumeric()).all(like_word)
}

pub(super) fn like_word(piece: &str) -> bool {
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = piece.len() - letters.len();
    if piece.len() <= 3 || !piece.is_ascii() || letters.is_empty() && digits <= 8 {
        return true;
    }
    let parts: Vec<&str> = camel_case_parts(letters).collect();
    let one_case = |part: &str| {
        let tail = part.trim_start_matches(|c: char| c.is_ascii_uppercase());
        tail.bytes().all(|byte| byte.is_ascii_lowercase())
            && (tail.is_empty() || part.len() - tail.len() <= 4)
    };
    let has_enough_vowels = |part: &str| {
        let consonants = part.split(['a', 'e', 'i', 'o', 'u', 'y', 'A', 'E', 'I', 'O', 'U', 'Y']);
        part.len() <= 20 && consonants.map(str::len).max() <= Some(5)
    };
    digits <= 4
        && !letters.is_empty()
        && letters.len() > 3 * parts.len().saturating_sub(1)
        && parts.iter().all(|part| one_case(part) && has_enough_vowels(part))
}

/// A setting that nobody would call a secret: a boolean, number, path, address or plain words.
pub fn harmless(value: &str) -> bool {
    let numeric = |text: &str| {
        text.len() <= 15 && text.bytes().all(|byte| byte.is_ascii_digit() || b".-:".contains(&byte))
    };
    let plain = |word: &str| {
        let dashes = word.matches('-').count();
        let odd = word.contains(['!', '#', '$', '%', '^', '&', '?']);
        like_words(word)
            && !odd
            && dashes <= if word.contains(|c: char| c.is_ascii_digit()) { 2 } else { 3 }
    };
    // The secrets of a URL are found part by part.
    let url = value.contains("://") && !value.contains(char::is_whitespace);
    boolean(value)
        || numeric(value)
        || path(value)
        || url
        || value.split([' ', ',', ';']).all(|word| plain(word) || path(word))
}

/// Whether it holds a long run that no person would have made up.
pub fn random(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric() && !"_-+/=".contains(c)).any(|run| {
        // Parts of a UUID can pass for words.
        let long_hex =
            run.len() >= 32 && run.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        run.len() >= 16
            && (non_word_length(run) >= MIN_NON_WORD_LENGTH || long_hex)
            && variety(run) >= 8
    })
}

/// How many of its letters and digits make no words.
pub(super) fn non_word_length(text: &str) -> usize {
    let pieces = text.split(|c: char| !c.is_ascii_alphanumeric());
    pieces.filter(|piece| !like_word(piece)).map(str::len).sum()
}

/// A segment of a URL's path or query is taken for a token sooner than other text is.
pub fn url_token(segment: &str) -> bool {
    random(segment) || non_word_length(segment) >= MIN_TOKEN_BYTES && variety(segment) >= 7
}

/// A stricter test than [`like_word`], for letters alone: few random ones pass it.
pub(super) fn pronounceable(letters: &str) -> bool {
    let lower = letters.to_ascii_lowercase();
    let count = |among: &str| lower.chars().filter(|letter| among.contains(*letter)).count();
    lower.bytes().all(|byte| byte.is_ascii_lowercase())
        && letters.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        && lower.split(['a', 'e', 'i', 'o', 'u', 'y']).all(|consonants| consonants.len() <= 5)
        && count("aeiouy") * 6 >= lower.len()
        && count("jqxz") <= 1 + lower.len() / 12
}

/// Mostly characters that follow one another, as in `1234567890` and `abcdef12`.
pub fn counting(text: &str) -> bool {
    let follows = |pair: &&[u8]| pair[0].checked_add(1) == Some(pair[1]) || *pair == b"90";
    2 * text.as_bytes().windows(2).filter(follows).count() >= text.len()
}

/// Whether it meets typical password rules: letters, digits, and a capital or a symbol.
pub fn composed_password(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    (8..=64).contains(&value.len())
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_digit)
        && (has(u8::is_ascii_uppercase) || value.contains(['!', '#', '$', '%', '&', '?']))
}

/// Whether ordinary text could hold it by chance: a word, two joined into a name, or `12345678`.
pub(super) fn common_text(value: &str) -> bool {
    let pieces: Vec<&str> = value.split(['-', '_', '.']).collect();
    let is_word = |piece: &&str| match piece.contains(char::is_lowercase) {
        true => pronounceable(piece),
        false => pronounceable(&piece.to_lowercase()),
    };
    value.len() <= 20 && (pieces.len() <= 2 && pieces.iter().all(is_word) || counting(value))
}

/// How many different letters and digits it holds.
pub fn variety(text: &str) -> u32 {
    text.bytes()
        .filter(u8::is_ascii_alphanumeric)
        .fold(0u128, |seen, byte| seen | 1 << byte)
        .count_ones()
}
