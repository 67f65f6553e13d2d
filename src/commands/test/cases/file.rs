//! The author's own cases, from `--cases FILE`.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Case, CaseKind};
use crate::base::error::Result;
use crate::base::redact::{Mask, looks};
use crate::commands::test::json_file::JsonFile;

const SHAPE: &str = r#"Give --cases a JSON file such as {"TOOL": [{"arguments": {"id": 7}}]}"#;
const KEYS: [&str; 3] = ["arguments", "name", "kind"];

/// The author's cases, by tool name.
pub type Authored = IndexMap<String, Vec<Case>>;

/// Teaches `mask` the arguments whose names look secret. No error quotes a value.
pub fn read(path: &Path, mask: &mut Mask) -> Result<Authored> {
    let file = JsonFile { path, advice: SHAPE };
    let tools = file.read()?;
    tools.values().for_each(|cases| learn_secrets("", cases, mask));
    let read_tool = |(tool, cases): (&String, &Value)| {
        let cases =
            cases.as_array().ok_or_else(|| file.refusal(format!("`{tool}` is not a list")))?;
        let cases = cases.iter().zip(1..).map(|(written, number)| {
            case(written, number)
                .map_err(|why| file.refusal(format!("case {number} of `{tool}` {why}")))
        });
        Ok((tool.clone(), cases.collect::<Result<_>>()?))
    };
    tools.iter().map(read_tool).collect()
}

fn case(written: &Value, number: usize) -> std::result::Result<Case, &'static str> {
    let members = written.as_object().ok_or("is not an object")?;
    if members.keys().any(|key| !KEYS.contains(&key.as_str())) {
        return Err("has a key other than `arguments`, `name` and `kind`");
    }
    let arguments = members.get("arguments").filter(|it| it.is_object());
    let kind = match members.get("kind").map(Value::as_str) {
        None | Some(Some("valid")) => CaseKind::Valid,
        Some(Some("edge")) => CaseKind::Edge,
        Some(_) => return Err("has a `kind` other than `valid` and `edge`"),
    };
    let name = match members.get("name") {
        None => format!("case {number}"),
        Some(name) => name.as_str().ok_or("has a `name` that is not a string")?.to_owned(),
    };
    let arguments = arguments.ok_or("has no `arguments` object")?.clone();
    Ok(Case { kind, name, arguments, guessed: Vec::new() })
}

fn learn_secrets(name: &str, value: &Value, mask: &mut Mask) {
    match value {
        Value::String(text) if looks::secret_name(name) => mask.learn_named(name, text),
        Value::Array(items) => items.iter().for_each(|item| learn_secrets(name, item, mask)),
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| learn_secrets(key, value, mask))
        }
        _ => {}
    }
}
