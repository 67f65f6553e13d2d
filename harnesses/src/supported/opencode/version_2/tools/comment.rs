//! The comment above a property in a signature: its description, and its constraints as tags.

use serde_json::Value;

use crate::model::offer::json_schema::declared_types;
use crate::reading::javascript;

/// The columns of a line, less those that the marks of a comment take.
const WIDTH: usize = 113;
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Empty if there is nothing to say.
pub fn of(property: &Value, indent: &str) -> String {
    let mut lines = lines_of(property, indent.len());
    for (label, inner) in described_parts(property) {
        let inner_lines = lines_of(inner, indent.len() + label.len() + 2).into_iter();
        lines.extend(inner_lines.enumerate().map(|(number, line)| match number {
            0 => format!("{label}: {line}"),
            _ if line.is_empty() => line,
            _ => format!("  {line}"),
        }));
    }
    let lines: Vec<String> = lines.iter().map(|line| line.replace("*/", "* /")).collect();
    match &lines[..] {
        [] => String::new(),
        [line] if indent.len() + javascript::length(line) <= WIDTH => {
            format!("{indent}/** {line} */\n")
        }
        _ => {
            let row = |line: &String| format!("{indent} * {line}").trim_end().to_owned() + "\n";
            format!("{indent}/**\n{}{indent} */\n", lines.iter().map(row).collect::<String>())
        }
    }
}

/// The schemas inside a property that have no line of their own to carry a comment.
fn described_parts(property: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    let types = declared_types(property);
    let items = property.get("items").filter(|_| types.contains(&"array"));
    let properties = property["properties"].as_object();
    let values = property
        .get("additionalProperties")
        .filter(|_| types.contains(&"object") || properties.is_some());
    let has_named = properties.is_some_and(|named| !named.is_empty());
    let label = if has_named { "Each additional value" } else { "Each value" };
    items.map(|items| ("Each item", items)).into_iter().chain(values.map(|values| (label, values)))
}

/// The tags join a description of one line if both fit beside the `taken` columns.
fn lines_of(schema: &Value, taken: usize) -> Vec<String> {
    let description = schema["description"].as_str().unwrap_or_default().trim_end();
    let lines = description.lines().map(str::trim_end).skip_while(|line| line.is_empty());
    let (lines, tags) = (Vec::from_iter(lines), tags(schema).join(" "));
    if let [line] = lines[..] {
        let stop = if line.ends_with('.') { "" } else { "." };
        let joined = format!("{line}{stop} {tags}");
        if tags.lines().count() == 1 && taken + javascript::length(&joined) <= WIDTH {
            return vec![joined];
        }
    }
    lines.into_iter().chain(tags.lines()).map(str::to_owned).collect()
}

fn tags(schema: &Value) -> Vec<String> {
    let is_integer = schema["type"] == "integer";
    let text = |key: &str| Some(format!("@{key} {}", schema[key].as_str()?));
    let number = |key: &str| {
        let number = schema[key].as_f64()?;
        // Schema generators give every integer these bounds, so OpenCode leaves them out.
        let is_implied = [("minimum", -MAX_SAFE_INTEGER), ("maximum", MAX_SAFE_INTEGER)]
            .contains(&(key, number));
        (!(is_integer && is_implied)).then(|| format!("@{key} {}", number_text(number)))
    };
    let tags = [
        (schema["deprecated"] == true).then(|| "@deprecated".to_owned()),
        schema.get("default").map(|value| format!("@default {}", literal(value))),
        text("format"),
        is_integer.then(|| "@integer".to_owned()),
        number("minimum"),
        number("maximum"),
        number("exclusiveMinimum"),
        number("exclusiveMaximum"),
        number("multipleOf"),
        number("minLength"),
        number("maxLength"),
        text("pattern"),
        number("minItems"),
        number("maxItems"),
        (schema["uniqueItems"] == true).then(|| "@uniqueItems true".to_owned()),
    ];
    tags.into_iter().flatten().collect()
}

/// A value as JSON, in which a whole number has no fraction.
pub fn literal(value: &Value) -> String {
    value.as_f64().map_or_else(|| value.to_string(), number_text)
}

/// JavaScript writes only very large and very small numbers with an exponent.
fn number_text(number: f64) -> String {
    if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}
