//! `toolscore installed`, apart from what each harness does.

mod guard;
mod loadout;
pub mod matrix;
pub mod remembered;
mod survey;
mod text;
mod tokens;
mod usage;

use serde_json::{Value, json};

use crate::support::Machine;

/// Gemini CLI sends every tool in full, which makes costs easy to follow.
pub fn with_gemini(servers: Value) -> Machine {
    let machine = Machine::new();
    machine.write_json("@HOME@/.gemini/trustedFolders.json", json!({"@PROJECT@": "TRUST_FOLDER"}));
    machine.write_json("@HOME@/.gemini/settings.json", json!({"mcpServers": servers}));
    machine
}

pub fn stdio(tag: &str) -> Value {
    json!({"command": "@SERVER@", "args": [tag]})
}

pub fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

pub fn findings<'r>(report: &'r Value, rule: &str) -> Vec<&'r Value> {
    report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == rule).collect()
}

pub fn server<'r>(report: &'r Value, name: &str) -> &'r Value {
    report["servers"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}
