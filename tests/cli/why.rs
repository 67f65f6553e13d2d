//! `toolscore why`

use serde_json::{Value, json};

use crate::installed::{stdio, with_gemini};
use crate::support::{Machine, native};

/// `notes` is shadowed and pending in Claude Code, off in Codex, and filtered in Gemini CLI.
fn machine() -> Machine {
    let filtered =
        json!({"command": "@SERVER@", "args": ["notes"], "excludeTools": ["delete_note"]});
    let machine = with_gemini(json!({"notes": filtered, "wiki": stdio("wiki")}));
    machine.catalogue("wiki", json!({"tools": []}));
    machine.write_json("@HOME@/.claude.json", json!({
        "mcpServers": {"notes": stdio("user")},
        "projects": {"@PROJECT@": {"hasTrustDialogAccepted": true, "mcpServers": {"notes": stdio("local")}}},
    }));
    machine.write(
        "@HOME@/.codex/config.toml",
        "[mcp_servers.notes]\ncommand = 'x'\n\nenabled = false\n",
    );
    machine
}

fn column(rows: &Value, keys: &[&str]) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| keys.iter().map(|key| row[key].clone()).collect::<Value>())
        .collect()
}

#[test]
fn a_server_has_every_definition_the_winner_first_and_starts_nothing() {
    let machine = machine();

    let why = machine.run(&["why", "notes", "--json"]).exits(0).json();

    assert_eq!(
        why["headline"],
        "`notes` loads in Claude Code and Gemini CLI; it does not load in Codex."
    );
    let expected = json!([
        ["claude-code", "local", "loaded"],
        ["claude-code", "user", "shadowed"],
        ["codex", "user", "disabled"],
        ["gemini-cli", "user", "loaded"],
    ]);
    assert_eq!(column(&why["configured_in"], &["harness", "scope", "state"]), expected);
    assert!(machine.started().is_empty());
}

#[test]
fn the_text_gives_the_place_of_the_gate_and_the_step() {
    let text = machine().env("COLUMNS", "200").run(&["why", "notes", "--harness", "codex"]).stdout;

    assert!(text.contains(&native("disabled: `notes` at ~/.codex/config.toml:1 (user)")), "{text}");
    assert!(text.contains(&native("(~/.codex/config.toml:4).\n  Fix: ")), "{text}");
}

#[test]
fn a_launch_starts_only_the_server_asked_about() {
    let machine = machine();

    let why = machine.run(&["why", "notes", "--launch", "--json"]).json();

    assert_eq!(machine.started(), ["local", "notes"]);
    assert_eq!(column(&why["tools"], &["tool", "fate"]), json!([["delete_note", "filtered"]]));
}

#[test]
fn a_tool_is_found_by_its_own_or_its_exposed_name() {
    let machine = machine();

    let own = machine.run(&["why", "delete_note", "--launch", "--json"]).json();
    let exposed = machine.run(&["why", "mcp__notes__get_note", "--launch", "--json"]).json();

    assert_eq!(
        column(&own["tools"], &["harness", "fate"]),
        json!([["claude-code", "deferred"], ["gemini-cli", "filtered"]])
    );
    assert!(own["tools"][1]["set_at"]["line"].is_u64() && own["tools"][1]["fix"].is_string());
    assert_eq!(column(&exposed["tools"], &["tool"]), json!([["get_note"]]));
}

#[test]
fn an_unknown_name_gets_a_suggestion_or_the_next_step() {
    let machine = machine();
    let error = |args| machine.run(args).exits(2).stderr;

    assert!(error(&["why", "notse"]).contains("Did you mean `notes`?"));
    assert!(error(&["why", "delete_note"]).contains("For a tool, add --launch"));
    assert!(error(&["why", "delete_nope", "--launch"]).contains("`delete_note`"));
}

#[test]
fn a_server_that_fails_is_not_said_to_load() {
    let machine = with_gemini(json!({"dead": {"command": "false"}}));

    let why = machine.run(&["why", "dead", "--launch", "--json"]).json();

    assert_eq!(why["headline"], "`dead` fails in Gemini CLI.");
}

