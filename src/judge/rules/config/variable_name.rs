//! Suggests a name for the environment variable that should hold a value.

use crate::base::redact::looks;
use crate::judge::definition::words::name_words;

/// Names made only of these say nothing of the service.
const GENERIC: [&str; 8] =
    ["API", "ACCESS", "AUTH", "CLIENT", "KEY", "PASSWORD", "SECRET", "TOKEN"];

/// `label` is the variable, header, flag or parameter that the value stands under.
pub fn suggest(server: &str, label: &str) -> String {
    let is_variable = label.contains('_') && !label.contains(char::is_lowercase);
    let mut words = words(label);
    words.retain(|word| word != "X");
    if words.is_empty() || words == ["AUTHORIZATION"] {
        words = vec!["TOKEN".to_owned()];
    }
    if !is_variable && words.iter().all(|word| GENERIC.contains(&word.as_str())) {
        words.splice(..0, self::words(server));
    }
    words.join("_").trim_start_matches(|c: char| !c.is_ascii_alphabetic()).to_owned()
}

/// Only what reads as words: the mask would not know a secret in capitals.
fn words(name: &str) -> Vec<String> {
    let pieces = name.split(|c: char| !c.is_ascii_alphanumeric());
    let readable = pieces.filter(|piece| looks::like_words(piece));
    readable.flat_map(name_words).map(|word| word.to_uppercase()).collect()
}
