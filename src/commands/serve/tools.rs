//! The tools that `serve` offers. The doc comments on the argument types are what a model reads:
//! they become the titles and descriptions in the tool list.

use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::base::error::{Error, Result};

#[derive(PartialEq)]
pub enum ToolCall {
    Installed(InstalledArguments),
    Why(WhyArguments),
    Check(CheckArguments),
    Lint(LintArguments),
    Name(NameArguments),
}

/// # Audit the installed MCP servers
/// Lists the MCP servers that each coding agent loads in this project. Returns their tools, token
/// cost, grades and what to fix first, with secrets masked. Use it when the user asks what is
/// configured, broken or filling the context.
#[derive(PartialEq, JsonSchema)]
pub struct InstalledArguments {
    /// Also list each configured server's tools, for counts and costs. Refused unless the user
    /// started toolscore with --launch.
    #[schemars(default)]
    pub launch: bool,
}

/// # Explain one server or tool
/// Explains why one MCP server or tool does or does not load in each coding agent. Returns every
/// definition with its file and line, the gate that stops it, and the step that would change that.
/// Use it when something is missing or shows up unexpectedly.
#[derive(PartialEq, JsonSchema)]
pub struct WhyArguments {
    /// A server's name or package, or a tool's name, such as github.
    pub name: String,
    /// Needed to look for a tool. Refused unless the user started toolscore with --launch.
    #[schemars(default)]
    pub launch: bool,
}

/// # Check config files
/// Finds faults and literal secrets in this project's MCP config files, such as .mcp.json. Returns
/// each finding with its line, consequence and fix. Use it after editing such a file and before a
/// commit.
#[derive(PartialEq, JsonSchema)]
pub struct CheckArguments {
    /// Paths inside the project. Leave out for all of its config files.
    #[schemars(default)]
    pub files: Vec<String>,
}

/// # Grade a tool list
/// Reviews tool definitions for clarity, safety and compatibility with coding agents. Returns a
/// grade from A to F, the token footprint and ranked fixes. Use it while writing or judging an MCP
/// server.
#[derive(PartialEq, JsonSchema)]
pub struct LintArguments {
    /// The definitions, as in a tools/list result or an OpenAI, Anthropic or Gemini request.
    #[schemars(extend("type" = "array", "items" = {"type": "object"}))]
    pub tools: Value,
}

/// # Check a server's name
/// Compares a proposed package name with well-known brands and MCP servers. Returns collisions,
/// near misses and whether its form is sound. Use it before publishing under a new name.
#[derive(PartialEq, JsonSchema)]
pub struct NameArguments {
    /// The proposed name, such as @acme/notes.
    pub name: String,
}

/// The arguments that every tool accepts. A tool lists only those that matter to its answer.
#[derive(JsonSchema)]
pub struct ViewArguments {
    /// Everything instead of a summary.
    pub verbose: bool,
    /// The page of a long answer, from 1.
    #[schemars(range(min = 1))]
    pub page: usize,
}

/// The tools, as `tools/list` gives them.
pub fn list() -> Value {
    json!([
        definition::<InstalledArguments>("installed", &["verbose", "page"]),
        definition::<WhyArguments>("why", &["verbose", "page"]),
        definition::<CheckArguments>("check", &["page"]),
        definition::<LintArguments>("lint", &["verbose", "page"]),
        definition::<NameArguments>("name", &[]),
    ])
}

fn definition<T: JsonSchema>(name: &str, view_arguments: &[&str]) -> Value {
    let (own, view) = (schema_for!(T).to_value(), schema_for!(ViewArguments).to_value());
    let mut schema = json!({"type": "object", "properties": {}});
    for (name, property) in own["properties"].as_object().into_iter().flatten() {
        schema["properties"][name] = for_a_model(property);
    }
    for name in view_arguments {
        schema["properties"][name] = for_a_model(&view["properties"][name]);
    }
    if let Some(required) = own.get("required") {
        schema["required"] = required.clone();
    }
    schema["additionalProperties"] = false.into();
    let can_launch = own["properties"].get("launch").is_some();
    json!({
        "name": name,
        "title": own["title"],
        "description": for_a_model(&own)["description"],
        "inputSchema": schema,
        "annotations": {"readOnlyHint": true, "openWorldHint": can_launch},
    })
}

/// Drops the keywords that only cost tokens, and the line breaks of the doc comment.
fn for_a_model(schema: &Value) -> Value {
    let mut keywords = schema.as_object().cloned().unwrap_or_default();
    keywords.retain(|keyword, _| keyword != "default" && keyword != "format");
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    keywords.into()
}

/// Reads the arguments one by one, because serde's own errors would quote a value.
pub fn parse(tool: &str, mut arguments: Map<String, Value>) -> Result<(ToolCall, ViewArguments)> {
    let given = &mut arguments;
    let call = match tool {
        "installed" => {
            ToolCall::Installed(InstalledArguments { launch: optional(given, "launch")? })
        }
        "why" => ToolCall::Why(WhyArguments {
            name: required(given, "name")?,
            launch: optional(given, "launch")?,
        }),
        "check" => ToolCall::Check(CheckArguments { files: optional(given, "files")? }),
        "lint" => ToolCall::Lint(LintArguments { tools: required(given, "tools")? }),
        "name" => ToolCall::Name(NameArguments { name: required(given, "name")? }),
        _ => return Err(Error::new("there is no such tool", "Use one from tools/list")),
    };
    let verbose = optional(given, "verbose")?;
    let page = optional::<usize>(given, "page")?.max(1);
    match given.keys().next() {
        Some(extra) => Err(refusal(extra, "is not one that this tool takes")),
        None => Ok((call, ViewArguments { verbose, page })),
    }
}

fn optional<T: DeserializeOwned + Default>(
    given: &mut Map<String, Value>,
    name: &str,
) -> Result<T> {
    let value = Option::<T>::deserialize(given.remove(name).unwrap_or_default());
    value.map(Option::unwrap_or_default).map_err(|_| refusal(name, "has the wrong type"))
}

fn required<T: DeserializeOwned>(given: &mut Map<String, Value>, name: &str) -> Result<T> {
    optional::<Option<T>>(given, name)?.ok_or_else(|| refusal(name, "is missing"))
}

fn refusal(argument: &str, fault: &str) -> Error {
    Error::new(format!("the argument `{argument}` {fault}"), "Follow the tool's input schema")
}
