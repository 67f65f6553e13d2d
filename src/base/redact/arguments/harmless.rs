//! The forms in which a word of a command line is known to be harmless: a flag, a path, a number,
//! a name. Whatever has none of them is hidden.
//!
//! The text that these tests get has no placeholders left in it.

use super::looks;
use crate::base::word_list::WordList;

/// Words with digits that are common in arguments. Any other could be a password like `hunter2`.
static WITH_DIGITS: WordList = WordList::new(
    "python2 python3 sqlite3 oauth2 base64 sha256 sha512 context7 psycopg2 mysql2 utf8mb4 latin1 \
     float16 float32 float64 route53 office365 dynamics365 x86_64 aarch64 log4j2",
);

/// These words often have a number appended, as in `server2`, and are not used as passwords.
static NUMBERED: WordList =
    WordList::new("value param option server project cluster table schema folder module worker");

/// Parts of a camel-case name that are too short to be recognised as words, or have no vowel.
static SHORT_WORDS: WordList = WordList::new(
    "i id by to no of on in db ms ui http https mcp sql ssl tls css html xml pdf jwt cdp",
);

static FILE_ENDINGS: WordList = WordList::new(
    "bat cjs cmd conf crt csproj csv db dll duckdb env exe ini jar js json jsonc log md mjs pem php \
     ps1 py rb sh sock sql sqlite toml ts tsx txt whl xml yaml yml",
);

/// After `@`, these name a release and no host.
static TAGS: WordList = WordList::new("latest next beta alpha canary stable main master");

/// `--read-only`, `-y`, `-it`, `-NoProfile`, `-Dspring.main.banner-mode`, `-Xmx512m`.
pub fn flag(word: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && made_of(name, "-_.:")
            && pieces(name).all(|piece| letters(piece) || short_code(piece) || numbered_word(piece))
    };
    match (word.strip_prefix("--"), word.strip_prefix('-')) {
        (Some(name), _) => {
            name.is_empty()
                || is_name(name)
                || made_of(name, "-_") && (words_with_numbers(name) || looks::like_words(name))
        }
        (_, Some(name)) if name.len() <= 3 => name.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        (_, Some(name)) => {
            let java_option = name.strip_prefix("Xm").and_then(|rest| rest.get(1..));
            let has_digit = name.contains(|c: char| c.is_ascii_digit());
            is_name(name) && (!has_digit || name.contains('.')) || java_option.is_some_and(number)
        }
        _ => false,
    }
}

/// The name of a variable, a header or a key in a connection string.
pub fn key(name: &str) -> bool {
    let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
    let is_word = |piece: &str| letters(piece) || short_code(piece) || numbered_word(piece);
    (1..=80).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && made_of(name, "-_. ")
        && (is_variable && !looks::random(name) || pieces(name).all(is_word))
}

/// The lenient test, for a value whose position says what it is: a program, a package, or the value
/// of a flag such as `--model`.
pub fn labelled(value: &str) -> bool {
    let without_digests = value.split(['@', '#', ':']).enumerate().filter(|(index, part)| {
        let digits = part.trim_start_matches("sha-");
        *index == 0
            || !digits.bytes().all(|byte| byte.is_ascii_hexdigit() || b"v.-".contains(&byte))
    });
    let mut parts = without_digests.flat_map(|(_, part)| part.split('/'));
    rooted_path(value)
        || made_of(value, "-_.:/\\@+,=~^*#<>[](){} ")
            && parts.all(|part| !looks::random(part) || words_with_numbers(part))
}

/// The strict test, for a value that can be judged only by its own form.
pub fn unlabelled(value: &str) -> bool {
    // Documentation writes `<path>` and `[options]`, and people leave them in.
    let inside = |[open, close]: [char; 2]| value.strip_prefix(open)?.strip_suffix(close);
    if let Some(inside) = [['<', '>'], ['[', ']'], ['{', '}']].into_iter().find_map(inside) {
        return made_of(inside, "-_.,/ ") && pieces(inside).all(letters);
    }
    let items = || value.split(',').map(str::trim_ascii_start);
    let has_word = pieces(value).any(|piece| piece.len() >= 3 && letters(piece));
    let is_list = has_word && items().all(|item| item.len() >= 2) || items().all(number);
    rooted_path(value)
        || (is_list || !value.contains(','))
            && items().all(|item| path(item) || number(item) || name(item))
}

pub fn path(value: &str) -> bool {
    let is_file = value.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.contains(ending));
    rooted_path(value) || is_file && made_of(value, "-_./\\@*") && !looks::random(value)
}

/// Names below the first folder are not judged: they hold hashes, logins and dates.
fn rooted_path(value: &str) -> bool {
    let below_root = value.trim_start_matches(['/', '\\', '.', '~']);
    let first = below_root.split(['/', '\\', ':', ' ', ',']).next().unwrap_or_default();
    let is_deep = below_root.contains(['/', '\\']);
    let starts_well =
        !value.starts_with('/') || below_root.is_empty() || name(first) && first.len() > 2;
    let signs = if is_deep { "-_.:/\\@+,~*<>[](){} &'" } else { "-_.:/\\,~*<> " };
    // A space may also start the arguments, where a whole command line stands in one string.
    let after_spaces = value.split(' ').skip(1).filter_map(|word| word.split(['/', '\\']).next());
    (looks::path(value) || ["/", ".", "..", "~"].contains(&value))
        && (starts_well
            || !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) && is_deep)
        && made_of(value, signs)
        && after_spaces.map(|word| word.trim_matches(['(', ')'])).all(|word| {
            word == "-" || !word.starts_with('-') && (name(word) || number(word) || path(word))
        })
}

