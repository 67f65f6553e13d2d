//! `toolscore trim`. Most tests apply its snippets, and audit the machine again.

mod choosing;
mod lossless;
mod snippets;
mod unused;

use serde_json::{Map, Value, json};

use crate::installed::{stdio as server, tool};
use crate::support::Machine;

const RECORDED: [&str; 5] = ["claude-code", "codex", "gemini-cli", "opencode", "pi"];
const GEMINI: &str = "@HOME@/.gemini/settings.json";
const FIGURES: [&str; 5] =
    ["servers", "tools", "tokens", "definition_tokens", "tokens_if_all_loaded"];

/// A trusted project in Gemini CLI, which sends every tool in full.
fn gemini(settings: Value) -> Machine {
    let machine = Machine::new();
    machine.write_json(GEMINI, settings);
    machine.write_json("@HOME@/.gemini/trustedFolders.json", json!({"@PROJECT@": "TRUST_FOLDER"}));
    machine
}

/// Three of the sample's servers in each recorded harness, with a filter already in place.
fn stocked() -> Machine {
    const TAGS: [&str; 3] = ["forge", "database", "docs"];
    let each = |entry: fn(&str) -> Value| -> Map<String, Value> {
        TAGS.into_iter().map(|tag| (tag.to_owned(), entry(tag))).collect()
    };
    let excluded = json!({"exclude": ["mcp_forge_search_code"]});
    let machine = gemini(json!({"mcpServers": each(server), "tools": excluded}));
    for tag in TAGS {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sample/machine/lab/catalogues");
        let text = std::fs::read_to_string(format!("{folder}/{tag}.json")).unwrap();
        machine.catalogue(tag, serde_json::from_str::<Value>(&text).unwrap());
    }
    let trusted = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    let mut codex = json!({"model": "local-coder", "mcp_servers": each(server)});
    codex["mcp_servers"]["forge"]["disabled_tools"] = json!(["search_code"]);
    let local = each(|tag| json!({"type": "local", "command": ["@SERVER@", tag]}));
    let opencode = json!({"mcp": local, "permission": {"forge_search_code": "deny"}});
    let denied = json!({"permissions": {"deny": ["mcp__forge__search_code"]}});
    let mut pi = each(|tag| json!({"command": "@SERVER@", "args": [tag], "exposure": "direct"}));
    pi["forge"]["toolExposure"] = json!({"search_code": "hidden"});
    machine
        .write_json("@HOME@/.pi/agent/mcp.json", json!({"mcpServers": pi}))
        .write_json("@HOME@/.claude.json", json!({"mcpServers": each(server), "projects": trusted}))
        .write_json("@HOME@/.claude/settings.json", denied)
        .write("@HOME@/.codex/config.toml", toml::to_string(&codex).unwrap())
        .write_json("@HOME@/.config/opencode/opencode.json", opencode);
    machine
}

fn report(machine: &Machine, command: &str, harness: &str, flags: &[&str]) -> Value {
    let args = [&[command, "--launch", "--json", "--harness", harness], flags].concat();
    machine.run(&args).exits(0).json()["harnesses"][harness].take()
}

fn plan(machine: &Machine, harness: &str, flags: &[&str]) -> Value {
    report(machine, "trim", harness, flags)
}

/// Plans, applies each snippet as a user would, and asserts that exactly the prediction loads.
#[track_caller]
fn round_trip(machine: &Machine, harness: &str, flags: &[&str]) -> Value {
    let plan = plan(machine, harness, flags);
    assert_eq!((&plan["verified"], &plan["out_of_reach"]), (&json!(true), &json!([])), "{plan:#}");
    plan["changes"].as_array().unwrap().iter().for_each(|change| apply(machine, change));
    let loaded = report(machine, "installed", harness, &[]);
    assert_eq!(plan["load"], loaded["load"], "{harness} {flags:?}");
    for figure in FIGURES {
        assert_eq!(plan["after"][figure], loaded[figure], "{harness} {flags:?}: {figure}");
    }
    plan
}

fn apply(machine: &Machine, change: &Value) {
    let is_toml = change["format"] == "toml";
    let parse = |text: &str| -> Value {
        if is_toml { toml::from_str(text).unwrap() } else { serde_json::from_str(text).unwrap() }
    };
    let (path, patch) =
        (change["path"].as_str().unwrap(), parse(change["snippet"].as_str().unwrap()));
    assert_eq!(patch, change["patch"]);
    let mut content = std::fs::read_to_string(path).map_or(json!({}), |text| parse(&text));
    merge(&mut content, &patch);
    let text = if is_toml { toml::to_string(&content).unwrap() } else { content.to_string() };
    machine.write(path, text);
}

fn merge(content: &mut Value, patch: &Value) {
    match patch.as_object().filter(|_| content.is_object()) {
        Some(members) => members.iter().for_each(|(key, it)| merge(&mut content[key], it)),
        None => *content = patch.clone(),
    }
}

/// One field of each row.
fn column<'v>(rows: &'v Value, field: &str) -> Vec<&'v str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

/// Text without its line breaks.
fn prose(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
