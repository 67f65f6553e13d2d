//! Names of tools and parameters, in any style.

use super::stem;
use crate::base::word_list::WordList;

/// Each row holds words that mean the same in a name; the first stands for the rest.
const SYNONYMS: &[&[&str]] = &[
    &["get", "fetch", "retrieve", "read", "obtain"],
    &["search", "find", "lookup", "query"],
    &["list", "enumerate", "ls"],
    &["create", "add", "new", "make"],
    &["update", "edit", "modify", "change"],
    &["delete", "remove", "destroy", "erase", "del", "rm"],
    &["run", "execute", "exec", "invoke"],
    &["directory", "folder", "dir"],
    &["directories", "folders", "dirs"],
    &["repository", "repo"],
    &["repositories", "repos"],
    &["document", "doc"],
    &["documents", "docs"],
    &["database", "db"],
    &["message", "msg"],
    &["information", "info"],
    &["configuration", "config"],
];

static ARTICLES: WordList = WordList::new("a an the");

/// Whether MCP allows the character in a tool's name.
pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '-')
}

/// The lower-case words of a name: `getHTTPStatus`, `get-http-status` and `Get HTTP status` have
/// the same three. Digits stay with the letters before them, as in `s3`.
pub fn name_words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphanumeric()) {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            if starts_word(&letters, index) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.extend((!word.is_empty()).then_some(word));
    }
    words
}

/// The [`name_words`] in their [`stem`] form.
pub fn name_stems(name: &str) -> Vec<String> {
    name_words(name).iter().map(|word| stem(word).into_owned()).collect()
}

fn starts_word(letters: &[char], index: usize) -> bool {
    if index == 0 || !letters[index].is_uppercase() {
        return false;
    }
    let is_lower = |offset| letters.get(index + offset).is_some_and(|it: &char| it.is_lowercase());
    let ends_plural_acronym = letters.get(index + 1) == Some(&'s') && !is_lower(2);
    !letters[index - 1].is_uppercase() || is_lower(1) && !ends_plural_acronym
}

/// A name without its case, separators and choice of synonyms. Number and word order stay, since
/// `get_user` is not `get_users`, nor `html_to_markdown` `markdown_to_html`.
pub fn folded_name(name: &str) -> String {
    let words = name_words(name);
    let is_article = |index: usize| index + 1 < words.len() && ARTICLES.contains(&words[index]);
    let kept =
        (0..words.len()).filter(|index| !is_article(*index)).map(|index| words[index].as_str());
    kept.map(|word| SYNONYMS.iter().find(|row| row.contains(&word)).map_or(word, |row| row[0]))
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Snake,
    Kebab,
    Camel,
    Pascal,
}

impl Style {
    pub fn label(self) -> &'static str {
        match self {
            Self::Snake => "snake_case",
            Self::Kebab => "kebab-case",
            Self::Camel => "camelCase",
            Self::Pascal => "PascalCase",
        }
    }
}

/// How a name joins its words. `None` when it does not show: a single word fits every style, and
/// in `billing-list_invoices` one separator sets off a prefix.
pub fn naming_style(name: &str) -> Option<Style> {
    let name = name.rsplit(['.', '/']).next().unwrap_or(name);
    match (name.contains('_'), name.contains('-')) {
        (true, true) => None,
        (true, false) => Some(Style::Snake),
        (false, true) => Some(Style::Kebab),
        (false, false) if name_words(name).len() < 2 || name.contains(' ') => None,
        (false, false) if name.starts_with(char::is_uppercase) => Some(Style::Pascal),
        (false, false) => Some(Style::Camel),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_every_style() {
        for name in ["getHTTPStatus", "get-http-status", "GET_HTTP_STATUS", "Get.http status"] {
            assert_eq!(name_words(name), ["get", "http", "status"], "{name}");
        }
        assert_eq!(name_words("listPRsInS3Bucket"), ["list", "prs", "in", "s3", "bucket"]);
        assert!(name_words("__").is_empty());
    }

    #[test]
    fn folds_synonyms_but_not_number_or_order() {
        assert_eq!(folded_name("search_issues"), folded_name("findIssues"));
        assert_eq!(folded_name("create-a-folder"), folded_name("MakeDir"));
        assert_ne!(folded_name("get_user"), folded_name("get_users"));
        assert_ne!(folded_name("html_to_markdown"), folded_name("markdown_to_html"));
    }
}
