//! Each main job once, on whatever system runs the tests.

use serde_json::{Value, json};

use crate::support::{Machine, native};

const CLAUDE: &str = "@HOME@/.claude.json";

fn with_server(entry: Value) -> Machine {
    let machine = Machine::new();
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine
        .write_json(CLAUDE, json!({"mcpServers": {"notes": entry}, "projects": projects}))
        .env("COLUMNS", "300");
    machine
}

fn with_notes() -> Machine {
    with_server(json!({"command": "@SERVER@", "args": ["notes"]}))
}

fn listed_tools(machine: &Machine) -> usize {
    let report = machine.run(&["--launch", "--json"]).exits(0).json();
    let tools = report["servers"][0]["listings"][0]["tools"].as_array();
    tools.unwrap_or_else(|| panic!("{report:#}")).len()
}

#[test]
fn an_audit_starts_nothing_until_it_is_asked_to() {
    let machine = with_notes();

    assert!(machine.run(&[]).exits(0).stdout.contains("notes"));
    assert!(machine.started().is_empty());
    assert_eq!(listed_tools(&machine), 3);
}

#[test]
fn paths_and_quotes_are_those_of_the_system() {
    let machine = Machine::new();
    let entry = "[mcp_servers.notes]\ncommand = '@SERVER@'\nargs = ['--dir', '/my notes']";
    machine.write("@HOME@/.codex/config.toml", entry).env("COLUMNS", "300");

    let text = machine.run(&["why", "notes"]).exits(0).stdout;

    assert!(text.contains(&native("~/.codex/config.toml:1")), "{text}");
    assert!(text.contains(if cfg!(windows) { "\"/my notes\"" } else { "'/my notes'" }), "{text}");
}

#[test]
fn no_descendant_of_a_server_outlives_the_audit() {
    let machine = with_notes();
    let (parent, child) = (
        json!([{"start": "child"}, {"meet": 2}, "answer"]),
        json!(["exclusive", {"meet": 2}, "hang"]),
    );
    machine.catalogue("notes", json!({"tools": [], "on": {"tools/list": parent}}));
    machine.catalogue("child", json!({"on": {"start": child}}));

    let run = machine.run(&["--launch"]).exits(0);

    assert_eq!(machine.started(), ["child", "notes"], "{run}");
    // The child holds this lock for as long as it lives.
    assert!(std::fs::File::open(machine.path("/lab/lock")).unwrap().try_lock().is_ok());
}

#[test]
fn check_names_a_file_as_editors_and_code_scanning_want_it() {
    let machine = Machine::new();
    machine.write("@PROJECT@/.cursor/mcp.json", "{\r\n  \"mcpServers\": {\r\n    \"a\": \r\n}");

    let text = machine.run(&["check"]).exits(1).stdout;
    let sarif = machine.run(&["check", "--format=sarif"]).exits(1).json();

    assert!(text.contains(&native(".cursor/mcp.json:4")), "{text}");
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], ".cursor/mcp.json");
}

#[test]
fn usage_counts_the_calls_in_a_record() {
    let machine = with_notes();
    let call = json!({"type": "tool_use", "id": "a", "name": "mcp__notes__add_note", "input": {}});
    let line = json!({
        "type": "assistant", "sessionId": "s", "cwd": "@PROJECT@", "uuid": "u",
        "timestamp": jiff::Timestamp::now().to_string(),
        "message": {"id": "m", "role": "assistant", "content": [call]},
    });
    machine.write("@HOME@/.claude/projects/project/s.jsonl", format!("{line}\n"));

    let report = machine.run(&["usage", "--json"]).exits(0).json();

    assert_eq!(report["calls"][0]["calls"], 1, "{report:#}");
}

#[test]
fn a_trim_is_applied_and_taken_back() {
    let machine = Machine::new();
    let config = "@HOME@/.codex/config.toml";
    machine.write(
        config,
        "# Mine\r\n[mcp_servers.notes]\r\ncommand = '@SERVER@'\r\nargs = ['notes']\r\n",
    );
    let before = machine.read(config);

    let run = machine.run(&["trim", "--launch", "--drop", "add_note", "--apply"]).exits(0);
    assert_eq!(
        machine.read(config),
        format!("{before}disabled_tools = [\"add_note\"]\r\n"),
        "{run}"
    );

    machine.run(&["undo"]).exits(0);
    assert_eq!(machine.read(config), before);
}

#[cfg(windows)]
#[test]
fn npx_is_found_as_a_batch_file_and_through_cmd() {
    for entry in [
        json!({"command": "npx", "args": ["-y", "notes@1.0.0"]}),
        json!({"command": "npx.cmd", "args": ["-y", "notes@1.0.0"]}),
        json!({"command": "cmd", "args": ["/c", "npx", "-y", "notes@1.0.0"]}),
    ] {
        let machine = with_server(entry);
        let server = native(&machine.fill("@SERVER@"));
        machine.write("@BIN@/npx.cmd", format!("@\"{server}\" notes %*\r\n"));

        assert_eq!(listed_tools(&machine), 3);
        assert_eq!(machine.lab().contact("notes")["args"], json!(["-y", "notes@1.0.0"]));
    }
}
