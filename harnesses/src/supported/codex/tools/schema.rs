//! Reduces an input schema to the subset that Codex sends.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use crate::document::Diagnostic;
use crate::model::offer::json_schema::{self, COMBINATORS, DEFINITIONS, has_any};
use crate::model::offer::listing::TypeMismatch;
use crate::supported::codex::profile::NAME;

/// The keywords that are kept, in the order in which they are sent.
const KEPT: [(&str, ValueKind); 13] = [
    ("$ref", ValueKind::Text),
    ("type", ValueKind::Types),
    ("description", ValueKind::Text),
    ("encrypted", ValueKind::False),
    ("enum", ValueKind::Values),
    ("items", ValueKind::Schema),
    ("minItems", ValueKind::Count),
    ("properties", ValueKind::NamedSchemas),
    ("required", ValueKind::Texts),
    ("additionalProperties", ValueKind::SchemaOrFlag),
    ("anyOf", ValueKind::Schemas),
    ("oneOf", ValueKind::Schemas),
    ("allOf", ValueKind::Schemas),
];

/// The kind of value that a keyword must have.
#[derive(Clone, Copy)]
enum ValueKind {
    False,
    Text,
    Texts,
    Types,
    Count,
    Values,
    Schema,
    SchemaOrFlag,
    Schemas,
    NamedSchemas,
}

type Lowered<T = Value> = Result<T, TypeMismatch>;

/// The schema as sent, before any compaction, or why the tool is dropped.
pub fn lower(input: &Value) -> Result<Value, Diagnostic> {
    lower_root(input).map_err(|mismatch| mismatch.under("inputSchema").drops_tool(NAME))
}

fn lower_root(input: &Value) -> Lowered {
    let mut root = input.as_object().cloned().unwrap_or_default();
    if root.get("properties").is_none_or(Value::is_null) {
        root.insert("properties".into(), json!({}));
    }
    DEFINITIONS.iter().for_each(|table| _ = root.swap_remove(*table));
    let mut lowered = schema(&root.into())?;
    if lowered["type"] == "null" {
        return Err(TypeMismatch::new("`object`").under("type"));
    }
    for (table, definitions) in definitions_in_use(input, &lowered)? {
        lowered[table] = definitions.into_iter().collect();
    }
    Ok(lowered)
}

/// The root's definitions that `lowered` reaches. A flaw in any other does no harm.
fn definitions_in_use(
    input: &Value,
    lowered: &Value,
) -> Lowered<BTreeMap<&'static str, BTreeMap<String, Value>>> {
    let mut used: BTreeMap<_, BTreeMap<String, Value>> = BTreeMap::new();
    let mut pending = BTreeSet::new();
    collect_references(lowered, &mut pending);
    while let Some((table, name)) = pending.pop_first() {
        let known = used.get(table).is_some_and(|names| names.contains_key(&name));
        let Some(definition) = input[table].get(&name).filter(|_| !known) else { continue };
        let definition =
            schema(definition).map_err(|mismatch| mismatch.under(&name).under(table))?;
        collect_references(&definition, &mut pending);
        used.entry(table).or_default().insert(name, definition);
    }
    Ok(used)
}

fn collect_references(value: &Value, found: &mut BTreeSet<(&'static str, String)>) {
    found.extend(definition_named_by(value));
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_references(item, found)),
        Value::Object(members) => {
            members.values().for_each(|value| collect_references(value, found))
        }
        _ => {}
    }
}

/// The table and name of the definition into which a schema's `$ref` leads.
pub fn definition_named_by(schema: &Value) -> Option<(&'static str, String)> {
    let target = local_target(schema)?;
    let mut keys = target.strip_prefix('/')?.split('/');
    let first = keys.next()?;
    let table = DEFINITIONS.into_iter().find(|table| *table == first)?;
    Some((table, keys.next()?.replace("~1", "/").replace("~0", "~")))
}

/// The JSON pointer of a schema's `$ref` into the same document.
pub fn local_target(schema: &Value) -> Option<String> {
    let fragment = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
    Some(percent_encoding::percent_decode_str(fragment).decode_utf8().ok()?.into_owned())
}

fn schema(value: &Value) -> Lowered {
    let written = match value {
        Value::Bool(_) => return Ok(json!({"type": "string"})),
        Value::Object(written) => written,
        _ => return Err(TypeMismatch::new("a schema")),
    };
    let Some(types) = types_of(value) else { return Ok(json!({})) };
    let mut lowered = Map::new();
    for (key, kind) in KEPT {
        let kept = match (key, written.get(key)) {
            ("type", _) if types.len() == 1 => json!(types[0]),
            ("type", _) if !types.is_empty() => json!(types),
            ("enum", _) if written.contains_key("const") => json!([written["const"]]),
            ("items", None) if types.contains(&"array") => json!({"type": "string"}),
            ("properties", None) if types.contains(&"object") => json!({}),
            (_, None | Some(Value::Null)) => continue,
            (_, Some(value)) => kind.lower(value).map_err(|mismatch| mismatch.under(key))?,
        };
        lowered.insert(key.into(), kept);
    }
    for table in DEFINITIONS.into_iter().filter(|table| value[table].is_object()) {
        let kept = ValueKind::NamedSchemas
            .lower(&value[table])
            .map_err(|mismatch| mismatch.under(table))?;
        lowered.insert(table.into(), kept);
    }
    Ok(lowered.into())
}

/// Empty for a reference or composition without a type; `None` if nothing tells what it is.
fn types_of(schema: &Value) -> Option<Vec<&str>> {
    let declared = json_schema::declared_types(schema);
    if !declared.is_empty() || has_any(schema, &["$ref"]) || has_any(schema, &COMBINATORS) {
        return Some(declared);
    }
    json_schema::implied_type(|key| schema.get(key).is_some()).map(|implied| vec![implied])
}

impl ValueKind {
    fn lower(self, value: &Value) -> Lowered {
        match (self, value) {
            (Self::Text, Value::String(_))
            | (Self::False, Value::Bool(false))
            | (Self::Values, Value::Array(_))
            | (Self::SchemaOrFlag, Value::Bool(_)) => Ok(value.clone()),
            (Self::Count, _) if value.is_u64() => Ok(value.clone()),
            (Self::Texts, _) if json_schema::is_string_list(value) => Ok(value.clone()),
            (Self::Schema | Self::SchemaOrFlag, Value::Object(_) | Value::Bool(_)) => schema(value),
            (Self::Schemas, Value::Array(items)) => (items.iter().enumerate())
                .map(|(index, item)| {
                    schema(item).map_err(|mismatch| mismatch.under(&index.to_string()))
                })
                .collect(),
            (Self::NamedSchemas, Value::Object(members)) => {
                let sorted: BTreeMap<&String, &Value> = members.iter().collect();
                (sorted.into_iter())
                    .map(|(key, value)| {
                        Ok((key, schema(value).map_err(|mismatch| mismatch.under(key))?))
                    })
                    .collect()
            }
            _ => Err(TypeMismatch::new(self.description())),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::False => "`false`",
            Self::Text => "a string",
            Self::Texts => "a list of strings",
            Self::Types => "a JSON Schema type",
            Self::Count => "a whole number",
            Self::Values => "a list",
            Self::Schema | Self::SchemaOrFlag => "a single schema",
            Self::Schemas => "a list of schemas",
            Self::NamedSchemas => "an object of schemas",
        }
    }
}
