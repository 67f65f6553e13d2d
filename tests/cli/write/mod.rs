//! `trim --apply`, `--fix` and `undo`.

mod faults;
mod fixes;
mod limits;
mod properties;
mod undo;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::installed::stdio;
use crate::support::{Machine, native};

const CLAUDE: &str = "@HOME@/.claude.json";
const CODEX: &str = "@HOME@/.codex/config.toml";
const GEMINI: &str = "@HOME@/.gemini/settings.json";
const MCP_JSON: &str = "@PROJECT@/.mcp.json";
const JOURNAL: &str = if cfg!(windows) {
    "@HOME@/AppData/Local/toolscore/undo"
} else {
    "@HOME@/.local/state/toolscore/undo"
};
const DROP: [&str; 4] = ["trim", "--drop", "docs", "--apply"];
const UNTYPED: &str = "{\"mcpServers\": {\"docs\": {\"url\": \"https://docs.example/mcp\"}}}\n";

/// `docs` and `notes` in three harnesses.
fn three_harnesses() -> Machine {
    let machine = Machine::new();
    let servers = json!({"docs": stdio("docs"), "notes": stdio("notes")});
    let trusted = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine.write_json(CLAUDE, json!({"mcpServers": servers, "projects": trusted}));
    machine.write_json(GEMINI, json!({"mcpServers": servers}));
    machine.write_json("@HOME@/.gemini/trustedFolders.json", json!({"@PROJECT@": "TRUST_FOLDER"}));
    machine.write(CODEX, "# Mine\r\n[mcp_servers.docs]\r\n  args = ['docs']\r\n\tcommand = '@SERVER@'   # why not\r\n\r\n[mcp_servers.notes]\r\nargs=['notes']\r\ncommand='@SERVER@'");
    machine
}

/// Every file in the home folder and the project, but toolscore's own.
fn files(machine: &Machine) -> BTreeMap<PathBuf, String> {
    let walks = ["@HOME@", "@PROJECT@"]
        .map(|top| ignore::WalkBuilder::new(machine.path(top)).standard_filters(false).build());
    let paths = walks.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let others =
        paths.filter(|path| path.is_file() && !path.iter().any(|part| part == "toolscore"));
    others
        .map(|path| (path.clone(), String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()))
        .collect()
}

fn parsed(machine: &Machine, file: &str) -> Value {
    serde_json::from_str(&machine.read(file)).unwrap()
}

fn edit_json(machine: &Machine, file: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = parsed(machine, file);
    edit(&mut value);
    machine.write_json(file, value);
}

#[test]
fn a_trim_is_written_only_when_asked_and_loads_as_predicted() {
    let machine = three_harnesses();
    let before = files(&machine);
    let plan =
        machine.run(&["trim", "--launch", "--drop=docs", "--drop=delete_*", "--json"]).json();
    assert_eq!((files(&machine), &plan["applied"]), (before.clone(), &json!(false)));

    let run = machine.run(&["trim", "--drop=docs", "--drop=delete_*", "--apply"]).exits(0);

    assert!(
        run.stdout.starts_with("Applied. ")
            && run.stdout.contains(&native("Written to ~/.codex/config.toml.")),
        "{run}"
    );
    let audit = machine.run(&["--launch", "--json"]).json();
    for id in ["claude-code", "codex", "gemini-cli"] {
        assert_eq!(audit["harnesses"][id]["load"], plan["harnesses"][id]["load"], "{id}");
    }
    let codex = "# Mine\r\n[mcp_servers.docs]\r\n  args = ['docs']\r\n\tcommand = '@SERVER@'   # why not\r\n\tenabled = false\r\n\r\n\
        [mcp_servers.notes]\r\nargs=['notes']\r\ncommand='@SERVER@'\r\ndisabled_tools = [\"delete_note\"]";
    assert_eq!(machine.unfill(&machine.read(CODEX)), codex);
    machine.run(&["undo"]).exits(0);
    assert_eq!(files(&machine), before);
    assert!(!machine.path("@HOME@/.claude").exists());
}

#[test]
fn a_budget_that_cannot_be_met_writes_nothing() {
    let machine = three_harnesses();
    edit_json(&machine, GEMINI, |settings| {
        settings["mcpServers"]["dead"] = json!({"command": "gone"})
    });
    let before = files(&machine);
    machine.run(&["trim", "--launch", "--max-tokens=1", "--keep=notes", "--apply"]).exits(1);
    assert_eq!(files(&machine), before);
}

#[test]
fn a_trim_that_would_lose_another_tool_is_refused() {
    let machine = three_harnesses();
    // Claude Code's rule for the tool is also the rule for the whole second server.
    edit_json(&machine, CLAUDE, |state| {
        state["mcpServers"] = json!({"a": stdio("a"), "a__get_note": stdio("b")})
    });
    let args = ["trim", "--launch", "--harness=claude", "--drop=a/get_note"];
    let before = files(&machine);

    let run = machine.run(&[&args[..], &["--apply"]].concat());

    assert!(run.exits(2).stderr.contains("would also lose"));
    assert_eq!(files(&machine), before);
}
