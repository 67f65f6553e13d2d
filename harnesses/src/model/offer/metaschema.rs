//! The rules of JSON Schema 2020-12 that real servers break: keywords of the wrong type.

use serde_json::Value;

use super::json_schema::{TYPES, is_string_list};
use super::pointer;

/// The JSON pointer to the first keyword that is not valid. At the root, null counts as absent.
pub fn first_fault(root: &Value) -> Option<String> {
    let mut keywords = root.as_object()?.iter().filter(|(_, value)| !value.is_null());
    keywords.find_map(|(keyword, value)| within(keyword, keyword_fault(keyword, value)))
}

/// The pointer from `schema` to a fault.
fn fault_below(schema: &Value) -> Option<String> {
    let Value::Object(keywords) = schema else {
        return (!schema.is_boolean()).then(String::new);
    };
    keywords.iter().find_map(|(keyword, value)| within(keyword, keyword_fault(keyword, value)))
}

fn within(key: &str, fault: Option<String>) -> Option<String> {
    fault.map(|below| pointer("", key) + &below)
}

fn keyword_fault(keyword: &str, value: &Value) -> Option<String> {
    match (keyword, value) {
        ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(named)) => {
            named.iter().find_map(|(name, schema)| within(name, fault_below(schema)))
        }
        ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(list)) if !list.is_empty() => {
            list.iter()
                .enumerate()
                .find_map(|(index, schema)| within(&index.to_string(), fault_below(schema)))
        }
        ("items" | "additionalProperties" | "propertyNames" | "contains", _)
        | ("not" | "if" | "then" | "else", _) => fault_below(value),
        _ => (!fits(keyword, value)).then(String::new),
    }
}

fn fits(keyword: &str, value: &Value) -> bool {
    let is_type = |name: &Value| name.as_str().is_some_and(|name| TYPES.contains(&name));
    match keyword {
        "properties" | "patternProperties" | "$defs" | "definitions" => false,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => false,
        "type" => value
            .as_array()
            .map_or(is_type(value), |names| !names.is_empty() && names.iter().all(is_type)),
        "required" => is_string_list(value),
        "enum" | "examples" => value.is_array(),
        "$ref" | "description" | "format" | "pattern" | "title" => value.is_string(),
        "deprecated" | "readOnly" | "uniqueItems" | "writeOnly" => value.is_boolean(),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            value.is_number()
        }
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            value.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0)
        }
        _ => true,
    }
}
