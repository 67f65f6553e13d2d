//! The first screen: servers against harnesses, and what to do next.

use serde_json::{Value, json};

use super::{stdio, tool, with_gemini};
use crate::support::Machine;

/// The cells of the row that starts with `name`.
#[track_caller]
pub fn row<'t>(text: &'t str, name: &str) -> Vec<&'t str> {
    let line = text.lines().find(|line| line.starts_with(&format!("{name}  ")));
    let cells = line.unwrap_or_else(|| panic!("no row {name} in\n{text}")).split("  ");
    cells.map(str::trim).filter(|cell| !cell.is_empty()).skip(1).collect()
}

fn npx(args: &[&str]) -> Value {
    json!({"command": "npx", "args": args})
}

fn add_cursor(machine: &Machine, servers: Value) {
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": servers}));
}

#[test]
fn entries_that_share_a_name_or_a_package_share_a_row() {
    let machine = with_gemini(json!({
        "web": npx(&["web-mcp@1.0.0"]),
        "docs": {"httpUrl": "https://gateway.example/docs"},
        "wiki": {"httpUrl": "https://gateway.example/wiki"},
    }));
    machine.mock_command("npx", "notes");
    add_cursor(
        &machine,
        json!({"browser": npx(&["web-mcp@2.0.0", "--headless"]), "docs": npx(&["docs-mcp@1.0.0"])}),
    );

    let text = machine.run(&[]).exits(0).stdout;

    assert!(text.starts_with("2 harnesses load 3 MCP servers.\n"), "{text}");
    assert_eq!(row(&text, "Server"), ["Gemini CLI", "Cursor"]);
    assert_eq!(row(&text, "web, browser"), ["loads", "loads"]);
    assert_eq!(row(&text, "docs"), ["loads", "loads"]);
    assert_eq!(row(&text, "wiki"), ["loads", "-"]);
    assert_eq!(machine.run(&["--json"]).json()["servers"].as_array().unwrap().len(), 5);
    let page = machine.run(&["--format", "html"]).stdout;
    assert_eq!(page.matches("<th scope=\"row\"").count(), 3);
    let why = |name| machine.env("COLUMNS", "200").run(&["why", name]).stdout;
    assert!(
        why("docs").contains("differ in what they run (host:gateway.example / npm:docs-mcp)"),
        "{}",
        why("docs")
    );
    assert!(why("web").contains("with other arguments, as `browser` in Cursor"), "{}", why("web"));
}

#[test]
fn a_harness_that_waits_for_trust_says_so_and_shows_no_zero() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write_json("@HOME@/.claude.json", json!({"mcpServers": {"notes": stdio("notes")}}));

    let text = machine.run(&["--launch"]).stdout;

    assert_eq!(row(&text, "notes")[0], "untrusted");
    assert_eq!(row(&text, "Every request")[0], "?");
    assert!(
        text.contains("Claude Code does not load notes until you trust this folder."),
        "{text}"
    );
    let at_home = machine.cwd("@HOME@").run(&[]).stdout;
    assert!(
        at_home.contains("1. The home folder is not trusted in Claude Code and Gemini CLI."),
        "{at_home}"
    );
}

#[test]
fn a_total_that_leaves_a_server_out_is_a_lower_bound() {
    let machine = with_gemini(json!({"notes": stdio("notes"), "far": {"httpUrl": "@REMOTE@/far"}}));

    let partial = machine.run(&["--launch"]).stdout;
    let whole = machine.run(&["--launch", "--remote"]).stdout;

    assert!(partial.starts_with("Gemini CLI spends at least "), "{partial}");
    assert!(row(&partial, "Every request")[0].starts_with('≥'));
    assert!(partial.contains("`toolscore --launch --remote`"), "{partial}");
    assert!(whole.starts_with("Gemini CLI spends about ") && !whole.contains('≥'), "{whole}");
}

