//! A schema as the TypeScript type that Pi's code mode shows.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::model::offer::json_schema;
use crate::reading::javascript;

const UNKNOWN: &str = "unknown";

/// Pi inlines this many references in one schema, and none within itself.
const MAX_EXPANSIONS: usize = 32;
/// Pi leaves the constraints out of a longer type, and writes `unknown` if that is not enough.
const MAX_LENGTH: usize = 16_000;
const MAX_CONSTRAINT_LENGTH: usize = 80;
/// These two keep the stack and the work small, whatever the schema.
const MAX_DEPTH: usize = 128;
const MAX_WORK: usize = 4 * MAX_LENGTH;

/// The keywords that a comment states, since no type can.
const CONSTRAINTS: [&str; 11] = [
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
];

pub fn type_of(schema: &Value) -> String {
    let write = |with_constraints| {
        let mut writer = Writer {
            root: schema,
            with_constraints,
            open: Vec::new(),
            expansions: 0,
            depth: 0,
            work: 0,
        };
        let written = writer.schema(schema);
        (writer.work <= MAX_WORK && javascript::length(&written) <= MAX_LENGTH).then_some(written)
    };
    write(true).or_else(|| write(false)).unwrap_or_else(|| UNKNOWN.into())
}

/// The schema at the end of a chain of references.
pub fn referenced<'s>(root: &'s Value, schema: &'s Value) -> &'s Value {
    let chain =
        std::iter::successors(Some(schema), |schema| target(root, schema["$ref"].as_str()?));
    chain.take(MAX_EXPANSIONS).last().unwrap_or(schema)
}

fn target<'s>(root: &'s Value, reference: &str) -> Option<&'s Value> {
    root.pointer(&percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}

struct Writer<'s> {
    root: &'s Value,
    with_constraints: bool,
    /// The references that are being inlined.
    open: Vec<&'s str>,
    expansions: usize,
    depth: usize,
    /// Roughly the bytes written so far.
    work: usize,
}

impl<'s> Writer<'s> {
    fn schema(&mut self, schema: &'s Value) -> String {
        self.work += 1;
        if self.depth >= MAX_DEPTH || self.work > MAX_WORK {
            return UNKNOWN.into();
        }
        self.depth += 1;
        let written = match schema["$ref"].as_str() {
            Some(reference) => self.inlined(reference),
            None => self.own_type(schema),
        };
        self.depth -= 1;
        written
    }

    fn inlined(&mut self, reference: &'s str) -> String {
        let may_expand = self.expansions < MAX_EXPANSIONS && !self.open.contains(&reference);
        let Some(schema) = target(self.root, reference).filter(|_| may_expand) else {
            return UNKNOWN.into();
        };
        self.expansions += 1;
        self.open.push(reference);
        let written = self.schema(schema);
        self.open.pop();
        written
    }

    fn own_type(&mut self, schema: &'s Value) -> String {
        if *schema == false {
            "never".into()
        } else if let Some(value) = schema.get("const") {
            self.counted(value.to_string())
        } else if let Some(values) = schema["enum"].as_array() {
            union(values.iter().map(|value| self.counted(value.to_string())))
        } else if let Some(options) = options(schema) {
            union(options.iter().map(|option| self.schema(option)))
        } else if let Some(parts) = schema["allOf"].as_array() {
            intersection(parts.iter().map(|part| self.schema(part)))
        } else if let Some(names) = schema["type"].as_array() {
            union(names.iter().map(|name| self.named(name.as_str().unwrap_or_default(), schema)))
        } else {
            let implied = || json_schema::implied_type(|key| schema.get(key).is_some());
            let container = || implied().filter(|name| ["object", "array"].contains(name));
            self.named(schema["type"].as_str().or_else(container).unwrap_or_default(), schema)
        }
    }

    fn counted(&mut self, text: String) -> String {
        self.work += text.len();
        text
    }

    fn named(&mut self, name: &str, schema: &'s Value) -> String {
        self.work += 1;
        match name {
            _ if self.work > MAX_WORK => UNKNOWN.into(),
            "object" => self.object(schema),
            "array" => self.array(schema),
            "integer" => "number".into(),
            "boolean" | "null" | "number" | "string" => name.into(),
            _ => UNKNOWN.into(),
        }
    }

