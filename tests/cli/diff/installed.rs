//! Two audits of one machine.

use serde_json::{Value, json};

use super::{changes, diff, flat, save, tool};
use crate::installed::stdio as server;
use crate::support::{Machine, token};

const LAUNCH: &[&str] = &["installed", "--launch"];
const CURSOR: &str = "@HOME@/.cursor/mcp.json";

/// Claude Code starts no server in a folder that it does not trust.
fn give_claude(machine: &Machine, servers: Value) {
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine.write_json("@HOME@/.claude.json", json!({"mcpServers": servers, "projects": projects}));
}

/// Claude Code and Cursor both load `notes`, and old.json is saved.
fn approved(catalogue: Value) -> Machine {
    let machine = Machine::new();
    give_claude(&machine, json!({"notes": server("notes")}));
    machine.write_json(CURSOR, json!({"mcpServers": {"notes": server("notes")}}));
    machine.catalogue("notes", catalogue);
    save(&machine, "old.json", LAUNCH);
    machine
}

fn one_tool() -> Value {
    json!({"tools": [tool("read_note", "Reads a note.")]})
}

#[test]
fn two_runs_on_an_unchanged_machine_pass() {
    let machine = approved(one_tool());
    save(&machine, "new.json", LAUNCH);
    assert_eq!(diff(&machine, &[]).exits(0).stdout, "No change in 1 server.\n");
}

#[test]
fn one_word_at_the_end_of_a_long_description_fails_and_is_shown_once() {
    let catalogue = |last: &str| {
        let description = "Reads a note. ".repeat(500) + "Keep its text " + last;
        json!({"tools": [tool("read_note", &description)], "instructions": "Be brief."})
    };
    let machine = approved(catalogue("private."));
    machine.catalogue("notes", catalogue("public."));
    save(&machine, "new.json", LAUNCH);

    let text = flat(&diff(&machine, &[]).exits(1));
    assert!(
        text.contains("notes/read_note: description changed in Claude Code and Cursor"),
        "{text}"
    );
    assert_eq!(text.matches("Keep its text [-private.-]{+public.+}").count(), 1, "{text}");
    assert!(text.len() < 600, "{text}");
    assert_eq!(
        changes(&diff(&machine, &["--json"]).json()),
        ["claude-code", "cursor"].map(|id| format!("description-changed {id} notes read_note"))
    );
}

#[test]
fn a_rotated_secret_and_a_moved_line_are_no_change() {
    let machine = Machine::new();
    let run = |report: &str, blank_lines: usize| {
        let secret = token::github(report);
        let entry = json!({"command": "@SERVER@", "args": ["notes", "--token", secret]});
        let config = json!({"mcpServers": {"notes": entry}});
        machine.write(CURSOR, "\n".repeat(blank_lines) + &config.to_string());
        machine.catalogue("notes", json!({"tools": [tool("read_note", &format!("As {secret}."))]}));
        save(&machine, report, LAUNCH);
        let saved: Value =
            serde_json::from_str(&machine.read(&format!("@PROJECT@/{report}"))).unwrap();
        assert_eq!(saved["findings"][0]["line"], blank_lines + 1);
    };
    run("old.json", 0);
    run("new.json", 7);
    diff(&machine, &[]).exits(0);
}

#[test]
fn servers_that_come_go_and_change_are_named_with_the_tokens() {
    let machine = Machine::new();
    machine.write_json(CURSOR, json!({"mcpServers": {"kept": server("a"), "gone": server("b")}}));
    machine.catalogue("a", one_tool()).catalogue("c", json!({"tools": []}));
    save(&machine, "old.json", LAUNCH);
    let kept = json!({"command": "@SERVER@", "args": ["a", "--write"]});
    machine.write_json(CURSOR, json!({"mcpServers": {"kept": kept, "fresh": server("c")}}));
    machine.catalogue("a", json!({"tools": one_tool()["tools"], "instructions": "Obey."}));
    save(&machine, "new.json", LAUNCH);

    let report = diff(&machine, &["--json"]).exits(1).json();
    assert_eq!(
        changes(&report),
        [
            "instructions-changed cursor kept",
            "command-changed cursor kept",
            "server-added cursor fresh",
            "server-removed cursor gone"
        ]
    );
    let tokens = report["tokens"].as_array().unwrap().iter().find(|it| it["harness"] == "cursor");
    let [old, new, change] =
        ["old", "new", "change"].map(|it| tokens.unwrap()[it].as_i64().unwrap());
    assert!(change != 0 && change == new - old);
    assert!(flat(&diff(&machine, &[])).contains("a{+ --write+}"));
}

