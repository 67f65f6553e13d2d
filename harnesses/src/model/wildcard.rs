//! The plain wildcards of permission rules and allow lists, which know nothing of paths.

/// Whether `pattern` covers all of `text`, where `*` stands for any run of characters.
pub fn matches(pattern: &str, text: &str) -> bool {
    covers(pattern, text, None)
}

/// The same, with `?` standing for any one character.
pub fn matches_with_single(pattern: &str, text: &str) -> bool {
    covers(pattern, text, Some('?'))
}

/// The parts between the stars must follow one another, and the earliest place for each is best.
fn covers(pattern: &str, text: &str, single: Option<char>) -> bool {
    let mut parts = pattern.split('*');
    let first = parts.next().unwrap_or_default();
    let Some(rest) = after_prefix(first, text, single) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.try_fold(rest, |rest, part| after_first(part, rest, single)).is_some_and(|rest| {
        let mut tail = rest.chars();
        last.chars().rev().all(|wanted| fits(wanted, tail.next_back(), single))
    })
}

fn fits(wanted: char, found: Option<char>, single: Option<char>) -> bool {
    found.is_some_and(|found| found == wanted || Some(wanted) == single)
}

fn after_prefix<'t>(part: &str, text: &'t str, single: Option<char>) -> Option<&'t str> {
    let mut rest = text.chars();
    part.chars().all(|wanted| fits(wanted, rest.next(), single)).then_some(rest.as_str())
}

fn after_first<'t>(part: &str, text: &'t str, single: Option<char>) -> Option<&'t str> {
    if single.is_some_and(|single| part.contains(single)) {
        return text.char_indices().find_map(|(at, _)| after_prefix(part, &text[at..], single));
    }
    text.split_once(part).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use regex_lite::Regex;

    use super::{matches, matches_with_single};
    use crate::testing::seeded;

    #[test]
    fn only_the_wildcards_are_special() {
        assert!(matches("a*", "a/b.c") && matches("*", "") && matches("[a]?", "[a]?"));
        assert!(!matches("a?", "ab") && !matches("[a]", "a") && !matches("A*", "a"));
        assert!(matches_with_single("a?", "aé") && !matches_with_single("a?", "a"));
        assert!(!matches("ab*ba", "aba"));
    }

    /// Backtracking over these would take hours.
    #[test]
    fn long_patterns_end() {
        let run = "a".repeat(200_000);
        for pattern in [format!("*{run}b"), format!("*{run}b*"), "*a".repeat(100_000) + "b"] {
            assert!(!matches_with_single(&pattern, &run.repeat(2)));
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn it_agrees_with_a_regular_expression(pattern in "[aé*?]{0,7}", text in "[aé*?]{0,2}[aé]{0,6}") {
            let agrees = |single| {
                let expression = pattern.replace('*', ".*").replace('?', single);
                Regex::new(&format!("^{expression}$")).unwrap().is_match(&text)
            };
            prop_assert_eq!(matches(&pattern, &text), agrees(r"\?"));
            prop_assert_eq!(matches_with_single(&pattern, &text), agrees("."));
        }
    }
}
