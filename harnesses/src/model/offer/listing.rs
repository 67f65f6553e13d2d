//! What a harness's MCP client demands of each tool in a list.

use serde_json::Value;

use super::{json_schema, pointer};
use crate::document::{Code, Diagnostic};

/// A test of a value, and a noun phrase for the values that pass it.
#[derive(Clone, Copy)]
pub struct Wanted(pub fn(&Value) -> bool, pub &'static str);

/// By JSON pointer. A last key of `*` stands for every member.
pub type ToolFields = &'static [(&'static str, Wanted)];

const TEXT: Wanted = Wanted(Value::is_string, "a string");
const FLAG: Wanted = Wanted(Value::is_boolean, "a boolean");
pub const OBJECT: Wanted = Wanted(Value::is_object, "an object");
pub const LIST: Wanted = Wanted(Value::is_array, "a list");
pub const TEXTS: Wanted = Wanted(json_schema::is_string_list, "a list of strings");
pub const OBJECT_SCHEMA: Wanted =
    Wanted(|schema| schema["type"] == "object", r#"a schema with `"type": "object"`"#);
/// The MCP library for JavaScript takes a list for an object, but not `true` for a schema.
pub const PROPERTY: Wanted = Wanted(|schema| schema.is_object() || schema.is_array(), "an object");

/// The optional fields on whose types all clients agree.
const COMMON: ToolFields = &[
    ("/title", TEXT),
    ("/description", TEXT),
    ("/_meta", OBJECT),
    ("/annotations", OBJECT),
    ("/annotations/title", TEXT),
    ("/annotations/readOnlyHint", FLAG),
    ("/annotations/destructiveHint", FLAG),
    ("/annotations/idempotentHint", FLAG),
    ("/annotations/openWorldHint", FLAG),
];

pub struct Demands {
    pub input_schema: Wanted,
    /// The optional fields that it checks beyond the common ones.
    pub optional: ToolFields,
    pub null_is_absent: bool,
}

/// A place in a tool's definition that a harness cannot parse.
pub struct TypeMismatch {
    pointer: String,
    wanted: &'static str,
}

impl Demands {
    pub fn first_mismatch(&self, tool: &Value) -> Option<TypeMismatch> {
        let check = |Wanted(fits, wanted), value| (!fits(value)).then(|| TypeMismatch::new(wanted));
        let required = |(key, wanted)| Some(check(wanted, &tool[key])?.under(key));
        let optional = |&(at, wanted): &(&str, Wanted)| {
            let (at, each) = at.strip_suffix("/*").map_or((at, false), |parent| (parent, true));
            // `Value::pointer` would copy each key to unescape it.
            let value = at.split('/').skip(1).try_fold(tool, |parent, key| parent.get(key));
            let value = value.filter(|value| !(self.null_is_absent && value.is_null()))?;
            let check_member =
                |(key, member): (&String, _)| Some(check(wanted, member)?.under(key));
            let mismatch = if each {
                value.as_object()?.iter().find_map(check_member)
            } else {
                check(wanted, value)
            };
            mismatch.map(|mismatch| TypeMismatch {
                pointer: format!("{at}{}", mismatch.pointer),
                ..mismatch
            })
        };
        let missing =
            [("name", TEXT), ("inputSchema", self.input_schema)].into_iter().find_map(required);
        missing.or_else(|| self.optional.iter().chain(COMMON).find_map(optional))
    }
}

impl TypeMismatch {
    pub fn new(wanted: &'static str) -> Self {
        Self { pointer: String::new(), wanted }
    }

    pub fn under(self, key: &str) -> Self {
        Self { pointer: pointer("", key) + &self.pointer, ..self }
    }

    pub fn drops_tool(self, harness: &str) -> Diagnostic {
        let Self { pointer, wanted } = self;
        let cause = format!("`{pointer}` is not {wanted}");
        Diagnostic::dropped(harness, &pointer, &cause, &format!("Make it {wanted}"))
    }

    pub fn loses_list(self, harness: &str) -> Diagnostic {
        let Self { pointer, wanted } = self;
        let message = format!(
            "{harness} loses the server's whole list because a tool's `{pointer}` is not {wanted}"
        );
        Diagnostic::on_tool(Code::ListLost, pointer, message, format!("Make it {wanted}"))
    }
}

/// Why a tool is for a server's user interface alone, if it is.
pub fn kept_from_model(tool: &Value) -> Option<Diagnostic> {
    let audiences = tool["_meta"]["ui"]["visibility"].as_array()?;
    let text = "its server leaves `model` out of `_meta.ui.visibility`";
    audiences
        .iter()
        .all(|audience| audience != "model")
        .then(|| Diagnostic::explanation(text).fix("Have the server list `model` there"))
}
