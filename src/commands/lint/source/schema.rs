//! Writes the JSON Schema that pydantic would make of type hints.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::classes::Field;
use super::eval::Evaluator;
use super::program::ScopeId;
use super::property::Property;
use super::types::{choice, plain};
use super::value::Value;
use super::{syntax, text, unknown};

pub struct Writer<'a> {
    evaluator: &'a Evaluator<'a>,
    has_titles: bool,
    definitions: Map<String, Json>,
    /// The key in `definitions` of each class that was met.
    keys: HashMap<ScopeId, String>,
}

impl<'a> Writer<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, has_titles: bool) -> Self {
        Self { evaluator, has_titles, definitions: Map::new(), keys: HashMap::new() }
    }

    /// Adds the definitions that `root` refers to.
    pub fn finish(self, mut root: Json) -> Json {
        if !self.definitions.is_empty() {
            root["$defs"] = self.definitions.into();
        }
        root
    }

    pub fn object(&mut self, fields: impl Iterator<Item = Field>, title: &str) -> Json {
        let (mut properties, mut required) = (json!({}), Vec::new());
        for field in fields {
            let Property { mut schema, alias, is_required } = self.property(&field);
            let Some(name) = alias.as_ref().map_or(Some(field.name.as_str()), Value::as_str) else {
                unknown::leave_open(&mut properties);
                continue;
            };
            if self.has_titles && schema.get("title").or(schema.get("$ref")).is_none() {
                schema["title"] = text::title(name).into();
            }
            if is_required.unwrap_or(field.is_total) {
                required.push(name.to_owned());
            }
            properties[name] = schema;
        }
        let mut object = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            object["required"] = required.into();
        }
        if self.has_titles {
            object["title"] = title.into();
        }
        object
    }

    /// A class's own schema, as `model_json_schema()` gives it.
    pub fn class(&mut self, body: ScopeId) -> Json {
        let evaluator = self.evaluator;
        let Some(def) = evaluator.class(body) else { return unknown::mark() };
        let info = evaluator.class_info(body);
        let mut schema = if info.is_enum {
            choice(&evaluator.enum_values(body))
        } else if info.is_model || info.is_open {
            self.object(info.fields.into_values(), def.name.as_str())
        } else {
            return unknown::mark();
        };
        if info.is_open {
            unknown::leave_open(&mut schema);
        }
        if let Some(docstring) = evaluator.docstring(body) {
            schema["description"] = docstring.to_json();
        }
        schema
    }

    pub fn schema(&mut self, hint: &Value, scope: ScopeId) -> Json {
        self.hint(hint, scope).schema
    }

    fn property(&mut self, field: &Field) -> Property {
        let mut property = match &field.hint {
            Some(hint) => self.hint(hint, field.scope),
            None => Property::of(json!({})),
        };
        if let Some(default) = &field.default {
            match default.call_of("Field").or(default.call_of("field")) {
                Some(call) => property.apply(call),
                None => property.set_default(default),
            }
        }
        property
    }

    fn hint(&mut self, hint: &Value, scope: ScopeId) -> Property {
        let evaluator = self.evaluator;
        let schema = match hint {
            Value::Scalar(Json::Null) => json!({"type": "null"}),
            Value::Scalar(Json::String(_)) => {
                let meant = resolve_string_hint(evaluator, hint, scope);
                let property = evaluator.budget.bounded(|| self.hint(&meant, scope));
                return property.unwrap_or_else(|| Property::of(unknown::mark()));
            }
            Value::Defined(body) => self.reference(*body),
            Value::Subscript(generic, arguments) => {
                return self.generic(generic.library_name(), arguments, scope);
            }
            other => plain(other.library_name()),
        };
        Property::of(schema)
    }

    fn generic(&mut self, name: &str, arguments: &[Value], scope: ScopeId) -> Property {
        let schema = match (name, arguments) {
            ("Annotated", [hint, metadata @ ..]) => return self.annotated(hint, metadata, scope),
            ("Required" | "NotRequired", [hint]) => {
                let is_required = Some(name == "Required");
                return Property { is_required, ..self.hint(hint, scope) };
            }
            ("Optional", [hint]) => self.union(&[hint.clone(), Value::Scalar(Json::Null)], scope),
            ("Union", _) => self.union(arguments, scope),
            ("Literal", _) => choice(&Value::List(arguments.to_vec())),
            ("tuple" | "Tuple", [item, Value::Ellipsis]) => {
                json!({"type": "array", "items": self.schema(item, scope)})
            }
            ("tuple" | "Tuple", _) => {
                let items: Vec<Json> =
                    arguments.iter().map(|item| self.schema(item, scope)).collect();
                let count = items.len();
                json!({"type": "array", "prefixItems": items, "minItems": count, "maxItems": count})
            }
            _ => self.container(plain(name), arguments, scope),
        };
        Property::of(schema)
    }

    fn container(&mut self, mut schema: Json, arguments: &[Value], scope: ScopeId) -> Json {
        match (schema["type"].as_str(), arguments) {
            (Some("array"), [item]) => schema["items"] = self.schema(item, scope),
            (Some("object"), [_, value]) if value.library_name() != "Any" => {
                schema["additionalProperties"] = self.schema(value, scope);
            }
            _ => {}
        }
        schema
    }

    fn annotated(&mut self, hint: &Value, metadata: &[Value], scope: ScopeId) -> Property {
        let mut property = self.hint(hint, scope);
        for item in metadata {
            let is_opaque = item.as_call().is_none_or(|call| call.callee.library_name().is_empty());
            match (item.call_of("Field"), item.as_str()) {
                (Some(call), _) => property.apply(call),
                // The official SDK ignores a bare string.
                (_, Some(_)) if !self.evaluator.program.uses_fastmcp => {}
                (_, Some(description)) => property.schema["description"] = description.into(),
                _ if is_opaque => unknown::leave_open(&mut property.schema),
                _ => {}
            }
        }
        property
    }

    fn union(&mut self, members: &[Value], scope: ScopeId) -> Json {
        let mut forms: Vec<Json> = Vec::new();
        for member in members {
            let schema = self.schema(member, scope);
            match schema["anyOf"].as_array() {
                Some(inner) if schema.as_object().is_some_and(|keys| keys.len() == 1) => {
                    forms.extend(inner.iter().cloned());
                }
                _ => forms.push(schema),
            }
        }
        if forms.iter().any(unknown::is_marked) { unknown::mark() } else { json!({"anyOf": forms}) }
    }

    fn reference(&mut self, body: ScopeId) -> Json {
        let evaluator = self.evaluator;
        let Some(def) = evaluator.class(body) else { return unknown::mark() };
        if !self.keys.contains_key(&body) {
            let name = def.name.as_str();
            let is_taken = self.definitions.contains_key(name);
            let key = if is_taken { format!("{name}{body}") } else { name.to_owned() };
            // The key is entered before the schema is written, since a model may refer to itself.
            self.keys.insert(body, key.clone());
            self.definitions.insert(key.clone(), Json::Null);
            let schema =
                evaluator.budget.bounded(|| self.class(body)).unwrap_or_else(unknown::mark);
            self.definitions.insert(key, schema);
        }
        json!({"$ref": format!("#/$defs/{}", self.keys[&body])})
    }
}

/// What a hint that is written as a string means.
pub fn resolve_string_hint(evaluator: &Evaluator, hint: &Value, scope: ScopeId) -> Value {
    let expression = hint.as_str().and_then(syntax::expression);
    expression.map_or(Value::Unknown, |hint| evaluator.eval(&hint, scope))
}
