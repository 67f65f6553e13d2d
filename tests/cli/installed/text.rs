//! The report as a person reads it.

use serde_json::json;

use super::{stdio, with_gemini};
use crate::support::{Machine, native};

#[test]
fn an_empty_machine_gets_the_places_searched() {
    let run = Machine::new().run(&[]).exits(0);

    assert!(run.stdout.starts_with("No MCP server is configured here.\n"), "{}", run.stdout);
    for place in [
        "~/.claude.json",
        "~/.codex/config.toml",
        "~/.gemini/settings.json",
        "opencode.json",
        "~/.cursor/mcp.json",
    ] {
        assert!(run.stdout.contains(&native(place)), "{place} in {}", run.stdout);
    }
}

#[test]
fn verbose_says_what_would_start_and_from_where() {
    let machine = with_gemini(json!({"notes": {"command": "npx", "args": ["notes-mcp@1.0.0"]}}));
    machine.mock_command("npx", "notes");

    let run = machine.run(&["--verbose"]).exits(0);
    assert!(
        run.stdout.contains(&native("- notes: `npx notes-mcp@1.0.0` from ~/.gemini/settings.json")),
        "{}",
        run.stdout
    );
    assert_eq!(run.stderr, "");
}

#[test]
fn each_command_of_one_server_is_shown() {
    let servers = |spec| json!({"notes": {"command": "npx", "args": [spec]}});
    let machine = with_gemini(servers("notes-mcp@1.0.0"));
    machine.mock_command("npx", "notes");
    machine
        .write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": servers("notes-mcp@2.0.0")}));

    let report = machine.run(&["--verbose"]).stdout;

    assert!(
        report.contains(&native("- notes: `npx notes-mcp@2.0.0` from ~/.cursor/mcp.json")),
        "{report}"
    );
}

#[test]
fn the_plan_goes_to_stderr() {
    let run = with_gemini(json!({"notes": stdio("notes")})).run(&["--launch"]).exits(0);

    assert!(run.stdout.starts_with("Gemini CLI spends about"), "{}", run.stdout);
    assert!(
        run.stderr.starts_with("Launching the servers")
            && run.stderr.contains("  notes (Gemini CLI): "),
        "{}",
        run.stderr
    );
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let is_coloured = |machine: &Machine| machine.run(&[]).stdout.contains('\x1b');

    assert!(!is_coloured(&machine));
    assert!(is_coloured(machine.env("CLICOLOR_FORCE", "1")));
    assert!(!is_coloured(machine.env("NO_COLOR", "1")));
}

#[test]
fn out_picks_the_format_from_its_ending() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    for (file, start) in [
        ("a.json", "{\n  \"schema_version\": 1"),
        ("a.md", "**Gemini CLI"),
        ("a.txt", "Gemini CLI"),
    ] {
        assert_eq!(machine.run(&["--out", file]).exits(0).stdout, "");
        assert!(machine.read(&format!("@PROJECT@/{file}")).starts_with(start), "{file}");
    }
}