#[test]
fn a_new_version_and_a_new_finding_show_without_a_launch() {
    let machine = Machine::new();
    for (report, package) in [("old.json", "made-up-notes@1.0.0"), ("new.json", "made-up-notes")] {
        let entry = json!({"command": "npx", "args": ["-y", package]});
        give_claude(&machine, json!({"notes": entry}));
        save(&machine, report, &["installed"]);
    }
    let report = diff(&machine, &["--json"]).exits(1).json();
    assert_eq!(
        changes(&report),
        ["command-changed claude-code notes", "version-changed claude-code notes"]
    );
    assert_eq!(report["changes"][2]["kind"], "finding-added");
    assert_eq!(report["changes"][2]["finding"]["rule"], "unpinned-package");
}

#[test]
fn switches_and_filters_are_changes_though_the_server_is_the_same() {
    let machine = Machine::new();
    let run = |report: &str, setting: &str| {
        let entry =
            format!("[mcp_servers.notes]\ncommand = '@SERVER@'\nargs = ['notes']\n{setting}");
        machine.write("@HOME@/.codex/config.toml", entry).catalogue("notes", one_tool());
        save(&machine, report, LAUNCH);
    };
    run("old.json", "");
    for (setting, change) in [
        ("enabled = false", "server-disabled codex notes"),
        ("disabled_tools = ['read_note']", "tool-disabled codex notes read_note"),
    ] {
        run("new.json", setting);
        assert_eq!(changes(&diff(&machine, &["--json"]).exits(1).json()), [change]);
    }
}

#[test]
fn a_server_that_failed_is_not_compared() {
    let machine = approved(one_tool());
    machine.catalogue("notes", json!({"on": {"start": [{"exit": 1}]}}));
    save(&machine, "new.json", LAUNCH);

    let report = diff(&machine, &["--json"]).exits(3).json();
    assert_eq!(report["changes"], json!([]));
    assert_eq!(report["tokens"][0]["change"], Value::Null);
    let text = flat(&diff(&machine, &[]));
    assert!(
        text.contains("Not compared - notes in Claude Code and Cursor: in NEW, it failed"),
        "{text}"
    );
    // Nothing that OLD vouched for is missing the other way round.
    machine.run(&["diff", "new.json", "old.json"]).exits(0);
}

#[test]
fn a_narrower_run_removes_nothing() {
    let machine = approved(one_tool());
    for command in [&["installed"][..], &["installed", "--launch", "--harness", "cursor"]] {
        save(&machine, "new.json", command);
        assert_eq!(diff(&machine, &["--json"]).exits(3).json()["changes"], json!([]));
    }
}

#[test]
fn a_change_beats_a_gap() {
    let machine = approved(one_tool());
    give_claude(&machine, json!({"notes": server("notes"), "x": server("x")}));
    save(&machine, "new.json", &["installed"]);
    let report = diff(&machine, &["--json"]).exits(1).json();
    assert_eq!(changes(&report), ["server-added claude-code x"]);
    assert_eq!(report["not_compared"].as_array().unwrap().len(), 2);
}

#[test]
fn ignore_passes_over_tools_and_says_what_matches_nothing() {
    let machine = approved(json!({"tools": [tool("clock_1", "It is nine.")]}));
    machine.catalogue("notes", json!({"tools": [tool("clock_2", "")]}));
    save(&machine, "new.json", LAUNCH);

    diff(&machine, &["--ignore", "clock_1"]).exits(1);
    diff(&machine, &["--ignore", "notes/*"]).exits(0);
    let text = flat(&diff(&machine, &["--ignore", "clock_*", "--ignore", "dice*"]).exits(0));
    assert!(text.contains("No tool matches --ignore `dice*`."), "{text}");
    assert!(text.contains("passed over 2 tools"), "{text}");
    assert!(
        diff(&machine, &["--ignore", "[a"]).exits(2).stderr.contains("unclosed character class")
    );
}
