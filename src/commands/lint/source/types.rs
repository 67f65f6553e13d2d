//! The schemas of types that hold no other type.

use serde_json::{Value as Json, json};

use super::unknown;
use super::value::Value;

pub fn choice(values: &Value) -> Json {
    let Json::Array(values) = values.to_json() else { return unknown::mark() };
    let mut schema = match values.as_slice() {
        [only] => json!({"const": only}),
        all => json!({"enum": all}),
    };
    if values.iter().all(Json::is_string) {
        schema["type"] = "string".into();
    } else if values.iter().all(Json::is_i64) {
        schema["type"] = "integer".into();
    }
    schema
}

pub fn plain(name: &str) -> Json {
    let formatted = |format: &str| json!({"type": "string", "format": format});
    match name {
        "Any" | "object" => json!({}),
        "str" | "StrictStr" => json!({"type": "string"}),
        "int" | "StrictInt" => json!({"type": "integer"}),
        "PositiveInt" => json!({"type": "integer", "exclusiveMinimum": 0}),
        "NonNegativeInt" => json!({"type": "integer", "minimum": 0}),
        "float" => json!({"type": "number"}),
        "Decimal" => json!({"anyOf": [{"type": "number"}, {"type": "string"}]}),
        "bool" | "StrictBool" => json!({"type": "boolean"}),
        "list" | "List" | "Sequence" | "Iterable" | "tuple" | "Tuple" => {
            json!({"type": "array", "items": {}})
        }
        "set" | "Set" | "frozenset" => json!({"type": "array", "items": {}, "uniqueItems": true}),
        "dict" | "Dict" | "Mapping" => json!({"type": "object", "additionalProperties": true}),
        "bytes" => formatted("binary"),
        "datetime" => formatted("date-time"),
        "date" | "time" => formatted(name),
        "timedelta" => formatted("duration"),
        "UUID" => formatted("uuid"),
        "Path" => formatted("path"),
        "AnyUrl" | "AnyHttpUrl" | "HttpUrl" => formatted("uri"),
        "EmailStr" => formatted("email"),
        _ => unknown::mark(),
    }
}
