//! How Copilot CLI names tools, and when it defers them.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::NAME;
use crate::document::Diagnostic;
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_name};
use crate::reading::described::session;

pub const BUILT_IN: &[&str] = &[
    "ask_user",
    "bash",
    "create",
    "edit",
    "fetch_copilot_cli_documentation",
    "glob",
    "grep",
    "list_agents",
    "list_bash",
    "read_agent",
    "read_bash",
    "session_store_sql",
    "skill",
    "sql",
    "stop_bash",
    "task",
    "view",
    "write_agent",
];

const NAME_LIMIT: usize = 64;

/// With more tools than this, its own included, Copilot CLI defers the servers' tools.
const MAX_SENT: usize = 30;

/// The measured tokens of the search tool and of the words around the list of deferred names.
const DEFERRAL_TOKENS: usize = 341;

pub fn full_name(server: &str, tool: &str) -> String {
    format!("{}-{}", sanitized(server), sanitized(tool))
}

fn sanitized(name: &str) -> String {
    let encoded = if name.is_ascii() { None } else { url::Host::parse(name).ok() };
    let name = encoded.map_or_else(|| name.to_owned(), |host| host.to_string());
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}

/// Copilot CLI sorts the keys of a schema, which changes what the schema costs.
pub fn definition(exposed_as: &str, tool: &Value) -> Wire {
    let mut tool = tool.clone();
    tool.sort_all_objects();
    if let Some(schema) = tool.get_mut("inputSchema").and_then(Value::as_object_mut) {
        schema.entry("properties").or_insert(json!({}));
    }
    session::definition(exposed_as, &tool)
}

/// Of tools with the same name, the last in alphabetical order wins. Long names are then cut, and
/// those that become equal end in a number.
pub fn resolve_names(servers: &[Connected], offer: &mut Offer) {
    let listed = |tool: &Offered| (servers[tool.server].name, servers[tool.server].tool(tool));
    let mut order: Vec<usize> = (0..offer.tools.len()).collect();
    order.sort_by_key(|index| {
        let (server, tool) = listed(&offer.tools[*index]);
        (server, tool_name(tool))
    });
    offer.keep_one_per_name(order.iter().copied().rev());
    let mut times_used: HashMap<String, usize> = HashMap::new();
    for index in order {
        let tool = &mut offer.tools[index];
        let length = tool.exposed_as.len();
        if length < NAME_LIMIT || !tool.reaches_model() {
            continue;
        }
        tool.exposed_as.truncate(NAME_LIMIT);
        let count = times_used.entry(tool.exposed_as.clone()).and_modify(|n| *n += 1).or_insert(1);
        if *count > 1 {
            let number = count.to_string();
            tool.exposed_as.replace_range(NAME_LIMIT - number.len().., &number);
        }
        tool.fate = Fate::Sent(definition(&tool.exposed_as, listed(tool).1));
        tool.diagnostics.extend(Diagnostic::name_too_long(NAME, length, NAME_LIMIT, "cuts it"));
    }
}

pub fn defer(servers: &[Connected], exempt: &HashSet<String>, offer: &mut Offer) {
    if BUILT_IN.len() + offer.tools.iter().filter(|tool| tool.reaches_model()).count() <= MAX_SENT {
        return;
    }
    let mut any_deferred = false;
    for tool in &mut offer.tools {
        let server = &servers[tool.server];
        if tool.reaches_model() && !exempt.contains(server.name) {
            tool.defer(format!("- {}\n", tool_name(server.tool(tool))));
            any_deferred = true;
        }
    }
    if any_deferred {
        offer.add_up_front(None, Wire::fixed(DEFERRAL_TOKENS));
    }
}
