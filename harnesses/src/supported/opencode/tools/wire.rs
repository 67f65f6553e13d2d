//! A tool's definition as each kind of model gets it.

use serde_json::{Map, Value, json};

use crate::document::Node;
use crate::model::offer::json_schema::{self, COMBINATORS, DEFINITIONS};
use crate::model::offer::{mangle, tool_description};

/// A server's or tool's name as it appears in the name that the model sees.
pub fn sanitized(name: &str) -> String {
    mangle(name, "_-")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Api {
    Anthropic,
    OpenAi,
    Google,
    /// Chat completions, which most other providers speak.
    Chat,
}

/// Without a known model, definitions are counted in Anthropic's form, which changes the least.
#[derive(Clone, Copy, Default)]
pub struct Provider {
    api: Option<Api>,
    gemini: bool,
    kimi: bool,
}

impl Provider {
    /// `model` is `provider/model`; `configured` is the `provider` setting.
    pub fn of(model: &str, configured: Option<&Node>) -> Self {
        let (provider, id) = model.split_once('/').unwrap_or((model, ""));
        let package = configured.and_then(|providers| providers.find(&[provider, "npm"])?.as_str());
        let api = match package.map_or(provider, |npm| npm.trim_start_matches("@ai-sdk/")) {
            "anthropic" | "google-vertex-anthropic" | "google-vertex/anthropic" => Api::Anthropic,
            "openai" | "azure" => Api::OpenAi,
            "google" | "google-vertex" => Api::Google,
            "opencode" if id.starts_with("claude") => Api::Anthropic,
            "opencode" if id.starts_with("gpt") => Api::OpenAi,
            _ => Api::Chat,
        };
        Self {
            api: Some(api),
            gemini: provider == "google" || id.contains("gemini"),
            kimi: provider == "moonshotai" || id.to_lowercase().contains("kimi"),
        }
    }

    /// The longest name of a tool that the provider takes. OpenCode itself shortens none.
    pub fn name_limit(self) -> usize {
        if self.api == Some(Api::Anthropic) { 128 } else { 64 }
    }

    pub fn definition(self, name: &str, tool: &Value) -> Value {
        let schema = self.schema(&tool["inputSchema"]);
        let mut definition = self.declaration(name, tool_description(tool), &schema);
        if self.api.is_none_or(|api| api == Api::Anthropic) {
            definition["eager_input_streaming"] = true.into();
        }
        definition
    }

    /// A tool in the form that the provider's API demands, with its schema as it is given.
    pub fn declaration(self, name: &str, description: &str, schema: &Value) -> Value {
        match self.api.unwrap_or(Api::Anthropic) {
            Api::Anthropic => {
                json!({"name": name, "description": description, "input_schema": schema})
            }
            Api::OpenAi => json!({
                "type": "function", "name": name, "description": description, "parameters": schema,
                "strict": false,
            }),
            Api::Google => json!({"name": name, "description": description, "parameters": schema}),
            Api::Chat => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema},
            }),
        }
    }

    fn schema(self, listed: &Value) -> Value {
        let mut schema = closed(listed);
        if self.api == Some(Api::OpenAi) {
            schema = for_openai(&schema);
        }
        if self.kimi {
            each_object(&mut schema, &adapt_for_kimi);
        }
        if self.gemini {
            each_object(&mut schema, &adapt_for_gemini);
        }
        schema
    }
}

/// The schema with `additionalProperties: false`, which OpenCode adds for every provider.
fn closed(listed: &Value) -> Value {
    let mut schema = json_schema::in_parsed_order(listed);
    schema.entry("properties").or_insert(json!({}));
    schema.insert("additionalProperties".into(), false.into());
    schema.into()
}

/// Rebuilds a schema from the few keywords that OpenCode lets through.
fn for_openai(schema: &Value) -> Value {
    let source = match schema {
        Value::Bool(_) => return json!({"type": "string"}),
        Value::Array(items) => return items.iter().map(for_openai).collect(),
        Value::Object(source) => source,
        other => return other.clone(),
    };
    let keywords =
        ["$ref", "description", "enum", "properties", "required", "items", "additionalProperties"];
    let keywords = keywords.into_iter().chain(COMBINATORS).chain(DEFINITIONS);
    let mut kept: Map<_, _> =
        keywords.filter_map(|key| Some((key.to_owned(), openai_keyword(source, key)?))).collect();
    let mut types = json_schema::declared_types(schema);
    if types.is_empty() {
        if COMBINATORS.iter().chain(&["$ref"]).any(|key| kept.contains_key(*key)) {
            return kept.into();
        }
        let has = |key: &str| if key == "enum" { &kept } else { source }.contains_key(key);
        let Some(inferred) = json_schema::implied_type(has) else { return json!({}) };
        types.push(inferred);
    }
    kept.insert("type".into(), if let [only] = types[..] { json!(only) } else { json!(types) });
    if types.contains(&"object") {
        kept.entry("properties").or_insert(json!({}));
    }
    if types.contains(&"array") {
        kept.entry("items").or_insert(json!({"type": "string"}));
    }
    kept.into()
}

