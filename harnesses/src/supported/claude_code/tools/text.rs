//! What Claude Code does to a server's text.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::model::offer::Wire;

/// In UTF-16 units, for descriptions and instructions.
pub const LIMIT: usize = 4096;

/// The mark that ends a text which was cut.
const MARK_TOKENS: usize = 5;

/// In NFKC form, without format and private-use characters.
pub fn clean(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.chars().filter(|&character| !is_invisible(character)).nfkc().collect()
}

/// The same for every key and string.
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

/// `None` for a text within the limit.
pub fn cut(text: &str) -> Option<Wire> {
    let mut units = 0;
    let (end, _) = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > LIMIT
    })?;
    Some(Wire::text(&text[..end]).plus(MARK_TOKENS))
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
