//! The examples that a parameter's description gives in words.

use std::sync::LazyLock;

use regex_lite::Regex;

/// A cue such as "e.g.", then a quoted value or one word.
static EXAMPLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let cue = r"\b(?:e\.g\.?|for example|for instance|such as|examples?:)[\s,:]+";
    let value = r#"'([^']+)'|"([^"]+)"|`([^`]+)`|([^\s,;()'"`\[{]+)(?:[,;)]| or |$)"#;
    Regex::new(&format!("(?i){cue}(?:{value})")).ok()
});

pub fn examples(description: &str) -> impl Iterator<Item = String> {
    let found = EXAMPLE.iter().flat_map(|example| example.captures_iter(description));
    found.filter_map(|groups| {
        let quoted = (1..=3).find_map(|group| groups.get(group)).map(|text| text.as_str());
        let bare = groups.get(4).map(|word| word.as_str().trim_end_matches('.'));
        quoted.or(bare).map(str::to_owned)
    })
}