    fn array(&mut self, schema: &'s Value) -> String {
        if let Some(item) = schema.get("items").filter(|items| !items.is_array()) {
            return format!("Array<{}>", self.schema(item));
        }
        let positions = schema["prefixItems"].as_array().or(schema["items"].as_array());
        let types: Vec<String> =
            positions.into_iter().flatten().map(|item| self.schema(item)).collect();
        if types.is_empty() { "unknown[]".into() } else { format!("[{}]", types.join(", ")) }
    }

    /// An object takes one line, unless one of its members has a comment.
    fn object(&mut self, schema: &'s Value) -> String {
        let properties: BTreeMap<_, _> = json_schema::properties(schema).collect();
        let required: HashSet<&str> = json_schema::required(schema).collect();
        self.work += required.len();
        let (mut lines, mut has_comments) = (Vec::new(), false);
        for (name, property) in &properties {
            let comments = self.comments(property);
            has_comments |= !comments.is_empty();
            lines.extend(comments);
            let mark = if required.contains(name.as_str()) { "" } else { "?" };
            let key = self.counted(javascript::property_key(name));
            lines.push(format!("{key}{mark}: {};", self.schema(property)));
        }
        let others = schema.get("additionalProperties");
        if others.map_or(properties.is_empty(), |others| *others != false) {
            lines.push(format!("[key: string]: {};", self.schema(&schema["additionalProperties"])));
        }
        if has_comments {
            format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  "))
        } else if lines.is_empty() {
            "{}".into()
        } else {
            format!("{{ {} }}", lines.join(" "))
        }
    }

    fn comments(&mut self, property: &Value) -> Vec<String> {
        let description = property["description"].as_str().unwrap_or_default();
        let constraints = if self.with_constraints { constraints(property) } else { String::new() };
        let lines = description.lines().map(str::trim).chain([constraints.as_str()]);
        lines
            .filter(|line| !line.is_empty())
            .map(|line| self.counted(format!("// {line}")))
            .collect()
    }
}

fn options(schema: &Value) -> Option<&Vec<Value>> {
    schema["anyOf"].as_array().or(schema["oneOf"].as_array())
}

fn union(types: impl Iterator<Item = String>) -> String {
    let types: IndexSet<String> = types.collect();
    match types.len() {
        0 => "never".into(),
        _ if types.contains(UNKNOWN) => UNKNOWN.into(),
        _ => Vec::from_iter(types).join(" | "),
    }
}

fn intersection(types: impl Iterator<Item = String>) -> String {
    let grouped = |part: String| if part.contains(" | ") { format!("({part})") } else { part };
    let parts: Vec<String> = types.filter(|part| part != UNKNOWN).map(grouped).collect();
    if parts.is_empty() { UNKNOWN.into() } else { parts.join(" & ") }
}

/// The constraints of a property, as in `@integer @minimum 1`. If it is one type or null, those of
/// that type count too.
fn constraints(property: &Value) -> String {
    let mut not_null =
        options(property).into_iter().flatten().filter(|option| option["type"] != "null");
    let only_option = not_null.next().filter(|_| not_null.next().is_none());
    let values =
        |key| [property].into_iter().chain(only_option).filter_map(move |schema| schema.get(key));
    let is_integer = |kind: &Value| {
        kind == "integer" || kind.as_array().is_some_and(|kinds| kinds.contains(&"integer".into()))
    };
    let mut tags = Vec::from_iter(values("type").any(is_integer).then(|| "@integer".to_owned()));
    tags.extend(CONSTRAINTS.into_iter().filter_map(|key| match values(key).next()? {
        Value::Number(number) => Some(format!("@{key} {number}")),
        Value::String(text) => Some(format!("@{key} {text}")),
        _ => None,
    }));
    tags.extend(values("uniqueItems").any(|flag| *flag == true).then(|| "@uniqueItems".into()));
    let default = property.get("default").filter(|value| !value.is_null());
    tags.extend(default.map(|value| format!("@default {value}")));
    tags.extend((property["deprecated"] == true).then(|| "@deprecated".into()));
    tags.retain(|tag| javascript::length(tag) <= MAX_CONSTRAINT_LENGTH);
    tags.join(" ")
}
