//! A schema as the TypeScript type that a scripting model reads.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::schema::local_target;
use crate::model::offer::json_schema;
use crate::reading::javascript;

const UNKNOWN: &str = "unknown";

/// Codex inlines a reference at most this often within itself, and this many in one schema.
const MAX_RECURSION: usize = 2;
const MAX_EXPANSIONS: usize = 32;
/// Codex declares a type that would be larger as `unknown`.
const MAX_BYTES: usize = 16_000;
/// Keeps the stack small when references lead from one deep schema into the next.
const MAX_DEPTH: usize = 128;

pub fn type_of(schema: &Value) -> String {
    let mut writer = Writer { root: schema, open: Vec::new(), expansions: 0, depth: 0, spent: 0 };
    let written = writer.schema(schema);
    if written.len() > MAX_BYTES || writer.spent > MAX_BYTES { UNKNOWN.into() } else { written }
}

struct Writer<'s> {
    root: &'s Value,
    /// The references being inlined, outermost first.
    open: Vec<String>,
    expansions: usize,
    depth: usize,
    /// Roughly the bytes written so far, so that work ends once the type is too large anyway.
    spent: usize,
}

impl Writer<'_> {
    fn schema(&mut self, schema: &Value) -> String {
        self.spent += 1;
        if *schema == false {
            return "never".into();
        }
        if self.depth >= MAX_DEPTH || self.spent > MAX_BYTES {
            return UNKNOWN.into();
        }
        self.depth += 1;
        let (target, own) = (self.reference(schema), self.own_type(schema));
        self.depth -= 1;
        match target.filter(|target| target != UNKNOWN) {
            Some(target) if own == UNKNOWN => target,
            Some(target) => format!("({target}) & ({own})"),
            None => own,
        }
    }

    fn reference(&mut self, schema: &Value) -> Option<String> {
        let pointer = local_target(schema)?;
        let target = self.root.pointer(&pointer)?;
        let recursion = self.open.iter().filter(|open| **open == pointer).count();
        if recursion >= MAX_RECURSION || self.expansions >= MAX_EXPANSIONS {
            return None;
        }
        self.expansions += 1;
        self.open.push(pointer);
        let written = self.schema(target);
        self.open.pop();
        Some(written)
    }

    fn own_type(&mut self, schema: &Value) -> String {
        let list = |key: &str| schema[key].as_array().filter(|items| !items.is_empty());
        if let Some(value) = schema.get("const") {
            self.literal(value)
        } else if let Some(values) = list("enum") {
            join(values.iter().map(|value| self.literal(value)), " | ")
        } else if let Some(options) = list("anyOf").or(list("oneOf")) {
            join(options.iter().map(|option| self.schema(option)), " | ")
        } else if let Some(parts) = list("allOf") {
            let grouped = |ty: String| if ty.contains(" | ") { format!("({ty})") } else { ty };
            join(parts.iter().map(|part| grouped(self.schema(part))), " & ")
        } else if let Some(types) = list("type") {
            join(types.iter().filter_map(Value::as_str).map(|name| self.named(name, schema)), " | ")
        } else {
            self.named(schema["type"].as_str().unwrap_or_else(|| implied_type(schema)), schema)
        }
    }

    fn literal(&mut self, value: &Value) -> String {
        let written = value.to_string();
        self.spent += written.len();
        written
    }

    fn named(&mut self, name: &str, schema: &Value) -> String {
        self.spent += 1;
        match name {
            _ if self.spent > MAX_BYTES => UNKNOWN.into(),
            "string" | "number" | "boolean" | "null" => name.into(),
            "integer" => "number".into(),
            "array" => self.array(schema),
            "object" => self.object(schema),
            _ => UNKNOWN.into(),
        }
    }

    fn array(&mut self, schema: &Value) -> String {
        match (schema.get("items"), schema["prefixItems"].as_array()) {
            (Some(item), _) => format!("Array<{}>", self.schema(item)),
            (None, Some(items)) if !items.is_empty() => {
                format!("[{}]", join(items.iter().map(|item| self.schema(item)), ", "))
            }
            _ => "unknown[]".into(),
        }
    }

    fn object(&mut self, schema: &Value) -> String {
        let properties: BTreeMap<_, _> = json_schema::properties(schema).collect();
        let required: HashSet<&str> = json_schema::required(schema).collect();
        self.spent += required.len();
        let (mut lines, mut commented) = (Vec::new(), false);
        for (name, property) in &properties {
            let description = property["description"].as_str().unwrap_or_default();
            self.spent += name.len() + description.len();
            commented |= !description.is_empty();
            let comments = description.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.extend(comments.map(|line| format!("// {line}")));
            let mark = if required.contains(name.as_str()) { "" } else { "?" };
            let key = javascript::property_key(name);
            lines.push(format!("{key}{mark}: {};", self.schema(property)));
        }
        let others = match schema.get("additionalProperties") {
            Some(Value::Bool(false)) => None,
            Some(others) => Some(self.schema(others)),
            None => properties.is_empty().then(|| UNKNOWN.into()),
        };
        lines.extend(others.map(|others| format!("[key: string]: {others};")));
        match commented {
            _ if lines.is_empty() => "{}".into(),
            true => format!("{{\n  {}\n}}", lines.join("\n  ")),
            false => format!("{{ {} }}", lines.join(" ")),
        }
    }
}

fn implied_type(schema: &Value) -> &'static str {
    let implied = json_schema::implied_type(|key| schema.get(key).is_some());
    implied.filter(|name| ["object", "array"].contains(name)).unwrap_or(UNKNOWN)
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