fn openai_keyword(source: &Map<String, Value>, key: &str) -> Option<Value> {
    if let Some(only) = source.get("const").filter(|_| key == "enum") {
        return Some(json!([only]));
    }
    Some(match (key, source.get(key)?) {
        ("$ref" | "description", kept @ Value::String(_))
        | ("enum", kept @ Value::Array(_))
        | ("additionalProperties", kept @ Value::Bool(_)) => kept.clone(),
        ("required", Value::Array(names)) => {
            names.iter().filter(|name| name.is_string()).cloned().collect()
        }
        ("properties" | "$defs" | "definitions", Value::Object(members)) => {
            members.iter().map(|(name, member)| (name.as_str(), for_openai(member))).collect()
        }
        ("items" | "additionalProperties", inner)
        | ("anyOf" | "oneOf" | "allOf", inner @ Value::Array(_)) => for_openai(inner),
        _ => return None,
    })
}

/// Visits every object, innermost first. Like OpenCode, it does not ask whether one is a schema.
fn each_object(value: &mut Value, adapt: &impl Fn(&mut Map<String, Value>)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_object(item, adapt)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| each_object(member, adapt));
            adapt(members);
        }
        _ => {}
    }
}

fn adapt_for_kimi(schema: &mut Map<String, Value>) {
    if schema.get("$ref").is_some_and(Value::is_string) {
        schema.retain(|key, _| key == "$ref");
    }
    if let Some(items) = schema.get_mut("items").filter(|items| items.is_array()) {
        *items = items.get_mut(0).map_or(json!({}), Value::take);
    }
}

fn adapt_for_gemini(schema: &mut Map<String, Value>) {
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        for value in values.iter_mut().filter(|value| !value.is_string()) {
            *value = value.to_string().into();
        }
        let is_numeric = |kind: &&mut Value| *kind == "integer" || *kind == "number";
        if let Some(kind) = schema.get_mut("type").filter(is_numeric) {
            *kind = "string".into();
        }
    }
    split_type_list(schema);
    let is_combined = COMBINATORS.iter().any(|key| schema.get(*key).is_some_and(Value::is_array));
    match schema.get("type").and_then(Value::as_str) {
        Some("object") => drop_unknown_required(schema),
        Some(kind) if !is_combined => {
            if kind == "array" {
                give_items_a_type(schema.entry("items").or_insert(Value::Null));
            }
            schema.retain(|key, _| key != "properties" && key != "required");
        }
        _ => {}
    }
}

fn split_type_list(schema: &mut Map<String, Value>) {
    let Some(Value::Array(types)) = schema.get("type") else { return };
    let options: Vec<_> =
        types.iter().filter(|kind| *kind != "null").map(|kind| json!({"type": kind})).collect();
    let is_nullable = options.len() < types.len();
    if options.is_empty() {
        schema.insert("type".into(), "null".into());
        return;
    }
    schema.shift_remove("type");
    schema.insert("anyOf".into(), options.into());
    schema.extend(is_nullable.then(|| ("nullable".into(), true.into())));
}

fn drop_unknown_required(schema: &mut Map<String, Value>) {
    let Some(properties) = schema.get("properties") else { return };
    let Some(Value::Array(names)) = schema.get("required") else { return };
    let is_known = |name: &&Value| name.as_str().is_some_and(|name| properties.get(name).is_some());
    let known = names.iter().filter(is_known).cloned().collect();
    schema.insert("required".into(), known);
}

fn give_items_a_type(items: &mut Value) {
    let shaping = [
        "type",
        "properties",
        "items",
        "prefixItems",
        "enum",
        "const",
        "$ref",
        "additionalProperties",
    ];
    let is_shaped = shaping.iter().chain(&COMBINATORS).any(|key| items.get(key).is_some());
    if items.is_null() || items.is_object() && !is_shaped {
        items["type"] = "string".into();
    }
}
