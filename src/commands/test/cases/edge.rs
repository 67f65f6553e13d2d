//! Edge cases: valid arguments with one thing wrong.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Case, CaseKind};
use crate::judge::definition::schema::Parameter;
use crate::judge::definition::tool::Tool;

const MAX_PARAMETERS: usize = 4;
const LONG_CHARACTERS: usize = 100_000;
const LONG_ITEMS: usize = 1_000;
const UNKNOWN_PARAMETER: &str = "toolscore_unknown";

/// Gives at least one case, even for a tool without parameters.
pub fn cases(tool: &Tool, valid: &Value) -> Vec<Case> {
    let mut seen = HashSet::new();
    let own = tool
        .parameters
        .iter()
        .filter(|parameter| parameter.depth == 1 && seen.insert(parameter.name));
    let mut parameters: Vec<&Parameter> = own.collect();
    parameters.sort_by_key(|parameter| valid.get(parameter.name).is_none());
    let mut cases = Vec::new();
    for parameter in parameters.into_iter().take(MAX_PARAMETERS) {
        for (what, value) in faults(parameter, valid.get(parameter.name)) {
            let name = format!("`{}` {what}", parameter.name);
            cases.push(changed(valid, name, parameter.name, value));
        }
    }
    cases.push(changed(valid, "an unknown parameter".into(), UNKNOWN_PARAMETER, Some(true.into())));
    cases.retain(|case| case.arguments != *valid);
    cases
}

/// What is wrong, and the value that makes it so: `None` leaves the parameter out.
fn faults(parameter: &Parameter, valid: Option<&Value>) -> Vec<(&'static str, Option<Value>)> {
    let is = |wanted| parameter.has_type(wanted);
    let wrong = match (is("string"), is("number") || is("integer")) {
        (false, _) if is("object") && is("array") => json!(true),
        (false, _) => json!("wrong type"),
        (true, false) => json!(12345),
        (true, true) => json!([true]),
    };
    let mut faults = vec![("missing", None), ("of the wrong type", Some(wrong))];
    if is("string") {
        faults.push(("empty", Some(json!(""))));
        faults.push(("very long", Some("x".repeat(LONG_CHARACTERS).into())));
    } else if is("array") {
        faults.push(("empty", Some(json!([]))));
        let item =
            valid.and_then(|items| items.get(0)).filter(|item| item.to_string().len() <= 100);
        faults.extend(item.map(|item| ("very long", Some(vec![item.clone(); LONG_ITEMS].into()))));
    } else if is("object") {
        faults.push(("empty", Some(json!({}))));
    }
    faults
}

fn changed(valid: &Value, name: String, parameter: &str, value: Option<Value>) -> Case {
    let mut arguments = valid.as_object().cloned().unwrap_or_default();
    match value {
        Some(value) => arguments.insert(parameter.to_owned(), value),
        None => arguments.shift_remove(parameter),
    };
    Case { kind: CaseKind::Edge, name, arguments: arguments.into(), guessed: Vec::new() }
}
