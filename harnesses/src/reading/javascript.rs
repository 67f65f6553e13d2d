//! What JavaScript, in which most harnesses are written, makes of a value.

use crate::document::{Node, Value};

pub fn is_truthy(node: &Node) -> bool {
    match node.value {
        Value::Null => false,
        Value::Bool(flag) => flag,
        _ => node.as_str() != Some("") && node.as_number() != Some(0.0),
    }
}

/// The member `key`, unless it is absent, empty, zero, `false` or `null`.
pub fn truthy<'n>(table: &'n Node, key: &str) -> Option<&'n Node> {
    table.get(key).filter(|node| is_truthy(node))
}

pub fn to_string(node: &Node) -> String {
    match &node.value {
        Value::List(items) => items.iter().map(to_string).collect::<Vec<_>>().join(","),
        Value::Table(_) => "[object Object]".to_owned(),
        _ => node.as_text().unwrap_or_else(|| "null".to_owned()),
    }
}

/// The length of a string, which counts UTF-16 units.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
}

/// A key as it stands in an object's type: in quotes unless it is an identifier.
pub fn property_key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}
