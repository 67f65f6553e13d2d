//! Which tools Claude Code accepts, and the input schema that it sends.

use serde_json::Value;

use super::{flatten, metaschema, text};
use crate::document::{Code, Diagnostic};
use crate::model::offer::listing::{Demands, OBJECT, OBJECT_SCHEMA, TEXTS};
use crate::model::offer::{Wire, json_schema, mangle, pointer};
use crate::supported::claude_code::NAME;
use crate::supported::claude_code::state::StateFile;

/// Feature flags, which Anthropic serves and the state file caches.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    flatten_combinators: bool,
    drop_invalid_schemas: bool,
}

impl Flags {
    pub fn cached_in(state: &StateFile) -> Self {
        Self {
            flatten_combinators: state.has_flag("tengu_mcp_normalize_root_combinators"),
            drop_invalid_schemas: state.has_flag("tengu_mcp_drop_invalid_tool_schemas"),
        }
    }
}

pub struct Input {
    pub schema: Value,
    /// What goes before the tool's description.
    pub preface: Wire,
}

const DEMANDS: Demands = Demands {
    input_schema: OBJECT_SCHEMA,
    optional: &[("/inputSchema/properties", OBJECT), ("/inputSchema/required", TEXTS)],
    null_is_absent: true,
};

const MAX_KEY_LENGTH: usize = 64;

/// `Err` for a tool that is dropped.
pub fn prepare(
    tool: &Value,
    flags: Flags,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Input, Diagnostic> {
    if let Some(misfit) = DEMANDS.first_misfit(tool) {
        return Err(misfit.drops_tool(NAME));
    }
    let mut input = Input { schema: in_sent_order(&tool["inputSchema"]), preface: Wire::default() };
    if let Some(combinator) = flatten::root_combinator(&input.schema) {
        let at = pointer("/inputSchema", combinator);
        let fix = "List every parameter in `properties`, and explain the choice in the description";
        if !flags.flatten_combinators {
            return Err(Diagnostic::dropped(
                NAME,
                &at,
                &format!("its schema has `{combinator}` at the root"),
                fix,
            ));
        }
        let message = format!("{NAME} merges the branches of `{combinator}` into one schema");
        diagnostics.push(Diagnostic::on_tool(Code::SchemaCut, at, message, fix));
        input = flatten::flatten(&input.schema, combinator);
    }
    if flags.drop_invalid_schemas {
        check_for_api(&input.schema)?;
    }
    Ok(input)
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
    // A schema that declares another dialect is taken on trust.
    if schema["$schema"].as_str().is_some_and(|dialect| !dialect.contains("/2020-12/")) {
        return Ok(());
    }
    metaschema::first_fault(schema, "/inputSchema").map_or(Ok(()), |at| {
        Err(Diagnostic::dropped(
            NAME,
            &at,
            "its schema is not valid JSON Schema",
            "Follow JSON Schema 2020-12",
        ))
    })
}
