//! A tool as a TypeScript signature, in the layout of OpenCode 2's catalogue.

use std::collections::HashSet;

use serde_json::Value;

use super::comment;
use crate::model::offer::json_schema::{self, COMBINATORS, DEFINITIONS};
use crate::reading::javascript::property_key;

const UNKNOWN: &str = "unknown";
const ANY_OBJECT: &str = "{}";
const MAX_DEPTH: usize = 8;
const MAX_REFERENCES: usize = 32;
/// References can multiply, so a type is cut short once this much of its schema has been visited.
const MAX_WORK: usize = 1_000_000;

pub fn of(path: &str, tool: &Value) -> String {
    let render = |schema| Renderer::default().render(schema, 0);
    let (input, output) = (render(&tool["inputSchema"]), render(&tool["outputSchema"]));
    let parameter = if input == ANY_OBJECT { "" } else { &input };
    format!("{path}({parameter}): Promise<{output}>")
}

/// The keywords that make a type, in the order in which they are tried. Most are combined with the
/// type that the later ones make.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Reference,
    Union,
    Intersection,
    Type,
}

#[derive(Default)]
struct Renderer<'v> {
    /// The schemas around the current one, whose definitions it can refer to.
    scopes: Vec<&'v Value>,
    /// The names of the definitions being followed.
    entered: Vec<String>,
    work: usize,
}

impl<'v> Renderer<'v> {
    fn render(&mut self, schema: &'v Value, depth: usize) -> String {
        self.scopes.push(schema);
        let text = self.render_from(Stage::Reference, schema, depth);
        self.scopes.pop();
        self.work += text.len();
        text
    }

    fn render_from(&mut self, stage: Stage, schema: &'v Value, depth: usize) -> String {
        if depth > MAX_DEPTH || self.work > MAX_WORK {
            return UNKNOWN.into();
        }
        if let Some(reference) = schema["$ref"].as_str().filter(|_| stage <= Stage::Reference) {
            let Some(target) = self.follow(reference, |this, target| this.render(target, depth))
            else {
                return UNKNOWN.into();
            };
            return intersection(vec![target, self.render_from(Stage::Union, schema, depth + 1)]);
        }
        if let Some(only) = schema.get("const") {
            return comment::literal(only);
        }
        if let Some(values) = schema["enum"].as_array() {
            return values.iter().map(comment::literal).collect::<Vec<_>>().join(" | ");
        }
        let options = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
        if let Some(options) = options.filter(|_| stage <= Stage::Union) {
            return self.union(schema, options, depth);
        }
        if let Some(parts) = schema["allOf"].as_array().filter(|_| stage <= Stage::Intersection) {
            if parts.iter().any(|part| self.has_loose_reference(part, 0)) {
                return UNKNOWN.into();
            }
            let mut texts = vec![self.render_from(Stage::Type, schema, depth + 1)];
            texts.extend(parts.iter().map(|part| self.render(part, depth + 1)));
            return intersection(texts);
        }
        let Some(kinds) = schema["type"].as_array() else {
            return self.render_kind(schema, &schema["type"], depth);
        };
        // JSON has seven types; a longer list only repeats them.
        let kinds = kinds.iter().take(7).map(|kind| self.render_kind(schema, kind, depth + 1));
        kinds.collect::<Vec<_>>().join(" | ")
    }

