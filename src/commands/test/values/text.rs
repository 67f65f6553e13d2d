//! Strings for a parameter. Hosts and addresses are those reserved for documentation.

use serde_json::Value;

use super::{count, pattern, prose};
use crate::judge::definition::words::name_words;

const MAX_LENGTH: usize = 10_000;
const DATE: &str = "2024-01-15";
const DATE_TIME: &str = "2024-01-15T12:00:00Z";
const URL: &str = "https://example.com/";
const EMAIL: &str = "user@example.com";

/// A value for each notation that a description may mention. The more specific come first.
const BY_NOTATION: [(&str, &str); 7] = [
    ("yyyy-mm-ddthh", DATE_TIME),
    ("yyyy-mm-dd", DATE),
    ("hh:mm:ss", "12:00:00"),
    ("hh:mm", "12:00"),
    ("iso 8601", DATE_TIME),
    ("rfc 3339", DATE_TIME),
    ("rfc3339", DATE_TIME),
];

/// Strings that the schema, the description or the name gives grounds for, the best first.
pub fn informed(name: &str, schema: &Value) -> impl Iterator<Item = String> {
    let description = schema["description"].as_str().unwrap_or_default();
    let lower = description.to_lowercase();
    let by_notation =
        BY_NOTATION.iter().find(|(words, _)| lower.contains(words)).map(|pair| pair.1);
    let by_format = schema["format"].as_str().and_then(of_format);
    let by_name = name_words(name).last().and_then(|word| of_name(word));
    let standard = [by_format, by_notation, by_name].into_iter().flatten().map(str::to_owned);
    // Where a format is stated, an example in prose need not keep to it.
    let examples = prose::examples(description).filter(move |_| by_format.is_none());
    examples.chain(standard)
}

/// A string of the right shape and length, which names nothing that exists.
pub fn guess(schema: &Value, variant: usize) -> Option<String> {
    let least =
        Some(count(&schema["minLength"]).unwrap_or(0)).filter(|least| *least <= MAX_LENGTH)?;
    let most = count(&schema["maxLength"]).unwrap_or(MAX_LENGTH);
    if schema["format"] == "uuid" {
        return Some(format!("00000000-0000-4000-8000-{:012}", variant + 1));
    }
    if let Some(pattern) = schema["pattern"].as_str() {
        let stretches = (1..=64).chain([0, least as u32]);
        let matches = stretches.map_while(|stretch| pattern::matching(pattern, stretch));
        let mut fitting = matches.filter(|text| (least..=most).contains(&text.chars().count()));
        if let Some(text) = fitting.nth(variant) {
            return Some(text);
        }
    }
    let word = if variant == 0 { "example".to_owned() } else { format!("{variant}example") };
    Some(word.chars().cycle().take(word.len().max(least).min(most)).collect())
}

/// Whether a number with this name must identify something that exists.
pub fn is_identifier(name: &str) -> bool {
    name_words(name).last().is_some_and(|word| ["id", "ids", "iid", "number"].contains(&&**word))
}

fn of_format(format: &str) -> Option<&'static str> {
    Some(match format {
        "date" => DATE,
        "date-time" => DATE_TIME,
        "time" => "12:00:00Z",
        "duration" => "PT1S",
        "email" | "idn-email" => EMAIL,
        "hostname" | "idn-hostname" => "example.com",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "uri" | "url" | "iri" | "uri-reference" | "iri-reference" | "uri-template" => URL,
        "json-pointer" => "/example",
        "relative-json-pointer" => "0",
        "json" => "{}",
        "byte" | "base64" => "ZXhhbXBsZQ==",
        _ => return None,
    })
}

fn of_name(last_word: &str) -> Option<&'static str> {
    Some(match last_word {
        "timezone" | "tz" => "UTC",
        "date" => DATE,
        "datetime" | "timestamp" => DATE_TIME,
        "url" | "urls" => URL,
        "email" => EMAIL,
        "locale" => "en-US",
        _ => return None,
    })
}
