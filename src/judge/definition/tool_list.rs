//! Reads a list of tools in any accepted shape, as MCP tool definitions.

use harnesses::model::offer::Catalogue;
use serde_json::{Map, Value, json};

use crate::base::redact::Mask;
use crate::mcp::catalog::Listed;

pub const ACCEPTED_SHAPES: &str = "a tools/list result, a whole JSON-RPC answer, an array of \
    tools, or an OpenAI, Anthropic or Gemini tool list";

/// Where other formats keep the input schema.
const SCHEMA_KEYS: [&str; 4] =
    ["input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];

const DECLARATION_KEYS: [&str; 2] = ["functionDeclarations", "function_declarations"];

pub struct ToolList {
    pub catalogue: Catalogue,
    /// False for a model provider's format, which has no annotations.
    pub is_mcp: bool,
    pub server_name: Option<String>,
    /// It has a cursor to a next page, so the server has more tools.
    pub is_partial: bool,
}

impl ToolList {
    /// `None` if `document` is no tool list. Malformed tools within a list are kept.
    pub fn read(document: &Value) -> Option<Self> {
        let body = document.get("result").unwrap_or(document);
        let listed = body.as_array().or_else(|| body["tools"].as_array());
        let listed =
            listed.or_else(|| body["functions"].as_array()).or_else(|| declarations(body))?;
        let items: Vec<&Value> = listed
            .iter()
            .flat_map(|item| declarations(item).map_or(std::slice::from_ref(item), Vec::as_slice))
            .collect();
        if body.is_array() && !items.is_empty() && !items.iter().any(|item| resembles_tool(item)) {
            return None;
        }
        let for_provider = declarations(body).is_some()
            || listed.iter().any(|item| declarations(item).is_some() || is_provider_tool(item));
        let is_mcp = !for_provider || items.iter().any(|item| item.get("inputSchema").is_some());
        let tools: Vec<Value> = if is_mcp {
            items.into_iter().cloned().collect()
        } else {
            items.into_iter().filter(|item| !is_hosted(item)).map(as_mcp_tool).collect()
        };
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let is_partial =
            ["nextCursor", "next_cursor"].iter().any(|key| !body[key].is_null() && body[key] != "");
        let catalogue = Catalogue {
            has_parameter_headers: false,
            first_page: tools.len(),
            tools,
            instructions: text(&body["instructions"]),
            offers_resources: false,
        };
        Some(Self { catalogue, is_mcp, server_name: text(&body["serverInfo"]["name"]), is_partial })
    }

    pub fn masked(self, mask: &Mask) -> Listed {
        let server_name = self.server_name.map(|name| mask.line(&name));
        Listed { server_name, ..Listed::of_catalogue(self.catalogue, mask) }
    }
}

fn declarations(value: &Value) -> Option<&Vec<Value>> {
    DECLARATION_KEYS.iter().find_map(|key| value[key].as_array())
}

fn resembles_tool(item: &Value) -> bool {
    ["name", "inputSchema"].iter().any(|key| item.get(key).is_some()) || is_provider_tool(item)
}

fn is_provider_tool(item: &Value) -> bool {
    item["type"] == "function"
        || item["function"].is_object()
        || SCHEMA_KEYS.iter().any(|key| item.get(key).is_some())
}

/// A provider's own tool, `{"type": "web_search"}` or `{"googleSearch": {}}`, has no definition.
fn is_hosted(item: &Value) -> bool {
    let is_bare_key = item
        .as_object()
        .is_some_and(|fields| fields.len() == 1 && fields.values().all(Value::is_object));
    (item["type"].is_string() || is_bare_key)
        && item.get("description").is_none()
        && !is_provider_tool(item)
}

fn as_mcp_tool(item: &Value) -> Value {
    let function = item.get("function").unwrap_or(item);
    let Some(fields) = function.as_object() else { return function.clone() };
    let kept = ["name", "description"].into_iter().filter_map(|key| fields.get_key_value(key));
    let mut tool: Map<_, _> = kept.map(|(key, value)| (key.clone(), value.clone())).collect();
    // A function without parameters may leave its schema out, and any may leave out the type.
    let schema = SCHEMA_KEYS.iter().find_map(|key| fields.get(*key));
    let mut schema = schema.cloned().unwrap_or_else(|| json!({}));
    lower_type_names(&mut schema);
    if let Some(schema) = schema.as_object_mut() {
        schema.entry("type").or_insert_with(|| json!("object"));
    }
    tool.insert("inputSchema".to_owned(), schema);
    Value::Object(tool)
}

/// Gemini writes `OBJECT` and `STRING`.
fn lower_type_names(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            if let Some(Value::String(name)) = fields.get_mut("type") {
                name.make_ascii_lowercase();
            }
            fields.values_mut().for_each(lower_type_names);
        }
        Value::Array(members) => members.iter_mut().for_each(lower_type_names),
        _ => {}
    }
}