    /// Visits the definition that a reference names, unless there is none or it is being visited.
    fn follow<T>(
        &mut self,
        reference: &str,
        visit: impl FnOnce(&mut Self, &'v Value) -> T,
    ) -> Option<T> {
        let (table, name) = reference.strip_prefix("#/")?.split_once('/')?;
        let is_plain = DEFINITIONS.contains(&table) && !name.contains('/');
        let name = name.replace("~1", "/").replace("~0", "~");
        if !is_plain || self.entered.len() >= MAX_REFERENCES || self.entered.contains(&name) {
            return None;
        }
        let defined_in =
            |scope: &&'v Value| DEFINITIONS.iter().find_map(|key| scope[key].get(&name));
        let target = self.scopes.iter().rev().find_map(defined_in)?;
        self.entered.push(name);
        let result = visit(self, target);
        self.entered.pop();
        Some(result)
    }

    /// Whether the schema holds a reference that leads nowhere or in a circle.
    fn has_loose_reference(&mut self, schema: &'v Value, depth: usize) -> bool {
        self.work += 1;
        if self.work > MAX_WORK || depth > MAX_DEPTH * MAX_DEPTH {
            return true;
        }
        let is_loose = |this: &mut Self, inner| this.has_loose_reference(inner, depth + 1);
        let reference = schema["$ref"].as_str();
        let parts = COMBINATORS.iter().filter_map(|key| schema[key].as_array()).flatten();
        let properties = json_schema::properties(schema).map(|(_, property)| property);
        let others =
            ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
        reference.is_some_and(|reference| self.follow(reference, is_loose).unwrap_or(true))
            || parts.chain(properties).chain(others).any(|inner| is_loose(self, inner))
    }

    fn union(&mut self, schema: &'v Value, options: &'v [Value], depth: usize) -> String {
        let is_number = |option: &Value| option["type"] == "number";
        let has_number = options.iter().any(is_number);
        let options: Vec<_> =
            options.iter().filter(|option| !(has_number && is_non_finite(option))).collect();
        let is_bare =
            |option: &Value, kind: &str, key| option["type"] == kind && option.get(key).is_none();
        match options[..] {
            _ if has_number && options.iter().copied().all(is_number) => "number".into(),
            [one, other]
                if is_bare(one, "object", "properties") && is_bare(other, "array", "items") =>
            {
                ANY_OBJECT.into()
            }
            _ => {
                let texts: Vec<_> =
                    options.iter().map(|option| self.render(option, depth + 1)).collect();
                if texts.iter().any(|text| text == UNKNOWN) {
                    return UNKNOWN.into();
                }
                intersection(vec![
                    texts.join(" | "),
                    self.render_from(Stage::Intersection, schema, depth + 1),
                ])
            }
        }
    }

    fn render_kind(&mut self, schema: &'v Value, kind: &Value, depth: usize) -> String {
        match kind.as_str() {
            _ if depth > MAX_DEPTH => UNKNOWN.into(),
            Some("integer") => "number".into(),
            Some(plain @ ("string" | "number" | "boolean" | "null")) => plain.into(),
            Some("array") => format!("Array<{}>", self.render(&schema["items"], depth + 1)),
            _ if kind == "object" || schema["properties"].is_object() => self.object(schema, depth),
            _ if schema["not"]["type"] == "null" => ANY_OBJECT.into(),
            _ => UNKNOWN.into(),
        }
    }

    fn object(&mut self, schema: &'v Value, depth: usize) -> String {
        let required: HashSet<&str> = json_schema::required(schema).collect();
        self.work += required.len();
        let (outer, indent) = ("  ".repeat(depth), "  ".repeat(depth + 1));
        let mut lines = String::new();
        for (name, property) in json_schema::properties(schema) {
            let (comment, key) = (comment::of(property, &indent), property_key(name));
            let mark = if required.contains(name.as_str()) { "" } else { "?" };
            lines +=
                &format!("{comment}{indent}{key}{mark}: {},\n", self.render(property, depth + 1));
        }
        if let Some(rest) = schema.get("additionalProperties").filter(|rest| rest.is_object()) {
            lines += &format!("{indent}[key: string]: {},\n", self.render(rest, depth + 1));
        }
        if lines.is_empty() { ANY_OBJECT.into() } else { format!("{{\n{lines}{outer}}}") }
    }
}

/// Whether the schema is that of the numbers which JSON can only hold as words.
fn is_non_finite(schema: &Value) -> bool {
    let is_word = |value: &Value| matches!(value.as_str(), Some("NaN" | "Infinity" | "-Infinity"));
    let words = schema["enum"].as_array().filter(|_| schema["type"] == "string");
    words.is_some_and(|words| !words.is_empty() && words.iter().all(is_word))
}

fn intersection(mut parts: Vec<String>) -> String {
    parts.retain(|part| part != UNKNOWN);
    if parts.len() < 2 {
        return parts.pop().unwrap_or_else(|| UNKNOWN.into());
    }
    let enclosed = |part: String| if part.contains(" | ") { format!("({part})") } else { part };
    parts.into_iter().map(enclosed).collect::<Vec<_>>().join(" & ")
}
