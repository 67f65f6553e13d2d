//! Which tools Claude Code accepts, and the definition that it sends for each.

use serde_json::{Value, json};

use super::{flatten, text};
use crate::document::{Code, Diagnostic};
use crate::model::offer::listing::{Demands, OBJECT, OBJECT_SCHEMA, TEXTS};
use crate::model::offer::{
    Catalogue, Wire, json_schema, mangle, metaschema, parameter_headers, pointer, tool_description,
    tool_name,
};
use crate::supported::claude_code::profile::NAME;
use crate::supported::claude_code::state::StateFile;

/// Feature flags, which Anthropic serves and the state file caches.
#[derive(Clone, Copy, Default)]
pub struct FeatureFlags {
    flatten_combinators: bool,
    drop_invalid_schemas: bool,
}

impl FeatureFlags {
    pub fn cached_in(state: &StateFile) -> Self {
        Self {
            flatten_combinators: state.has_flag("tengu_mcp_normalize_root_combinators"),
            drop_invalid_schemas: state.has_flag("tengu_mcp_drop_invalid_tool_schemas"),
        }
    }
}

const DEMANDS: Demands = Demands {
    input_schema: OBJECT_SCHEMA,
    optional: &[("/inputSchema/properties", OBJECT), ("/inputSchema/required", TEXTS)],
    null_is_absent: true,
};

const MAX_NAME_LENGTH: usize = 128;
const MAX_KEY_LENGTH: usize = 64;

/// `Err` if an invalid `x-mcp-header` drops the tool.
pub fn check_headers(catalogue: &Catalogue, tool: &Value) -> Result<(), Diagnostic> {
    let schema = Some(&tool["inputSchema"]).filter(|_| catalogue.has_parameter_headers);
    let Some(invalid) = schema.and_then(parameter_headers::first_invalid) else { return Ok(()) };
    let cause = format!("an `x-mcp-header` {}", invalid.cause);
    Err(Diagnostic::dropped(NAME, &invalid.pointer, &cause, "Correct or remove that annotation"))
}

/// `Err` says why the tool is dropped. Lesser changes to it are added to `diagnostics`.
pub fn definition(
    exposed_as: &str,
    tool: &Value,
    flags: FeatureFlags,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Wire, Diagnostic> {
    if let Some(mismatch) = DEMANDS.first_mismatch(tool) {
        return Err(mismatch.drops_tool(NAME));
    }
    let (mut schema, mut preface) = (in_sent_order(&tool["inputSchema"]), Wire::default());
    if let Some(combinator) = flatten::root_combinator(&schema) {
        let at = pointer("/inputSchema", combinator);
        let fix = "List every parameter in `properties`, and explain the choice in the description";
        if !flags.flatten_combinators {
            let cause = format!("its schema has `{combinator}` at the root");
            return Err(Diagnostic::dropped(NAME, &at, &cause, fix));
        }
        let message = format!("{NAME} merges the branches of `{combinator}` into one schema");
        diagnostics.push(Diagnostic::on_tool(Code::SchemaCut, at, message, fix));
        preface = flatten::preface(&schema, combinator);
        schema = flatten::flatten(&schema);
    }
    if flags.drop_invalid_schemas {
        check_for_api(&schema)?;
    }
    Diagnostic::name_too_long(NAME, exposed_as.len(), MAX_NAME_LENGTH, "drops the tool")
        .map_or(Ok(()), Err)?;
    if mangle(tool_name(tool), "_-") != tool_name(tool) {
        diagnostics.push(Diagnostic::renamed(NAME, exposed_as));
    }
    let description = preface.text + &text::clean(tool_description(tool));
    let shortened = text::cut(&description);
    if shortened.is_some() {
        let message = format!("{NAME} cuts the description at {} characters", text::LIMIT);
        let fix = "Shorten it, and put what matters most first";
        diagnostics.push(Diagnostic::on_tool(Code::TextCut, "/description", message, fix));
    }
    let description = shortened.unwrap_or(Wire::text(description));
    let mut sent = json!({"name": exposed_as, "description": description.text});
    sent["input_schema"] = schema;
    Ok(Wire::json(&sent).plus(description.fixed_tokens + preface.fixed_tokens))
}

fn in_sent_order(schema: &Value) -> Value {
    let mut sent = json_schema::in_parsed_order(&text::clean_json(schema));
    sent.retain(|key, value| !value.is_null() || !json_schema::KNOWN_KEYS.contains(&key.as_str()));
    sent.into()
}

fn check_for_api(schema: &Value) -> Result<(), Diagnostic> {
    let mut keys = json_schema::properties(schema).map(|(key, _)| key);
    let is_odd =
        |key: &&String| !(1..=MAX_KEY_LENGTH).contains(&key.len()) || mangle(key, "_.-") != **key;
    if let Some(key) = keys.find(is_odd) {
        let at = pointer("/inputSchema/properties", key);
        let fix = "Name the parameter with at most 64 letters, digits, `_`, `.` and `-`";
        return Err(Diagnostic::dropped(NAME, &at, "the API would refuse a parameter's name", fix));
    }
    // A schema that declares another dialect is not checked.
    if schema["$schema"].as_str().is_some_and(|dialect| !dialect.contains("/2020-12/")) {
        return Ok(());
    }
    let Some(below) = metaschema::first_fault(schema) else { return Ok(()) };
    let (at, fix) = (format!("/inputSchema{below}"), "Follow JSON Schema 2020-12");
    Err(Diagnostic::dropped(NAME, &at, "its schema is not valid JSON Schema", fix))
}