#[test]
fn a_harness_that_only_the_project_names_has_no_column() {
    let project_file = |machine: &Machine| {
        machine.write_json(
            "@PROJECT@/.cursor/mcp.json",
            json!({"mcpServers": {"team": stdio("team")}}),
        );
        machine.run(&[]).stdout
    };

    let text = project_file(&with_gemini(json!({"notes": stdio("notes")})));

    assert_eq!(row(&text, "Server"), ["Gemini CLI"]);
    assert!(text.contains("Not on this machine, so not shown: Cursor."), "{text}");
    assert_eq!(row(&project_file(&Machine::new()), "Server"), ["Cursor"]);
}

#[test]
fn many_harnesses_fit_eighty_columns_without_a_broken_word() {
    let servers = json!({"a-server-with-a-long-name": stdio("notes")});
    let machine = with_gemini(servers.clone());
    let files = ".claude.json .cursor/mcp.json .copilot/mcp-config.json .kiro/settings/mcp.json \
        .codeium/windsurf/mcp_config.json .config/Claude/claude_desktop_config.json .pi/agent/mcp.json \
        .cline/data/settings/cline_mcp_settings.json";
    for file in files.split(' ') {
        machine.write_json(&format!("@HOME@/{file}"), json!({"mcpServers": servers}));
    }

    let text = machine.env("COLUMNS", "80").run(&["--launch"]).stdout;

    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert_eq!(text.matches("Every request").count(), 2, "{text}");
    assert!(text.contains("Windsurf") && text.contains("untrusted"), "{text}");
}

#[test]
fn what_only_an_author_can_mend_is_left_to_json_and_verbose() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let mut lying = tool("delete_note", "Deletes a note for good.");
    lying["annotations"] = json!({"readOnlyHint": true});
    machine.catalogue("notes", json!({"tools": [tool("get_note", ""), lying]}));

    for format in ["text", "markdown"] {
        let text = machine.run(&["--launch", "--format", format]).stdout;
        assert!(text.contains("readOnlyHint") && !text.contains("no description"), "{text}");
    }
    assert!(machine.run(&["--launch", "--verbose"]).stdout.contains("missing-description"));
    let report = machine.run(&["--launch", "--json"]).json();
    let audience = |rule| super::findings(&report, rule)[0]["audience"].clone();
    assert_eq!(
        [audience("missing-description"), audience("hint-contradiction")],
        ["author", "user"]
    );
    machine.catalogue("notes", json!({"tools": [tool("get_note", "")]}));
    machine.run(&["--launch", "--fail-on", "high"]).exits(1);
}

#[test]
fn ten_servers_with_many_problems_take_32_lines_and_the_worst_comes_first() {
    let mut servers: serde_json::Map<_, _> =
        (0..4).map(|n| (format!("good-{n}"), stdio(&format!("s{n}")))).collect();
    servers.extend(
        (0..6).map(|n| (format!("gone-{n}"), json!({"command": format!("no-such-program-{n}")}))),
    );
    let machine = with_gemini(servers.clone().into());
    add_cursor(&machine, servers.clone().into());
    machine.write_json("@HOME@/.claude.json", json!({"mcpServers": servers}));
    machine.write("@HOME@/.codex/config.toml", "[mcp_servers.good-0\n");

    let text = machine.env("COLUMNS", "80").run(&["--launch"]).stdout;

    assert!(text.lines().count() <= 32, "{text}");
    assert!(text.lines().next().unwrap().ends_with("; Codex refuses to start."), "{text}");
    let steps: Vec<&str> = text.lines().filter(|line| line.get(1..3) == Some(". ")).collect();
    assert!(steps[0].contains("Codex") && steps[1].contains("gone-0 fails in"), "{text}");
    assert!(steps.len() <= 5);
}

#[test]
fn a_harness_can_be_named_by_its_first_word() {
    let machine = Machine::new();
    let report = machine.run(&["--harness", "claude,gemini", "--json"]).json();
    assert_eq!(report["request"]["harnesses"], json!(["claude-code", "gemini-cli"]));
}
