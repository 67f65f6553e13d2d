//! What the report makes of the counts.

use super::*;
use crate::installed::matrix::row;
use crate::installed::{stdio, with_gemini};

fn kinds(report: &Value) -> Vec<&str> {
    report["advice"]
        .as_array()
        .unwrap()
        .iter()
        .map(|advice| advice["kind"].as_str().unwrap())
        .collect()
}

#[test]
fn without_records_or_a_reader_use_is_unknown() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"notes": stdio("notes")}}));

    let report = usage(&machine, &[]);

    assert_eq!(report["unused"], json!([]));
    assert!(
        ["gemini-cli", "cursor"].iter().all(|id| report["harnesses"][id]["sessions"].is_null())
    );
    assert!(
        machine.env("COLUMNS", "400").run(&["usage"]).stdout.contains("Use is unknown for Cursor")
    );
}

#[test]
fn a_server_that_no_conversation_was_offered_is_not_unused() {
    for name in ["claude-code", "codex", "pi"] {
        let (machine, _) = recorded(name);
        for file in [".claude.json", ".codex/config.toml", ".pi/agent/mcp.json"]
            .map(|file| format!("@HOME@/{file}"))
        {
            if machine.path(&file).exists() {
                machine.write(&file, machine.read(&file).replace("weather", "climate"));
            }
        }
        assert_eq!(usage(&machine, &[])["unused"], json!([]), "{name}");
        assert_eq!(row(&machine.run(&["usage"]).stdout, "climate"), ["?", "?", "unknown"]);
    }
}

#[test]
fn since_leaves_out_earlier_records() {
    let machine = with_gemini(json!({"notes": stdio("notes"), "docs": stdio("docs")}));
    gemini_chat(&machine, "@PROJECT@", 20, &["docs/read"]);
    gemini_chat(&machine, "@PROJECT@", 2, &["notes/get"]);

    let (all, recent) = (usage(&machine, &[]), usage(&machine, &["--since", "7d"]));

    assert_eq!((&all["harnesses"]["gemini-cli"]["days"], &all["unused"]), (&json!(19), &json!([])));
    assert_eq!(
        (calls(&recent), &recent["unused"][0]["server"]),
        (vec!["notes/get 1 0 0".into()], &json!("docs"))
    );
    assert_eq!(usage(&machine, &["--since", "2999-01-01"])["unused"], json!([]));
    machine.run(&["usage", "--since", "soon"]).exits(2);
}

#[test]
fn a_failing_tool_and_a_server_of_one_project_are_pointed_out() {
    let machine = with_gemini(json!({"notes": stdio("notes"), "docs": stdio("docs")}));
    gemini_chat(&machine, "@PROJECT@", 1, &["notes/get!", "notes/get!", "notes/get", "docs/read"]);
    gemini_chat(&machine, "/srv/blog", 1, &["docs/read", "docs/read"]);

    let report = usage(&machine, &[]);

    assert_eq!(kinds(&report), ["mostly-fails", "one-project"]);
    assert!(report["advice"].as_array().unwrap().iter().all(|advice| advice["server"] == "notes"));
}

#[test]
fn uncalled_tools_cost_what_a_request_carries_of_them() {
    let cost = |name| {
        let (machine, truth) = recorded(name);
        let audit = machine.run(&["--launch", "--json"]).json();
        let report = usage(&machine, &[]);
        let notes = report["servers"]
            .as_array()
            .unwrap()
            .iter()
            .find(|server| server["server"] == "notes")
            .unwrap();
        let load =
            audit["harnesses"][truth["harness"].as_str().unwrap()]["load"].as_array().unwrap();
        let uncalled = load.iter().find(|tool| tool["tool"] == "delete_note").unwrap();
        assert_eq!(
            (&notes["uncalled_tools"], &notes["uncalled_tokens"]),
            (&json!(["delete_note"]), &uncalled["tokens"])
        );
        uncalled["deferred"].clone()
    };
    assert_eq!([cost("claude-code"), cost("opencode")], [true, false]);
}

#[test]
fn a_server_of_another_project_gets_the_name_in_that_config() {
    let (machine, _) = recorded("claude-code");
    machine
        .write_json("/srv/shop/.mcp.json", json!({"mcpServers": {"docs.search": stdio("docs")}}));
    let block = json!({"type": "tool_use", "id": "t", "name": "mcp__docs_search__find"});
    let line = json!({"type": "assistant", "timestamp": "2026-11-02T10:00:00Z", "cwd": "@ROOT@/srv/shop", "message": {"content": [block]}});
    machine.write("@HOME@/.claude/projects/shop/s.jsonl", lines([line]));
    assert_eq!(calls(&usage(&machine, &[]))[0], "docs.search/find 1 null 0");
}
