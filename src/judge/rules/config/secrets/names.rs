//! What a name says about the value under it.

use crate::base::redact::looks;
use crate::base::word_list::WordList;

/// A random-looking value under a name with one of these is an id, a digest or an address.
static PUBLIC: WordList = WordList::new(
    "account address arn base bucket channel checksum commit d database design digest doc \
     document drive file fingerprint folder guid hash host id index integrity model name org \
     organization page playlist profile project public publishable ref rev revision sha sheet sid \
     spreadsheet team tenant uuid version video voice workspace",
);

/// A secret's name that ends so holds something about the secret: `TOKEN_ADDRESS`.
static ATTRIBUTES: WordList =
    WordList::new("address arn audience contract email fingerprint ids issuer mint realm tenant");

/// Before `key`, these make it an id or a public key: `FIGMA_FILE_KEY`.
static KEYS_OF: WordList = WordList::new("file host project site");

/// These may follow a name's main word: `DB_PASSWORD_PROD`.
static VARIANTS: WordList =
    WordList::new("dev development local new old prod production staging test value");

/// What a name that mentions a secret holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// People choose it, so it may be plain words.
    Password,
    /// People may choose it, but a secret store's entries go by that name too.
    Secret,
    /// A key or token, which a service issues.
    Issued,
    /// `TOKEN_GITLAB` holds one and `TOKEN_ENCODING` does not: only the value can tell.
    Unclear,
    Public,
}

pub fn holds(name: &str) -> Holds {
    let words = looks::words(name);
    let mut from_end =
        words.iter().map(String::as_str).rev().skip_while(|word| VARIANTS.contains(word));
    let (last, before) = (from_end.next().unwrap_or_default(), from_end.next().unwrap_or_default());
    if ATTRIBUTES.contains(last) || last == "key" && KEYS_OF.contains(before) {
        Holds::Public
    } else if !looks::secret_name(last) {
        Holds::Unclear
    } else if looks::password_word(last) {
        Holds::Password
    } else if last.ends_with("secret") {
        Holds::Secret
    } else {
        Holds::Issued
    }
}

pub fn is_public(name: &str) -> bool {
    if looks::secret_name(name) {
        return holds(name) == Holds::Public;
    }
    let words = looks::words(name);
    // `DATABASE_URL` may hold anything.
    let is_url = words.last().is_some_and(|last| last == "url" || last == "uri");
    let is_listed =
        |word: &String| PUBLIC.contains(word) || PUBLIC.contains(word.trim_end_matches('s'));
    !is_url && words.iter().any(is_listed)
}
