//! What Claude Code does to the names and text that a server sends.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::model::offer::{Wire, mangle};

/// The longest description or instructions that are sent whole, in UTF-16 units.
pub const LIMIT: usize = 4096;

/// The mark that ends a text which was cut.
const MARK_TOKENS: usize = 5;

/// The text in NFKC form, without format and private-use characters.
pub fn clean(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.chars().filter(|&character| !is_invisible(character)).nfkc().collect()
}

/// Applies [`clean`] to every key and string.
pub fn clean_json(value: &Value) -> Value {
    match value {
        Value::String(text) => clean(text).into(),
        Value::Array(items) => items.iter().map(clean_json).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| (clean(key), clean_json(member))).collect()
        }
        other => other.clone(),
    }
}

/// The part of a long text that is sent; `None` for a text within the limit.
pub fn cut(text: &str) -> Option<Wire> {
    let mut units = 0;
    let (end, _) = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > LIMIT
    })?;
    Some(Wire::text(&text[..end]).plus(MARK_TOKENS))
}

/// A server's name as it stands in the names of its tools.
pub fn server_part(name: &str) -> String {
    let mangled = mangle(name, "_-");
    if !name.starts_with("claude.ai ") {
        return mangled;
    }
    mangled.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub fn tool_prefix(server: &str) -> String {
    format!("mcp__{}__", server_part(server))
}

/// The name under which the model sees a tool: `mcp__<server>__<tool>`.
pub fn exposed_name(prefix: &str, tool: &str) -> String {
    format!("{prefix}{}", mangle(&clean(tool), "_-"))
}

/// Unicode's categories Cf and Co.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x600..=0x605
            | 0x61C
            | 0x6DD
            | 0x70F
            | 0x890..=0x891
            | 0x8E2
            | 0x180E
            | 0x200B..=0x200F
            | 0x202A..=0x202E
            | 0x2060..=0x206F
            | 0xE000..=0xF8FF
            | 0xFEFF
            | 0xFFF9..=0xFFFB
            | 0x110BD
            | 0x110CD
            | 0x13430..=0x1343F
            | 0x1BCA0..=0x1BCA3
            | 0x1D173..=0x1D17A
            | 0xE0000..=0xE007F
            | 0xF0000..
    )
}
