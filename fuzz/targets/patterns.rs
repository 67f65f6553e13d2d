//! Placeholders, `.env` files, wildcards and globs.
#![no_main]

use harnesses::model::placeholder;
use subject::{dotenv, wildcard};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let fields = subject::fields(input);
    let (first, second) = (fields[0].as_str(), fields.get(1).map_or("", String::as_str));
    placeholders(first);
    assert!(dotenv::parse(first).iter().all(|(name, _)| !name.is_empty() && first.contains(name)));
    wildcards(first, second);
    // Compiling is slow, and would starve the rest.
    if fields.len() == 3 {
        _ = subject::glob::compile(first).map(|glob| glob.is_match(second));
    }
});

fn placeholders(text: &str) {
    let found = placeholder::find_all(text);
    assert!(found.is_sorted_by(|a, b| a.range.end <= b.range.start));
    assert_eq!(placeholder::expand(text, |it| Some(text[it.range.clone()].to_owned())), text);
}

fn wildcards(pattern: &str, text: &str) {
    assert_eq!(wildcard::matches(pattern, text), by_table(pattern, text, None));
    assert_eq!(wildcard::matches_with_single(pattern, text), by_table(pattern, text, Some('?')));
}

/// The textbook way: which prefixes of the text each prefix of the pattern covers.
fn by_table(pattern: &str, text: &str, single: Option<char>) -> bool {
    let text: Vec<char> = text.chars().collect();
    let mut covered: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        let mut next = vec![wanted == '*' && covered[0]];
        for (at, found) in text.iter().enumerate() {
            next.push(match wanted {
                '*' => next[at] || covered[at + 1],
                _ => covered[at] && (wanted == *found || Some(wanted) == single),
            });
        }
        covered = next;
    }
    covered[text.len()]
}
