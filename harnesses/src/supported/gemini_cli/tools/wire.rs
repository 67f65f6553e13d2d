//! One tool's definition: whether Gemini CLI accepts it, its name, and its form on the wire.

use serde_json::{Map, Value, json};

use crate::document::{Code, Diagnostic};
use crate::model::offer::listing::{Demands, OBJECT, OBJECT_SCHEMA, PROPERTY, TEXTS, Wanted};
use crate::model::offer::{Wire, json_schema, mangle, pointer, tool_description, tool_name};
use crate::supported::gemini_cli::profile::NAME;

pub const NAME_PUNCTUATION: &str = "_.:-";
const MAX_NAME_LENGTH: usize = 63;
/// How many characters a longer name keeps at each end.
const KEPT_LENGTH: usize = 30;

/// A parameter that every tool gains, and the tokens of its description.
const ADDED_PARAMETER: &str = "wait_for_previous";
const ADDED_PARAMETER_TOKENS: usize = 42;

/// What Gemini CLI demands of each tool. One that fails costs its server the whole list.
pub const DEMANDS: Demands = Demands {
    input_schema: OBJECT_SCHEMA,
    optional: &[
        ("/inputSchema/required", TEXTS),
        ("/inputSchema/properties", OBJECT),
        ("/inputSchema/properties/*", PROPERTY),
        ("/outputSchema", OBJECT_SCHEMA),
        ("/outputSchema/required", TEXTS),
        ("/outputSchema/properties", OBJECT),
        ("/outputSchema/properties/*", PROPERTY),
        ("/icons", Wanted(are_icons, "a list of objects with `src`")),
        ("/execution", OBJECT),
        ("/execution/taskSupport", Wanted(is_task_support, "one of the protocol's values")),
    ],
    null_is_absent: false,
};

fn are_icons(value: &Value) -> bool {
    value.as_array().is_some_and(|icons| icons.iter().all(|icon| icon["src"].is_string()))
}

fn is_task_support(value: &Value) -> bool {
    matches!(value.as_str(), Some("required" | "optional" | "forbidden"))
}

fn uncut_name(server: &str, tool: &str) -> String {
    let joined = format!("{server}_{tool}");
    let prefix = if joined.starts_with("mcp_") { "" } else { "mcp_" };
    mangle(&format!("{prefix}{joined}"), NAME_PUNCTUATION)
}

pub fn exposed_name(server: &str, tool: &str) -> String {
    let name = uncut_name(server, tool);
    if name.len() <= MAX_NAME_LENGTH {
        return name;
    }
    format!("{}...{}", &name[..KEPT_LENGTH], &name[name.len() - KEPT_LENGTH..])
}

/// What happens to a valid tool against its author's intent.
pub fn alterations(server: &str, tool: &Value) -> Vec<Diagnostic> {
    let name = tool_name(tool);
    let mut diagnostics = Vec::new();
    if mangle(name, NAME_PUNCTUATION) != name {
        diagnostics.push(Diagnostic::renamed(NAME, &exposed_name(server, name)));
    }
    let length = uncut_name(server, name).len();
    let outcome = "cuts out its middle";
    diagnostics.extend(Diagnostic::name_too_long(NAME, length, MAX_NAME_LENGTH, outcome));
    if tool["inputSchema"]["properties"].get(ADDED_PARAMETER).is_some() {
        let at = pointer("/inputSchema/properties", ADDED_PARAMETER);
        let message = format!("{NAME} replaces `{ADDED_PARAMETER}` by a parameter of its own");
        diagnostics.push(Diagnostic::on_tool(Code::SchemaCut, at, message, "Rename the parameter"));
    }
    diagnostics
}

pub fn definition(exposed_as: &str, tool: &Value) -> Wire {
    let mut schema = json_schema::in_parsed_order(&tool["inputSchema"]);
    schema.values_mut().for_each(|value| *value = with_nullable(value));
    if let Value::Object(properties) = schema.entry("properties").or_insert_with(|| json!({})) {
        properties
            .insert(ADDED_PARAMETER.to_owned(), json!({"type": "boolean", "description": ""}));
    }
    let mut declaration = json!({"name": exposed_as, "description": tool_description(tool)});
    declaration["parametersJsonSchema"] = Value::Object(schema);
    Wire::json(&declaration).plus(ADDED_PARAMETER_TOKENS)
}

/// A copy in which each `"type": [T, "null"]` is `"type": T, "nullable": true`.
fn with_nullable(value: &Value) -> Value {
    let members = match value {
        Value::Array(items) => return items.iter().map(with_nullable).collect(),
        Value::Object(members) => members,
        _ => return value.clone(),
    };
    let mut copy: Map<_, _> =
        members.iter().map(|(key, member)| (key.clone(), with_nullable(member))).collect();
    if let Some([Value::String(first), Value::String(second)]) =
        value["type"].as_array().map(Vec::as_slice)
        && (first == "null" || second == "null")
    {
        copy.insert("type".to_owned(), json!(if first == "null" { second } else { first }));
        copy.insert("nullable".to_owned(), true.into());
    }
    Value::Object(copy)
}
