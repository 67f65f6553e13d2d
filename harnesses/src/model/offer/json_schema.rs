//! What harnesses look at when they rewrite a tool's JSON Schema.

use serde_json::{Map, Value};

pub const COMBINATORS: [&str; 3] = ["anyOf", "oneOf", "allOf"];
pub const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
pub const TYPES: [&str; 7] = ["string", "number", "boolean", "integer", "object", "array", "null"];

/// The keys that the MCP library for JavaScript knows.
pub const KNOWN_KEYS: [&str; 3] = ["type", "properties", "required"];

/// The keywords that give an untyped schema its type. The first row that applies wins.
const HINTS: [(&str, &[&str]); 4] = [
    ("object", &["properties", "required", "additionalProperties"]),
    ("array", &["items", "prefixItems"]),
    ("string", &["enum", "const", "format"]),
    ("number", &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
];

pub fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub fn has_any(schema: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| schema.get(key).is_some())
}

pub fn is_string_list(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().all(Value::is_string))
}

/// The valid names in `type`.
pub fn declared_types(schema: &Value) -> Vec<&str> {
    let declared = &schema["type"];
    let listed = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
    listed.iter().filter_map(Value::as_str).filter(|name| TYPES.contains(name)).collect()
}

/// The type of a schema without one, given which keywords it `has`.
pub fn implied_type(has: impl Fn(&str) -> bool) -> Option<&'static str> {
    HINTS.iter().find(|(_, keys)| keys.iter().any(|key| has(key))).map(|(name, _)| *name)
}

/// An input schema as the MCP library for JavaScript hands it on: the keys that it knows first.
pub fn in_parsed_order(schema: &Value) -> Map<String, Value> {
    let mut rest = schema.as_object().cloned().unwrap_or_default();
    let mut parsed: Map<_, _> =
        KNOWN_KEYS.iter().filter_map(|key| rest.shift_remove_entry(*key)).collect();
    parsed.extend(rest);
    parsed
}
