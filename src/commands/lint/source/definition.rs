//! Writes a tool's definition, with marks for what is unknown.

use ruff_python_ast::{ParameterWithDefault, StmtFunctionDef};
use serde_json::{Value as Json, json};

use super::classes::Field;
use super::eval::Evaluator;
use super::program::{Owner, ScopeId};
use super::schema::{Writer, resolve_string_hint};
use super::value::{Call, Members, Value};
use super::{docstring, text, unknown};
use crate::base::word_list::WordList;

/// Defaults by which FastMCP fills in a parameter itself.
const INJECTORS: [&str; 6] =
    ["Depends", "CurrentContext", "CurrentFastMCP", "CurrentRequest", "CurrentHeaders", "Progress"];
/// Results that get no output schema.
static CONTENT: WordList = WordList::new(
    "TextContent ImageContent EmbeddedResource ContentBlock CallToolResult ToolResult Image Audio",
);

/// A function that is registered as a tool. `options` are the registration's keyword arguments.
pub fn of_function(evaluator: &Evaluator, function: &Value, options: &Members) -> Json {
    let defined = if let Value::Defined(body) = function { Some(*body) } else { None };
    let owner = defined.map(|body| evaluator.program.scopes[body].owner);
    let (Some(body), Some(Owner::Function(def))) = (defined, owner) else {
        return assemble(options, Value::Unknown, Some(Value::Unknown), unknown::mark());
    };
    let scope = evaluator.program.scopes[body].parent.unwrap_or(body);
    let mut schema = input_schema(evaluator, def, scope, options);
    let mut description = evaluator.docstring(body);
    let whole = description.as_ref().and_then(Value::as_str);
    if let Some(parts) = whole.filter(|_| evaluator.program.uses_fastmcp).and_then(docstring::split)
    {
        for docstring::Parameter { name, description } in parts.parameters {
            // A description in a `Field` takes precedence.
            if let Some(Json::Object(property)) =
                schema.get_mut("properties").and_then(|all| all.get_mut(&name))
            {
                property.entry("description").or_insert(description.into());
            }
        }
        description = Some(parts.summary).filter(|summary| !summary.is_empty()).map(Value::text);
    }
    let mut tool = assemble(options, Value::text(def.name.as_str()), description, schema);
    if let Some(returns) = def.returns.as_deref().filter(|_| tool.get("outputSchema").is_none())
        && let Some(schema) = output_schema(evaluator, &evaluator.eval(returns, scope), scope)
    {
        tool["outputSchema"] = schema;
    }
    tool
}

/// A low-level `Tool(...)`.
pub fn of_constructor(evaluator: &Evaluator, call: &Call) -> Json {
    let keys = ["inputSchema", "input_schema", "parameters"];
    let schema = match keys.iter().find_map(|key| call.keywords.known.get(*key)) {
        Some(Value::Call(maker)) => model_schema(evaluator, &maker.callee),
        Some(literal) => literal.to_json(),
        None => unknown::mark(),
    };
    assemble(&call.keywords, Value::Unknown, None, schema)
}

fn assemble(options: &Members, name: Value, docstring: Option<Value>, mut schema: Json) -> Json {
    let mut tool = json!({"name": options.get("name").unwrap_or(&name).to_json()});
    if let Some(title) = options.given("title") {
        tool["title"] = title.to_json();
    }
    if let Some(description) = options.get("description").or(docstring.as_ref()) {
        tool["description"] = description.to_json();
    }
    if unknown::is_marked(&schema) || schema["type"] == unknown::mark() {
        schema["type"] = "object".into();
    }
    tool["inputSchema"] = schema;
    let output = ["outputSchema", "output_schema"].iter().find_map(|key| options.known.get(*key));
    if let Some(output) = output.filter(|schema| !schema.is_none()) {
        tool["outputSchema"] = output.to_json();
    }
    if let Some(given) = options.get("annotations") {
        tool["annotations"] = annotations(given);
    }
    tool
}

