//! `x-mcp-header`, by which a tool asks its client to repeat an argument in an HTTP header. It is
//! part of the protocol of 2026-07-28.

use std::collections::HashSet;

use serde_json::Value;

use super::{json_schema, pointer};
use crate::model::launch::is_header_name;

const KEY: &str = "x-mcp-header";

/// The keywords that hold a schema or a list of them, and those that hold schemas by name.
const SUBSCHEMAS: &str = "items prefixItems contains additionalProperties unevaluatedProperties \
    unevaluatedItems propertyNames allOf anyOf oneOf not if then else";
const NAMED_SUBSCHEMAS: &str = "patternProperties dependentSchemas $defs definitions";

/// A schema that has the annotation.
struct Annotated<'s> {
    schema: &'s Value,
    pointer: String,
    /// The argument's keys; `None` if the way to the schema is not through `properties` alone.
    path: Option<Vec<&'s str>>,
}

/// An annotation that breaks the protocol's rules.
pub struct InvalidHeader {
    pub pointer: String,
    /// A clause about the annotation.
    pub cause: &'static str,
}

/// The name and the unencoded value of each header that a call with `arguments` has to carry.
pub fn for_call(input_schema: &Value, arguments: &Value) -> Vec<(String, String)> {
    let header = |Annotated { schema, path, .. }| {
        let value = match path?.into_iter().try_fold(arguments, |parent, key| parent.get(key))? {
            Value::String(text) => text.clone(),
            value @ (Value::Number(_) | Value::Bool(_)) => value.to_string(),
            _ => return None,
        };
        Some((format!("mcp-param-{}", schema[KEY].as_str()?), value))
    };
    annotated(input_schema).into_iter().filter_map(header).collect()
}

pub fn first_invalid(input_schema: &Value) -> Option<InvalidHeader> {
    let mut names = HashSet::new();
    annotated(input_schema).into_iter().find_map(|Annotated { schema, pointer: at, path }| {
        let name = schema[KEY].as_str().unwrap_or_default();
        let cause = if path.is_none_or(|path| path.is_empty()) {
            "is not on a parameter that is reached through `properties` alone"
        } else if !is_header_name(name) {
            "is not a valid header name"
        } else if !matches!(schema["type"].as_str(), Some("string" | "integer" | "boolean")) {
            "is not on a string, an integer or a boolean"
        } else if !names.insert(name.to_lowercase()) {
            "repeats the name of another"
        } else {
            return None;
        };
        Some(InvalidHeader { pointer: pointer(&at, KEY), cause })
    })
}

fn annotated(input_schema: &Value) -> Vec<Annotated<'_>> {
    let root =
        Annotated { schema: input_schema, pointer: "/inputSchema".into(), path: Some(Vec::new()) };
    let mut found = Vec::new();
    root.collect(&mut found);
    found
}

impl<'s> Annotated<'s> {
    fn collect(self, found: &mut Vec<Self>) {
        for (name, schema) in json_schema::properties(self.schema) {
            let path = self.path.as_ref().map(|path| [path.as_slice(), &[name]].concat());
            Self { schema, pointer: pointer(&pointer(&self.pointer, "properties"), name), path }
                .collect(found);
        }
        for (keyword, value) in self.schema.as_object().into_iter().flatten() {
            let is_in = |keywords: &str| keywords.split(' ').any(|known| known == keyword);
            let mut below = |schema, pointer| Self { schema, pointer, path: None }.collect(found);
            let at = || pointer(&self.pointer, keyword);
            match value {
                Value::Array(items) if is_in(SUBSCHEMAS) => {
                    items
                        .iter()
                        .enumerate()
                        .for_each(|(index, item)| below(item, format!("{}/{index}", at())));
                }
                Value::Object(named) if is_in(NAMED_SUBSCHEMAS) => {
                    named.iter().for_each(|(name, schema)| below(schema, pointer(&at(), name)));
                }
                Value::Object(_) if is_in(SUBSCHEMAS) => below(value, at()),
                _ => {}
            }
        }
        if self.schema.get(KEY).is_some() {
            found.push(self);
        }
    }
}
