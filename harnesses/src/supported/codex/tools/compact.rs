//! Shrinks a schema that is over the size limit. Each step removes more than the one before.

use serde_json::{Value, json};

use super::schema::definition_named_by;
use crate::document::{Code, Diagnostic};
use crate::model::offer::json_schema::{COMBINATORS, DEFINITIONS, has_any};

pub const DEFAULT_MAX_BYTES: usize = 5000;

const MAX_DEPTH: usize = 3;

/// Changes one schema, given its depth.
type Step = fn(&mut Value, usize);

const STEPS: [(&str, Step); 4] = [
    ("descriptions", drop_description),
    ("definitions", drop_definitions),
    ("deep levels", drop_deep_level),
    ("alternatives", drop_composition),
];

/// Says what was removed, if anything was. A schema that is still too large is sent anyway.
pub fn compact(schema: &mut Value, max_bytes: usize) -> Option<Diagnostic> {
    let original = schema.to_string().len();
    let (mut size, mut lost) = (original, Vec::new());
    for (what, step) in STEPS {
        if size <= max_bytes {
            break;
        }
        visit(schema, 0, step);
        let before = std::mem::replace(&mut size, schema.to_string().len());
        lost.extend((size < before).then_some(what));
    }
    (!lost.is_empty()).then(|| {
        let message = format!(
            "the input schema has {original} bytes and Codex allows {max_bytes}, so it loses its {}",
            lost.join(", then its ")
        );
        let fix = "Shorten the schema, or raise the server's `tool_input_schema_max_bytes`";
        Diagnostic::on_tool(Code::SchemaCut, "/inputSchema", message, fix)
    })
}

fn visit(schema: &mut Value, depth: usize, step: Step) {
    step(schema, depth);
    let descend = |child: &mut Value| visit(child, depth + 1, step);
    for (key, value) in schema.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("items" | "additionalProperties", child) => descend(child),
            ("anyOf" | "oneOf" | "allOf", Value::Array(all)) => all.iter_mut().for_each(descend),
            ("properties" | "$defs" | "definitions", Value::Object(all)) => {
                all.values_mut().for_each(descend);
            }
            _ => {}
        }
    }
}

fn drop_description(schema: &mut Value, _: usize) {
    remove(schema, &["description"]);
}

fn drop_definitions(schema: &mut Value, depth: usize) {
    if definition_named_by(schema).is_some() {
        *schema = json!({});
    } else if depth == 0 {
        remove(schema, &DEFINITIONS);
    }
}

fn drop_deep_level(schema: &mut Value, depth: usize) {
    let nests = has_any(schema, &["items", "properties", "additionalProperties", "$ref"]);
    if depth >= MAX_DEPTH && (nests || has_any(schema, &COMBINATORS)) {
        *schema = json!({});
    }
}

fn drop_composition(schema: &mut Value, _: usize) {
    if has_any(schema, &COMBINATORS) {
        *schema = json!({});
    }
}

fn remove(schema: &mut Value, keys: &[&str]) {
    if let Some(members) = schema.as_object_mut() {
        members.retain(|key, _| !keys.contains(&key.as_str()));
    }
}