fn annotations(given: &Value) -> Json {
    let members = match (given, given.call_of("ToolAnnotations")) {
        (Value::Dict(members), _) => members,
        (_, Some(call)) => &call.keywords,
        _ => return unknown::mark(),
    };
    let set = members.known.iter().filter(|(_, value)| !value.is_none());
    let known = set.map(|(key, value)| (text::camel_case(key), value.clone())).collect();
    Members { known, is_open: members.is_open }.to_json()
}

fn model_schema(evaluator: &Evaluator, method: &Value) -> Json {
    if let Value::Attribute(owner, name) = method
        && let Value::Defined(body) = **owner
        && ["model_json_schema", "schema"].contains(&name.as_str())
    {
        let mut writer = Writer::new(evaluator, true);
        let root = writer.class(body);
        return writer.finish(root);
    }
    unknown::mark()
}

fn input_schema(
    evaluator: &Evaluator,
    def: &StmtFunctionDef,
    scope: ScopeId,
    options: &Members,
) -> Json {
    let excluded = match options.known.get("exclude_args").map(Value::to_json) {
        Some(Json::Array(names)) => names,
        Some(Json::Null) | None => Vec::new(),
        Some(_) => return unknown::mark(),
    };
    let field = |given: &ParameterWithDefault| Field {
        name: given.parameter.name.as_str().to_owned(),
        hint: given.parameter.annotation.as_deref().map(|hint| evaluator.eval(hint, scope)),
        default: given.default.as_deref().map(|default| evaluator.eval(default, scope)),
        scope,
        is_total: true,
    };
    let is_method = evaluator.class(scope).is_some();
    let is_offered = |field: &Field| {
        let name = field.name.as_str();
        let maker = field.default.as_ref().and_then(Value::as_call);
        let is_filled_in = is_method && ["self", "cls"].contains(&name)
            || maker.is_some_and(|call| INJECTORS.contains(&call.callee.library_name()))
            || field.hint.as_ref().is_some_and(|hint| is_context(evaluator, hint, scope));
        !is_filled_in && !excluded.iter().any(|other| other == name)
    };
    let fields = def.parameters.iter_non_variadic_params().map(field).filter(is_offered);
    let mut writer = Writer::new(evaluator, !evaluator.program.uses_fastmcp);
    let root = writer.object(fields, &format!("{}Arguments", def.name.as_str()));
    writer.finish(root)
}

fn is_context(evaluator: &Evaluator, hint: &Value, scope: ScopeId) -> bool {
    let inner = |hint: &Value| {
        evaluator.budget.bounded(|| is_context(evaluator, hint, scope)) == Some(true)
    };
    match hint {
        Value::Scalar(Json::String(_)) => inner(&resolve_string_hint(evaluator, hint, scope)),
        Value::Defined(body) => evaluator.class_info(*body).is_context,
        Value::Subscript(generic, arguments) => match generic.library_name() {
            "Optional" | "Union" => arguments.iter().any(inner),
            "Annotated" => arguments.first().is_some_and(inner),
            _ => inner(generic),
        },
        other => other.outside_name() == Some("Context"),
    }
}

/// The output schema, if it describes the result or may do so. The rules ask nothing else of it.
fn output_schema(evaluator: &Evaluator, hint: &Value, scope: ScopeId) -> Option<Json> {
    if is_content(hint) {
        return None;
    }
    let mut writer = Writer::new(evaluator, !evaluator.program.uses_fastmcp);
    let root = match hint {
        Value::Defined(body) => writer.class(*body),
        _ => json!({"type": "object", "properties": {"result": writer.schema(hint, scope)}}),
    };
    let schema = writer.finish(root);
    if !unknown::extract(&mut schema.clone()).is_empty() {
        return Some(unknown::mark());
    }
    has_description(&schema).then_some(schema)
}

fn is_content(hint: &Value) -> bool {
    match hint {
        Value::Subscript(_, arguments) => arguments.iter().any(is_content),
        other => CONTENT.contains(other.library_name()),
    }
}

fn has_description(schema: &Json) -> bool {
    match schema {
        Json::Object(members) => {
            schema["description"].is_string() || members.values().any(has_description)
        }
        Json::Array(items) => items.iter().any(has_description),
        _ => false,
    }
}
