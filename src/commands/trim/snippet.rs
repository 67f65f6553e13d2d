//! Writes a patch as text to copy. Lists are packed, since one may name a hundred tools.

use harnesses::document::FileFormat;
use serde_json::{Map, Value};

/// What is left of 80 columns once a report has indented the snippet.
const WIDTH: usize = 76;
const INDENT: &str = "  ";

pub fn write(format: FileFormat, patch: &Value) -> String {
    match (format, patch) {
        (FileFormat::Toml, Value::Object(root)) => toml_tables(&[], root).join("\n"),
        _ => json(patch, "", "") + "\n",
    }
}

/// `value` after `lead`, which is its key.
fn json(value: &Value, indent: &str, lead: &str) -> String {
    let Some(members) = value.as_object().filter(|members| !members.is_empty()) else {
        return leaf(value, indent, lead);
    };
    let inner = format!("{indent}{INDENT}");
    let member = |(key, value): (&String, _)| json(value, &inner, &format!("{}: ", quoted(key)));
    let members: Vec<String> = members.iter().map(member).collect();
    format!("{indent}{lead}{{\n{}\n{indent}}}", members.join(",\n"))
}

/// One section for each table that holds more than tables.
fn toml_tables(path: &[String], table: &Map<String, Value>) -> Vec<String> {
    let (mut lines, mut below) = (String::new(), Vec::new());
    for (key, value) in table {
        match value.as_object() {
            Some(inner) => below.extend(toml_tables(&[path, &[toml_key(key)]].concat(), inner)),
            None => lines += &(leaf(value, "", &format!("{} = ", toml_key(key))) + "\n"),
        }
    }
    let header = if path.is_empty() { String::new() } else { format!("[{}]\n", path.join(".")) };
    (!lines.is_empty()).then(|| header + &lines).into_iter().chain(below).collect()
}

/// JSON and TOML spell strings, booleans and lists of them alike.
fn leaf(value: &Value, indent: &str, lead: &str) -> String {
    let Some(items) = value.as_array() else { return format!("{indent}{lead}{value}") };
    let items: Vec<String> = items.iter().map(Value::to_string).collect();
    let one_line = format!("{indent}{lead}[{}]", items.join(", "));
    if one_line.len() < WIDTH {
        return one_line;
    }
    let mut rows: Vec<String> = Vec::new();
    for item in items {
        match rows.last_mut().filter(|row| row.len() + ", ".len() + item.len() < WIDTH) {
            Some(row) => *row += &format!(", {item}"),
            None => rows.push(format!("{indent}{INDENT}{item}")),
        }
    }
    format!("{indent}{lead}[\n{}\n{indent}]", rows.join(",\n"))
}

fn toml_key(key: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !key.is_empty() && key.chars().all(is_bare) { key.to_owned() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    const TEXT: &str = r#"[a-z .@"'\\\n\té語\[\]=#]{0,30}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_snippet_reads_back_as_its_patch(key in TEXT, items in prop::collection::vec(TEXT, 0..20)) {
            let patch = json!({"A": {&key: {"B": {&key: false}, "C": items}}, "D": key});
            let json: Value = serde_json::from_str(&write(FileFormat::Json, &patch)).unwrap();
            let toml: Value = toml::from_str(&write(FileFormat::Toml, &patch)).unwrap();
            prop_assert_eq!((&json, &toml), (&patch, &patch));
        }
    }
}
