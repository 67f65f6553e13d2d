//! Well-known names, and names that could be taken for them.

mod known;

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::identity::{Software, Source};

const MIN_LETTERS_FOR_NEAR_MISS: usize = 4;
const MAX_DISTANCE: usize = 2;
/// Words that every server's name may carry, and that tell none apart.
const GENERIC_WORDS: [&str; 3] = ["mcp", "server", "official"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Brand,
    Server,
}

pub struct Lookalike {
    pub known: &'static str,
    pub kind: Kind,
    /// 0 if the two differ at most in case and separators.
    pub distance: usize,
}

/// The well-known names that `name` could be taken for, closest first.
pub fn lookalikes(name: &str) -> Vec<Lookalike> {
    let whole = fold(name);
    let scope =
        name.strip_prefix('@').and_then(|rest| rest.split_once('/')).map(|(scope, _)| fold(scope));
    // Under a vendor's scope, it is the scope that could mislead.
    let claimed = scope.unwrap_or_else(|| without_generic_words(name));
    let packages = known::NPM.iter().chain(known::PYPI).filter(|known| fold(known) == whole);
    let servers = packages.chain(known::SERVERS.iter().filter(|known| fold(known) == claimed));
    let mut found: Vec<Lookalike> =
        servers.map(|known| Lookalike { known, kind: Kind::Server, distance: 0 }).collect();
    for known in known::BRANDS {
        let brand = fold(known);
        let allowed = if brand.len() >= MIN_LETTERS_FOR_NEAR_MISS { MAX_DISTANCE } else { 0 };
        if let Some(distance) = distance(&claimed, &brand, allowed) {
            found.push(Lookalike { known, kind: Kind::Brand, distance });
        }
    }
    found.sort_by_key(|lookalike| lookalike.distance);
    found
}

/// The well-known package of which a configured one may be a misspelling.
pub fn mistaken_package(package: &Software) -> Option<&'static str> {
    let (known, name) = match package.source {
        Source::Npm => (known::NPM, package.name.clone()),
        Source::Pypi => (known::PYPI, package.name.replace('.', "-")),
        Source::Image | Source::Git | Source::Host | Source::Command => return None,
    };
    if known.contains(&name.as_str()) {
        return None;
    }
    // Short words differ by a letter all the time, as `time` and `tide` do.
    let is_distinctive = |known: &str| {
        known.starts_with('@')
            || without_generic_words(known).len() > MIN_LETTERS_FOR_NEAR_MISS
            || without_generic_words(known) == without_generic_words(&name)
    };
    let is_typo = |known: &&str| {
        folded(known).eq(folded(&name))
            || distance(&name, known, 1).is_some() && is_distinctive(known)
    };
    known.iter().copied().find(is_typo)
}

/// `kebab-case`, or `@vendor/kebab-case`.
pub fn is_well_formed(name: &str) -> bool {
    let is_kebab = |text: &str| {
        text.split('-').all(|word| {
            !word.is_empty()
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        })
    };
    match name.strip_prefix('@') {
        Some(scoped) => {
            scoped.split_once('/').is_some_and(|(vendor, rest)| is_kebab(vendor) && is_kebab(rest))
        }
        None => is_kebab(name),
    }
}

/// The edit distance between two names, if it is at most `allowed`.
fn distance(a: &str, b: &str, allowed: usize) -> Option<usize> {
    // An edit changes the length by at most one, and brings in at most one new character.
    let mut new_characters = a.chars().filter(|character| !b.contains(*character));
    let may_be_near = a.chars().count().abs_diff(b.chars().count()) <= allowed
        && new_characters.nth(allowed).is_none();
    may_be_near.then(|| strsim::osa_distance(a, b)).filter(|distance| *distance <= allowed)
}

/// The letters and digits of a name, in lower case.
fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn fold(name: &str) -> String {
    folded(name).collect()
}

fn without_generic_words(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).map(fold);
    words.filter(|word| !GENERIC_WORDS.contains(&word.as_str())).collect()
}