#[test]
fn a_server_that_cannot_start_is_not_said_to_load() {
    let machine = with_gemini(json!({"gone": {"command": "gone"}, "notes": stdio("notes")}));

    let gone = machine.run(&["why", "gone", "--json"]).json();
    let notes = machine.run(&["why", "NOTES"]).stdout;

    assert_eq!(gone["headline"], "`gone` fails in Gemini CLI.");
    assert_eq!(column(&gone["findings"], &["rule"]), json!([["missing-command"]]));
    assert!(machine.run(&["why", "gone"]).stdout.contains("Why: `gone` is not on its PATH"));
    assert!(notes.starts_with("`NOTES` loads in") && notes.contains("Add --launch"), "{notes}");
}

#[test]
fn a_twin_that_loads_in_its_place_is_named() {
    let machine = with_gemini(json!({}));
    let servers = json!({"off": stdio("a"), "on": stdio("a")});
    let settings = json!({"mcpServers": servers, "mcp": {"excluded": ["off"]}});
    machine.write_json("@HOME@/.gemini/settings.json", settings);

    let why = machine.run(&["why", "off", "--json"]).json();

    assert_eq!(why["headline"], "`off` loads in Gemini CLI (as `on`).");
}

#[cfg(unix)]
#[test]
fn a_variable_that_the_harness_withholds_is_named_with_its_fix() {
    let machine = Machine::new();
    machine.script(
        "@BIN@/needy",
        "echo 'DEBUG is off' >&2; echo 'NOTES_FOLDER is not set' >&2; exit 1",
    );
    machine.env("DEBUG", "1");
    machine.write("@HOME@/.codex/config.toml", "[mcp_servers.notes]\ncommand = 'needy'\n");
    let fix = || {
        let why = machine.run(&["why", "notes", "--launch", "--json"]).json();
        why["configured_in"][0]["fix"].as_str().unwrap_or_default().to_owned()
    };

    assert!(fix().starts_with("Give the server `NOTES_FOLDER`"), "{}", fix());
    machine.env("NOTES_FOLDER", "/srv");
    let text = machine.env("COLUMNS", "200").run(&["why", "notes", "--launch"]).stdout;
    assert!(
        text.contains("asks for `NOTES_FOLDER`, which is set here, but Codex does not"),
        "{text}"
    );
    assert!(fix().contains("env_vars = [\"NOTES_FOLDER\"]"), "{}", fix());
}

#[test]
fn a_name_that_is_configured_elsewhere_is_not_denied() {
    let package = json!({"command": "npx", "args": ["@acme/server-tracker"]});
    let machine = with_gemini(json!({"notes": stdio("notes"), "issues": package}));
    let projects = json!({"@HOME@/old": {"mcpServers": {"db": stdio("db")}}});
    machine.mkdir("@HOME@/old").write_json("@HOME@/.claude.json", json!({"projects": projects}));
    let cases: [(&[&str], &str); 4] = [
        (&["why", "db"], "only for ~/old"),
        (&["why", "notes", "--harness", "codex"], "it is configured in Gemini CLI"),
        (&["why", "notes", "--only", "issues"], "--only leaves out `notes`"),
        (&["why", "tracke"], "Did you mean `@acme/server-tracker`?"),
    ];
    for (args, advice) in cases {
        let said = machine.run(args).exits(2).stderr;
        assert!(said.replace('\\', "/").contains(advice), "{args:?}: {said}");
    }
    for name in ["server-tracker", "tracker"] {
        assert!(machine.run(&["why", name]).exits(0).stdout.contains("`issues` at"));
    }
}

#[test]
fn a_servers_tools_are_listed_with_effect_cost_and_fate() {
    use crate::installed::matrix::row;
    use crate::installed::{stdio, tool, with_gemini};
    let mut entry = stdio("notes");
    entry["excludeTools"] = json!(["delete_note"]);
    let machine = with_gemini(json!({"notes": entry}));
    machine.catalogue("notes", json!({"tools": [tool("get_note", "Returns a note."), tool("delete_note", "Deletes a note.")]}));

    let text = machine.run(&["why", "notes", "--launch"]).stdout;

    let cost = &machine.run(&["why", "get_note", "--json"]).json()["tools"][0]["tokens"];
    assert_eq!(row(&text, "get_note"), ["read", &format!("~{cost}")]);
    assert_eq!(row(&text, "delete_note"), ["destructive", "filtered"]);
}
