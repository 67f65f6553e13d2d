//! What no recorded world shows: other systems, reasons, findings and edits.

mod claude_code;
mod codex;
mod cursor;
mod described;
mod gemini_cli;
mod opencode;
mod pi;
mod unreadable;
mod versions;

use serde_json::{Value, json};

use crate::installed::stdio as server;
use crate::support::Machine;

/// The report on `harness`, with the machine's folders as placeholders.
fn audit_of(harness: &str, machine: &Machine, flags: &[&str]) -> Value {
    let run = machine.run(&[&["installed", "--json", "--harness", harness], flags].concat());
    serde_json::from_str(&machine.unfill(&run.exits(0).stdout)).unwrap()
}

fn entries(report: &Value) -> impl Iterator<Item = &Value> {
    let servers = report["servers"].as_array().unwrap();
    servers.iter().flat_map(|server| server["configured_in"].as_array().unwrap())
}

/// What `describe` says of every entry, sorted.
fn each_entry(report: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    let mut lines: Vec<String> = entries(report).map(describe).collect();
    lines.sort();
    lines
}

fn name_scope_state(entry: &Value) -> String {
    ["name", "scope", "state"].map(|key| entry[key].as_str().unwrap()).join(" ")
}

#[test]
fn the_manifest_in_a_plugins_own_repository_is_not_misplaced() {
    let manifests = [
        ("claude-code", ".claude-plugin"),
        ("codex", ".codex-plugin"),
        ("cursor", ".cursor-plugin"),
    ];
    for (harness, folder) in manifests {
        let machine = Machine::new();
        let manifest = json!({"name": "kit", "mcpServers": {"notes": server("notes")}});
        machine.write_json(&format!("@PROJECT@/{folder}/plugin.json"), manifest);
        machine.mkdir("@PROJECT@/.cursor");
        assert_eq!(audit_of(harness, &machine, &[])["findings"], json!([]), "{harness}");
    }
}
