//! Recognises every harness's placeholders, to tell which ones a given harness leaves as written.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder<'t> {
    pub form: Form,
    /// The variable, input or file that it refers to.
    pub name: &'t str,
    pub default: Option<&'t str>,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `$NAME`, in capitals: anything else is more likely a password or a price.
    Bare,
    /// `${NAME}` or `${NAME:-default}`, which includes `${workspaceFolder}` and `${user_config.K}`.
    Braced,
    /// `${env:NAME}`
    DollarEnv,
    /// `${input:id}`
    DollarInput,
    /// `${file:path}`
    DollarFile,
    /// `{env:NAME}`
    BraceEnv,
    /// `{file:path}`
    BraceFile,
    /// `%NAME%`
    Percent,
    /// `~/` at the start of a value.
    Tilde,
}

impl Form {
    /// Whether some system's shell fills it in.
    pub(crate) fn is_for_shell(self) -> bool {
        matches!(self, Self::Bare | Self::Braced | Self::Percent | Self::Tilde)
    }
}

const PREFIXED: [(&str, Form); 6] = [
    ("${env:", Form::DollarEnv),
    ("${input:", Form::DollarInput),
    ("${file:", Form::DollarFile),
    ("${", Form::Braced),
    ("{env:", Form::BraceEnv),
    ("{file:", Form::BraceFile),
];

/// Longer than any real placeholder. Keeps the search linear.
const MAX_LENGTH: usize = 4096;

pub fn find_all(text: &str) -> Vec<Placeholder<'_>> {
    let mut found: Vec<Placeholder> = Vec::new();
    if text == "~" || text.starts_with("~/") || text.starts_with("~\\") {
        found.push(Placeholder { form: Form::Tilde, name: "HOME", default: None, range: 0..1 });
    }
    for (start, _) in text.match_indices(['$', '{', '%']) {
        if found.last().is_none_or(|last| last.range.end <= start) {
            found.extend(enclosed(text, start).or_else(|| plain(text, start)));
        }
    }
    found
}

fn enclosed(text: &str, start: usize) -> Option<Placeholder<'_>> {
    let rest = &text[start..text.floor_char_boundary(start + MAX_LENGTH)];
    let (prefix, form) = PREFIXED.into_iter().find(|(prefix, _)| rest.starts_with(prefix))?;
    let (inner, _) = rest[prefix.len()..].split_once('}')?;
    let (name, default) = match inner.split_once(":-") {
        Some((name, default)) if form == Form::Braced => (name, Some(default)),
        _ => (inner, None),
    };
    let range = start..start + prefix.len() + inner.len() + 1;
    (!name.is_empty()).then_some(Placeholder { form, name, default, range })
}

fn plain(text: &str, start: usize) -> Option<Placeholder<'_>> {
    let rest = &text[start + 1..];
    let name = leading_name(rest);
    let in_capitals = name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name.contains(|c: char| c.is_ascii_lowercase());
    let starts_word = !text[..start].ends_with(|c: char| is_name_character(c) || c == '$');
    let (form, length) = match text.as_bytes()[start] {
        _ if !in_capitals || !starts_word || name.len() < 2 => return None,
        b'$' => (Form::Bare, name.len() + 1),
        b'%' if rest[name.len()..]
            .strip_prefix('%')
            .is_some_and(|after| !is_url_encoding(name, after)) =>
        {
            (Form::Percent, name.len() + 2)
        }
        _ => return None,
    };
    Some(Placeholder { form, name, default: None, range: start..start + length })
}

/// Whether `%NAME%REST` is better read as escapes in a URL, as `%C3%A9` and `%C3BER%20` are.
fn is_url_encoding(name: &str, rest: &str) -> bool {
    let is_escape = |text: &str| {
        text.get(..2).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))
    };
    name.len() == 2 || is_escape(name) && is_escape(rest)
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.chars().all(is_name_character)
}

pub(crate) fn leading_name(text: &str) -> &str {
    &text[..text.find(|c| !is_name_character(c)).unwrap_or(text.len())]
}

/// Replaces, in one pass, each placeholder for which `value` has an answer.
pub fn expand(text: &str, mut value: impl FnMut(&Placeholder) -> Option<String>) -> String {
    let mut expanded = String::with_capacity(text.len());
    let mut copied = 0;
    for placeholder in find_all(text) {
        if let Some(value) = value(&placeholder) {
            expanded.push_str(&text[copied..placeholder.range.start]);
            expanded.push_str(&value);
            copied = placeholder.range.end;
        }
    }
    expanded + &text[copied..]
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::{Form, expand, find_all};
    use crate::testing::seeded;

    #[test]
    fn each_form_is_told_apart() {
        for (text, form, name, default) in [
            ("Bearer $API_KEY", Form::Bare, "API_KEY", None),
            ("x${key}y", Form::Braced, "key", None),
            ("${KEY:-a:-b}", Form::Braced, "KEY", Some("a:-b")),
            ("${KEY:-}", Form::Braced, "KEY", Some("")),
            ("${env:KEY}", Form::DollarEnv, "KEY", None),
            ("${input:api-key}", Form::DollarInput, "api-key", None),
            ("${file:a b}", Form::DollarFile, "a b", None),
            ("{env:KEY}", Form::BraceEnv, "KEY", None),
            ("{file:~/é}", Form::BraceFile, "~/é", None),
            (r"%APPDATA%\x", Form::Percent, "APPDATA", None),
            ("~/notes", Form::Tilde, "HOME", None),
        ] {
            let found: Vec<_> = find_all(text)
                .iter()
                .map(|found| (found.form, found.name, found.default))
                .collect();
            assert_eq!(found, [(form, name, default)], "{text}");
        }
    }

    #[test]
    fn ordinary_text_holds_none() {
        let texts = [
            "pa$WORD",
            "$5",
            "$lower",
            "$$HOME",
            "100%",
            "a%20B%20",
            "%C3%A9",
            "/%C3BER%20",
            "${}",
            "${OPEN",
            "{\"env\": 1}",
            "~user",
            "a/~/b",
            "^a$",
        ];
        for text in texts {
            assert_eq!(find_all(text), [], "{text}");
        }
    }

    #[test]
    fn expansion_takes_one_pass_and_leaves_the_unanswered() {
        let expanded =
            expand("${A}/${B}/${A}", |found| (found.name == "A").then(|| "${A}!".to_owned()));
        assert_eq!(expanded, "${A}!/${B}/${A}!");
    }

    #[test]
    fn long_runs_of_openings_end() {
        for run in ["${", "{env:", "$", "%", "é{"] {
            assert!(find_all(&run.repeat(50_000)).is_empty());
        }
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn placeholders_lie_apart_and_hold_their_names(
            pieces in vec(select(vec!["$", "{", "}", "%", "env:", "file:", ":-", "KEY", "é", "~/"]), 0..16),
        ) {
            let text = pieces.concat();
            let found = find_all(&text);
            prop_assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
            prop_assert!(found.iter().all(|found| found.form == Form::Tilde || text[found.range.clone()].contains(found.name)));
            prop_assert_eq!(&expand(&text, |found| Some(text[found.range.clone()].to_owned())), &text);
        }
    }
}
