//! A tool's definition as Pi sends it to Anthropic's API, or shows it in code mode.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::typescript;
use crate::model::offer::{Wire, json_schema, tool_description, tool_name};

/// The keys of a schema's root that are sent beside `properties` and `required`, in their order.
const KEPT_KEYS: [&str; 4] = ["additionalProperties", "$schema", "$defs", "definitions"];
/// The keywords whose values are data, and no schemas.
const DATA_KEYS: [&str; 4] = ["const", "enum", "default", "examples"];
const MAX_PARAMETER_NAME: usize = 64;

/// Measured tokens of Pi's wording: in the description that it makes up for a tool without one, in
/// the note on calling a tool from a script, and around a declaration, with the type of a result.
const MADE_UP_DESCRIPTION_TOKENS: usize = 5;
const NOTE_TOKENS: usize = 5;
const DECLARATION_TOKENS: usize = 82;

pub struct Tool<'a> {
    pub server: &'a str,
    pub exposed_as: &'a str,
    pub tool: &'a Value,
}

impl Tool<'_> {
    /// While code mode is on, the description also tells what a script gets from the tool.
    pub fn as_json(&self, code_mode: bool) -> Wire {
        let Wire { text: mut description, mut fixed_tokens } = self.description();
        if code_mode {
            let fields = result_fields(&self.tool["outputSchema"]);
            description += &format!(
                "\n\n`tools.{}(args)` `{{ content, structuredContent?{fields}, isError? }}`.",
                self.exposed_as
            );
            fixed_tokens += NOTE_TOKENS;
        }
        let definition = json!({
            "name": self.exposed_as,
            "description": description,
            "eager_input_streaming": true,
            "input_schema": sent_schema(&self.tool["inputSchema"]),
        });
        Wire::json(&definition).plus(fixed_tokens)
    }

    pub fn as_typescript(&self) -> Wire {
        let mut schema = self.tool["inputSchema"].as_object().cloned().unwrap_or_default();
        schema.entry("type").or_insert("object".into());
        let input = typescript::type_of(&schema.into());
        let output = typescript::type_of(&self.tool["outputSchema"]);
        let (name, description) = (self.exposed_as, self.description());
        let text =
            format!("### `{name}`\n{}\n\n {name}(args: {input}): {output};", description.text);
        Wire::text(text).plus(description.fixed_tokens + DECLARATION_TOKENS)
    }

    fn description(&self) -> Wire {
        let title = self.tool["title"].as_str().or(self.tool["annotations"]["title"].as_str());
        let given = [tool_description(self.tool).trim(), title.unwrap_or_default()];
        match given.into_iter().find(|text| !text.is_empty()) {
            Some(text) => Wire::text(text),
            None => Wire::text(format!("{} {}", tool_name(self.tool), self.server))
                .plus(MADE_UP_DESCRIPTION_TOKENS),
        }
    }
}

/// Whether every provider accepts the names of all parameters, at any depth.
pub fn has_accepted_names(schema: &Value) -> bool {
    let is_accepted = |name: &str| {
        (1..=MAX_PARAMETER_NAME).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    match schema {
        Value::Array(items) => items.iter().all(has_accepted_names),
        Value::Object(members) => members.iter().all(|(key, value)| match value.as_object() {
            Some(parameters) if key == "properties" => parameters
                .iter()
                .all(|(name, inner)| is_accepted(name) && has_accepted_names(inner)),
            _ => DATA_KEYS.contains(&key.as_str()) || has_accepted_names(value),
        }),
        _ => true,
    }
}

fn sent_schema(schema: &Value) -> Map<String, Value> {
    let given =
        |key, absent| schema.get(key).filter(|value| !value.is_null()).cloned().unwrap_or(absent);
    let always = [
        ("type", "object".into()),
        ("properties", given("properties", json!({}))),
        ("required", given("required", json!([]))),
    ];
    let kept = KEPT_KEYS.into_iter().filter_map(|key| Some((key, schema.get(key)?.clone())));
    always.into_iter().chain(kept).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// The names of an output schema's fields, after a colon. It is empty if there are none to name.
fn result_fields(root: &Value) -> String {
    let schema = typescript::referenced(root, root);
    if schema["type"] != "object" || !schema["properties"].is_object() {
        return String::new();
    }
    let required: HashSet<&str> = json_schema::required(schema).collect();
    let fields = json_schema::properties(schema).map(|(name, field)| {
        let mark = if required.contains(name.as_str()) { "" } else { "?" };
        let constant = typescript::referenced(root, field).get("const");
        format!("{name}{mark}{}", constant.map(|value| format!(": {value}")).unwrap_or_default())
    });
    format!(": {{ {} }}", fields.collect::<Vec<_>>().join(", "))
}
