//! Flags, and mistakes in them.

use serde_json::json;

use super::{stdio, with_gemini};
use crate::support::Machine;

#[test]
fn a_mistake_gets_a_suggestion_and_exit_2() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let cases: [(&[&str], &str); 12] = [
        (&["check", "--launch"], "a flag of `installed`"),
        (&["notes"], "toolscore why NAME"),
        (&["lint", "--server", "npx", "-y", "notes"], "in quotes"),
        (&["--max-tokens", "1,5"], "such as 20000 or 20k"),
        (&["--launch", "--out", "nowhere/a.json"], "its folder does not exist"),
        (&["--lanch"], "--launch"),
        (&["instaled"], "installed"),
        (&["--harness", "claud"], "claude-code"),
        (&["--only", "notse"], "Did you mean `notes`?"),
        (&["--remote"], "--launch"),
        (&["--project", "nowhere"], "Give --project a folder that exists"),
        (&["--launch", "--timeout", "0"], "seconds above 0"),
    ];
    for (args, advice) in cases {
        let run = machine.run(args).exits(2);
        assert!(run.stderr.contains(advice) && run.stdout.is_empty(), "{args:?}: {}", run.stderr);
    }
    assert!(machine.started().is_empty());
}

#[test]
fn flags_may_stand_before_the_command() {
    let machine = with_gemini(json!({"why": stdio("a"), "notes": stdio("notes")}));

    let why = machine.run(&["--launch", "--timeout", "30s", "--json", "why", "notes"]).json();
    let installed = machine.run(&["--only", "why", "--json"]).json();

    assert_eq!(why["configured_in"][0]["status"], "listed");
    assert_eq!(installed["request"]["only"], json!(["why"]));
}

#[test]
fn a_number_of_tokens_may_be_written_as_reports_write_it() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    for budget in ["20000", "20,000", "20k"] {
        let report = machine.run(&["--launch", "--max-tokens", budget]).exits(0).stdout;
        assert!(report.contains("within the budget of 20,000"), "{report}");
    }
}

#[test]
fn out_replaces_an_earlier_report_but_never_a_config() {
    let machine = Machine::new();
    machine.run(&["--out", "opencode.json"]).exits(0);
    machine.run(&["--out", "opencode.json"]).exits(0);

    let desktop = "@HOME@/.config/Claude/claude_desktop_config.json";
    for (config, text) in [("@PROJECT@/opencode.json", "{}"), (desktop, r#"{"mcpServers": {}}"#)] {
        machine.write(config, text);

        assert!(machine.run(&["--out", config]).exits(2).stderr.contains("it is a harness's file"));
        assert_eq!(machine.read(config), text);
    }
}

#[test]
fn with_out_a_log_says_why_a_gate_failed_and_is_otherwise_empty() {
    let machine = with_gemini(json!({"gone": {"command": "gone"}}));

    let failed = machine.run(&["--out", "a.json", "--fail-on", "medium"]).exits(1).stderr;

    assert!(failed.contains("--fail-on failed: 1 finding at medium or above.\nThe report is in"));
    assert_eq!(machine.run(&["--out", "a.json"]).exits(0).stderr, "");
}

#[test]
fn a_gate_on_tools_does_not_pass_in_a_folder_that_waits_for_trust() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write("@HOME@/.gemini/trustedFolders.json", "{}");
    for gate in [["--max-tokens", "20k"], ["--fail-under", "F"]] {
        let run = |more: &[&str]| machine.run(&[&gate, more].concat());

        assert!(run(&["--launch"]).exits(3).stdout.contains("1 server waits for trust"));
        assert!(run(&["--include-unapproved"]).exits(3).stdout.contains("add --launch"));
        run(&["--launch", "--include-unapproved"]).exits(0);
    }
}

#[test]
fn only_and_harness_narrow_what_starts() {
    let machine = with_gemini(json!({"a": stdio("a"), "b": stdio("b")}));
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"a": stdio("in-cursor")}}));

    let report =
        machine.run(&["--launch", "--harness", "gemini-cli", "--only", "a", "--json"]).json();

    assert_eq!(machine.started(), ["a"]);
    assert_eq!(report["harnesses"].as_object().unwrap().len(), 1);
    assert_eq!(report["servers"].as_array().unwrap().len(), 1);
}

#[test]
fn home_ignores_the_variables_that_move_the_callers_own() {
    let machine = Machine::new();
    machine.write("/home/other/.codex/config.toml", "[mcp_servers.theirs]\ncommand = 'x'\n");
    machine
        .write("/moved/config.toml", "[mcp_servers.mine]\ncommand = 'y'\n")
        .env("CODEX_HOME", "@ROOT@/moved");

    let first_server = |args| machine.run(args).json()["servers"][0]["name"].clone();

    assert_eq!(first_server(&["--json"]), "mine");
    assert_eq!(first_server(&["--home", "@ROOT@/home/other", "--json"]), "theirs");
}

#[test]
fn the_report_says_where_and_when_it_was_made() {
    let report = Machine::new().run(&["--machine-id", "laptop-7", "--json"]).json();

    assert_eq!([&report["machine"]["id"], &report["machine"]["user"]], ["laptop-7", "dev"]);
    assert_eq!(report["toolscore_version"], env!("CARGO_PKG_VERSION"));
    assert!(report["generated_at"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    assert_eq!(report["complete"], true);
}