/// `8080`, `30s`, `1.2.3`, `127.0.0.1:8080:80`, `1280x720`. A long run of digits may be a PIN.
pub fn number(value: &str) -> bool {
    let digits = value.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let is_small = |run: &str| {
        run.bytes().all(|byte| byte.is_ascii_digit()) && (run.len() <= 5 || run.ends_with("00"))
    };
    digits.contains(|c: char| c.is_ascii_digit())
        && value.len() - digits.len() <= 2
        && digits.split(['.', ':', '-', 'x']).all(is_small)
}

/// Whether the text after an `@` is a package's version, tag or digest.
pub fn version(text: &str) -> bool {
    let numbers = text.trim_start_matches(['v', '^', '~', '>', '=']);
    let is_address = numbers.contains(':') || numbers.parse::<std::net::Ipv4Addr>().is_ok();
    let is_commit = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    numbers.starts_with(|c: char| c.is_ascii_digit()) && !is_address && labelled(text)
        || is_commit
        || TAGS.contains(text)
        || text.strip_prefix("sha256:").is_some_and(version)
}

/// Words, joined as in a subcommand, a host, a package, an image, a mount or a glob.
fn name(value: &str) -> bool {
    match value.rsplit_once('@').filter(|(before, _)| !before.is_empty()) {
        Some((package, release)) if release.is_empty() || version(release) => joined(package),
        // `scott/tiger@orcl` is a login, and `dev@example.com` an address.
        Some((user, host)) => !user.contains('/') && host.contains('.') && joined(value),
        None => joined(value),
    }
}

fn joined(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let has_digit = has(u8::is_ascii_digit);
    let is_mixed = has_digit && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let names_secret = || looks::words(value).iter().any(|word| looks::secret_name(word));
    let is_glob = ["*/", "/*", "*.", "_*", "*_"].iter().any(|pattern| value.contains(pattern));
    let is_part = |part: &str| match pieces(part).count() {
        ..=1 if !value.contains('/') => pieces(part).all(single_word),
        _ => pieces(part).all(|piece| {
            letters(piece) || short_code(piece) || numbered_word(piece) || number(piece)
        }),
    };
    let has_word = pieces(value).any(|piece| {
        piece.len() >= 3
            && !number(piece)
            && (letters(piece) || !piece.contains(char::is_uppercase))
    });
    made_of(value, if is_glob || value == "*" { "-_.:/\\@*" } else { "-_.:/\\@" })
        && (value.len() < 6 || has_word && !is_mixed)
        && !(has_digit && !value.contains('/') && names_secret())
        && value.split(':').all(is_part)
}

fn single_word(word: &str) -> bool {
    let is_pronounceable =
        |part: &str| part.len() <= 4 || looks::pronounceable(&part.to_lowercase());
    letters(word)
        && (word.len() < 8
            || looks::camel_case_parts(word).all(is_pronounceable)
            || !word.is_ascii())
        || short_code(word)
        || number(word)
        || WITH_DIGITS.contains(word)
        || NUMBERED.contains(word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whole words with a number or two between them: `oauth2Bearer`, `Api2010IncomingCall`.
fn words_with_numbers(text: &str) -> bool {
    let words = looks::words(text);
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    words.len() >= 2
        && numbers.count() <= 2
        && words.iter().all(|word| word.len() == 1 || word.len() >= 3 && looks::pronounceable(word))
        && words.iter().filter(|word| word.len() < 4).count() <= 2
}

/// `stdio`, `INFO`, `getPage`.
fn letters(piece: &str) -> bool {
    let parts: Vec<&str> = looks::camel_case_parts(piece).collect();
    let is_word = |part: &&str| {
        let tail = part.trim_start_matches(|c: char| c.is_ascii_uppercase());
        match part.len() - tail.len() {
            0 | 1 => {
                SHORT_WORDS.contains(&part.to_lowercase())
                    || part.len() >= 3 && looks::pronounceable(part)
            }
            // An acronym, alone or before a word: `URL`, `HTTPServer`.
            capitals => {
                capitals <= 5 && (tail.is_empty() || tail.len() >= 4 && looks::pronounceable(tail))
            }
        }
    };
    let is_one_word = parts.len() == 1
        && (piece == piece.to_uppercase() || !piece.chars().skip(1).any(char::is_uppercase));
    let has_long_word =
        parts.iter().any(|part| part.chars().filter(char::is_ascii_lowercase).count() >= 3);
    piece.chars().all(char::is_alphabetic)
        && looks::like_word(piece)
        && (is_one_word || has_long_word && parts.iter().all(is_word))
}

/// `k8s`, `neo4j`, `v2`, `E2B`.
fn short_code(piece: &str) -> bool {
    piece.len() <= 5 && !(piece.contains(char::is_uppercase) && piece.contains(char::is_lowercase))
}

/// `context7`, `alpine3`.
fn numbered_word(piece: &str) -> bool {
    let word = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    piece.len() - word.len() <= 4 && !word.is_empty() && letters(word)
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// Whether it holds only letters, digits and `signs`.
pub fn made_of(text: &str, signs: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
}
