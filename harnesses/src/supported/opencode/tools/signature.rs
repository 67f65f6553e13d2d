//! A tool as a TypeScript signature, in the layout of code mode.

use std::collections::HashSet;

use serde_json::Value;

use crate::model::offer::json_schema;
use crate::reading::javascript::{is_identifier, property_key};

const UNKNOWN: &str = "unknown";
const MAX_DEPTH: usize = 8;
/// References can multiply, so a type is cut short once this much of its schema has been visited.
const MAX_WORK: usize = 100_000;

pub fn path(namespace: &str, tool: &str) -> String {
    let step =
        |name: &str| if is_identifier(name) { format!(".{name}") } else { format!("[\"{name}\"]") };
    format!("tools{}{}", step(namespace), step(tool))
}

pub fn of(path: &str, tool: &Value) -> String {
    let render = |root| Renderer { root, entered: Vec::new(), work: 0 }.render(root, 0);
    let (input, output) = (render(&tool["inputSchema"]), render(&tool["outputSchema"]));
    format!("{path}(input: {input}): Promise<{output}>")
}

struct Renderer<'v> {
    root: &'v Value,
    /// The references being followed.
    entered: Vec<&'v str>,
    work: usize,
}

impl<'v> Renderer<'v> {
    fn render(&mut self, schema: &'v Value, depth: usize) -> String {
        if depth > MAX_DEPTH || self.work > MAX_WORK {
            return UNKNOWN.into();
        }
        let text = self.render_any(schema, depth);
        self.work += text.len();
        text
    }

    fn render_any(&mut self, schema: &'v Value, depth: usize) -> String {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.follow(reference, depth);
        }
        if let Some(only) = schema.get("const") {
            return only.to_string();
        }
        if let Some(values) = schema["enum"].as_array() {
            return values.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ");
        }
        for (key, sign) in [("anyOf", " | "), ("oneOf", " | "), ("allOf", " & ")] {
            if let Some(parts) = schema[key].as_array() {
                let parts: Vec<_> = parts.iter().map(|part| self.render(part, depth + 1)).collect();
                let has_unknown = parts.iter().any(|part| part == UNKNOWN);
                return if has_unknown { UNKNOWN.into() } else { parts.join(sign) };
            }
        }
        let Some(kinds) = schema["type"].as_array() else {
            return self.render_kind(schema, &schema["type"], depth);
        };
        // JSON has seven types; a longer list only repeats them.
        let kinds = kinds.iter().take(7).map(|kind| self.render_kind(schema, kind, depth + 1));
        kinds.collect::<Vec<_>>().join(" | ")
    }

    fn follow(&mut self, reference: &'v str, depth: usize) -> String {
        let is_local = reference.starts_with("#/$defs/") || reference.starts_with("#/definitions/");
        let can_enter = is_local && self.entered.len() < 32 && !self.entered.contains(&reference);
        let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let Some(target) = target.filter(|_| can_enter) else { return UNKNOWN.into() };
        self.entered.push(reference);
        let text = self.render(target, depth);
        self.entered.pop();
        text
    }

    fn render_kind(&mut self, schema: &'v Value, kind: &Value, depth: usize) -> String {
        match kind.as_str() {
            Some("integer") => "number".into(),
            Some(plain @ ("string" | "number" | "boolean" | "null")) => plain.into(),
            Some("array") => format!("Array<{}>", self.render(&schema["items"], depth + 1)),
            _ if kind == "object" || schema["properties"].is_object() => self.object(schema, depth),
            _ => UNKNOWN.into(),
        }
    }

    fn object(&mut self, schema: &'v Value, depth: usize) -> String {
        let required: HashSet<&str> = json_schema::required(schema).collect();
        self.work += required.len();
        let (outer, indent) = ("  ".repeat(depth), "  ".repeat(depth + 1));
        let mut lines = String::new();
        for (name, property) in json_schema::properties(schema) {
            let key = property_key(name);
            let mark = if required.contains(name.as_str()) { "" } else { "?" };
            let (comment, kind) = (comment(property, &indent), self.render(property, depth + 1));
            lines += &format!("{comment}{indent}{key}{mark}: {kind},\n");
        }
        if let Some(rest) = schema.get("additionalProperties").filter(|rest| rest.is_object()) {
            lines += &format!("{indent}[key: string]: {},\n", self.render(rest, depth + 1));
        }
        if lines.is_empty() { "{}".into() } else { format!("{{\n{lines}{outer}}}") }
    }
}

fn comment(property: &Value, indent: &str) -> String {
    let description = property["description"].as_str().unwrap_or_default().trim();
    let mut lines: Vec<String> =
        description.lines().map(|line| line.trim_end().to_owned()).collect();
    lines.extend((property["deprecated"] == true).then(|| "@deprecated".to_owned()));
    lines.extend(property.get("default").map(|value| format!("@default {value}")));
    lines.extend(property["format"].as_str().map(|format| format!("@format {format}")));
    for bound in ["minItems", "maxItems"] {
        lines.extend(property[bound].as_number().map(|count| format!("@{bound} {count}")));
    }
    let body = lines.join(&format!("\n{indent} * "));
    match lines.len() {
        0 => String::new(),
        1 => format!("{indent}/** {body} */\n"),
        _ => format!("{indent}/**\n{indent} * {body}\n{indent} */\n"),
    }
}
