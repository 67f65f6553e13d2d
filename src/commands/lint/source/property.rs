//! What a default or a pydantic `Field` adds to a hint's schema.

use serde_json::Value as Json;

use super::unknown;
use super::value::{Call, Value};

/// The arguments of `Field`, and their keywords in a schema.
const KEYWORDS: [(&str, &str); 9] = [
    ("description", "description"),
    ("title", "title"),
    ("examples", "examples"),
    ("pattern", "pattern"),
    ("gt", "exclusiveMinimum"),
    ("ge", "minimum"),
    ("lt", "exclusiveMaximum"),
    ("le", "maximum"),
    ("multiple_of", "multipleOf"),
];

pub struct Property {
    pub schema: Json,
    pub alias: Option<Value>,
    pub is_required: Option<bool>,
}

impl Property {
    pub fn of(schema: Json) -> Self {
        Self { schema, alias: None, is_required: None }
    }

    pub fn set_default(&mut self, default: &Value) {
        if *default == Value::Ellipsis {
            return;
        }
        self.is_required = Some(false);
        self.schema["default"] = default.to_json();
        // The default may be a call to a function of the sources that returns a `Field`.
        if default.as_call().is_some_and(|call| matches!(call.callee, Value::Defined(_))) {
            unknown::leave_open(&mut self.schema);
        }
    }

    pub fn apply(&mut self, field: &Call) {
        let given = |key: &str| field.keywords.given(key);
        let is_list = |schema: &Json| schema["type"] == "array";
        let lengths = if is_list(&self.schema) || is_list(&self.schema["anyOf"][0]) {
            [("min_length", "minItems"), ("max_length", "maxItems")]
        } else {
            [("min_length", "minLength"), ("max_length", "maxLength")]
        };
        for (argument, keyword) in KEYWORDS.into_iter().chain(lengths) {
            if let Some(value) = given(argument) {
                self.schema[keyword] = value.to_json();
            }
        }
        if let Some(default) = field.positional.first().or(field.keywords.known.get("default")) {
            self.set_default(default);
        }
        if given("default_factory").is_some() {
            self.is_required = Some(false);
        }
        if let Some(alias) = given("validation_alias").or(given("alias")) {
            self.alias = Some(alias.clone());
        }
        if let Some(Json::Object(extra)) = given("json_schema_extra").map(Value::to_json) {
            extra.into_iter().for_each(|(keyword, value)| self.schema[keyword] = value);
        }
        if field.keywords.is_open {
            unknown::leave_open(&mut self.schema);
        }
    }
}
