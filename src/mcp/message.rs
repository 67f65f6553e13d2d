//! Reads one JSON-RPC message from bytes that may be anything.

use harnesses::document::JsonSize;
use serde_json::Value;

use super::limits::{Limit, MAX_DEPTH};

pub struct Message {
    pub json: Value,
    /// About how many bytes it takes, apart from its text.
    pub memory: usize,
    pub valid_utf8: bool,
}

/// `None` for text that is not a message, such as a banner or a log line. The limits are checked
/// before anything is parsed.
pub fn parse(bytes: &[u8], max_memory: usize) -> Result<Option<Message>, Limit> {
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return Ok(None);
    }
    let memory = memory_needed(bytes, max_memory)?;
    let text = String::from_utf8_lossy(bytes);
    let valid_utf8 = matches!(text, std::borrow::Cow::Borrowed(_));
    let json = serde_json::from_str::<Value>(&text)
        .or_else(|_| serde_json::from_str(&replace_lone_surrogates(&text)));
    let json = json.ok().filter(|json| json["jsonrpc"] == "2.0");
    Ok(json.map(|json| Message { json, memory, valid_utf8 }))
}

/// About how many bytes the JSON would take once parsed, if that is within `max_memory`.
pub fn memory_needed(bytes: &[u8], max_memory: usize) -> Result<usize, Limit> {
    match JsonSize::of(bytes) {
        size if size.depth >= MAX_DEPTH => Err(Limit::Depth),
        size if size.memory() > max_memory => Err(Limit::Memory),
        size => Ok(size.memory()),
    }
}

/// A JavaScript server that cuts a description inside an emoji writes half a surrogate pair.
/// JavaScript clients take that, and serde_json does not.
fn replace_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find('\\') {
        repaired.push_str(&rest[..start]);
        rest = &rest[start..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\\ufffd")),
            _ if rest.starts_with("\\\\") => (2, None),
            _ => (1, None),
        };
        repaired.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    repaired + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::mcp::limits::MAX_MEMORY;

    fn result_of(text: &str) -> Result<Option<Value>, Limit> {
        let message = parse(format!(r#"{{"jsonrpc":"2.0","result":{text}}}"#).as_bytes(), 100_000)?;
        Ok(message.map(|message| message.json["result"].clone()))
    }

    #[test]
    fn every_depth_is_either_parsed_or_named() {
        let nested = |depth| result_of(&("[".repeat(depth) + &"]".repeat(depth)));
        assert!(matches!(nested(MAX_DEPTH - 2), Ok(Some(_))));
        assert_eq!(nested(MAX_DEPTH - 1), Err(Limit::Depth));
    }

    #[test]
    fn punctuation_in_strings_is_not_counted() {
        let text = format!(r#"["\\", "\"{}"]"#, "[,".repeat(2_000));
        assert!(matches!(result_of(&text), Ok(Some(_))));
        assert_eq!(result_of(&format!("[{}0]", "0,".repeat(2_000))), Err(Limit::Memory));
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let read = result_of(r#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#);
        assert_eq!(read, Ok(Some("\u{fffd} \u{1f600} \u{fffd} \\ud83d".into())));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_run_of_escapes_is_read(text in r"(\\ud83d|\\ude00|\\u00e9|\\\\|\\n|u|d8|é){0,12}") {
            let read = result_of(&format!("\"{text}\""));
            prop_assert!(matches!(read, Ok(Some(Value::String(_)))));
        }
    }

    #[test]
    fn thirty_thousand_usual_tools_are_within_the_limit() {
        let text = json!({"type": "string", "description": "Some text."});
        let properties = json!({"owner": text, "title": text, "body": text});
        let schema = json!({"type": "object", "properties": properties, "required": ["owner"]});
        let tool = json!({"name": "add_note", "description": "Adds one.", "inputSchema": schema});

        assert!(memory_needed(tool.to_string().as_bytes(), MAX_MEMORY / 30_000).is_ok());
    }
}
