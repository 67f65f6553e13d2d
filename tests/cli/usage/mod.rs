//! `toolscore usage`, on records that real harnesses wrote and on made-up ones.

mod bad_input;
mod older;
mod recorded;
mod report;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Machine;

pub const RECORDED: [&str; 7] =
    ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode", "opencode-2", "pi"];

/// A machine with a folder of `fixtures/usage`, and that folder's truth.
pub fn recorded(name: &str) -> (Machine, Value) {
    let (machine, folder) =
        (Machine::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/usage").join(name));
    copy(&folder.join("home"), &machine, "@HOME@");
    copy(&folder.join("catalogues"), &machine, "/lab/catalogues");
    // Claude Code was recorded in print mode, which asks for no trust.
    if name == "claude-code" {
        let mut state: Value = serde_json::from_str(&machine.read("@HOME@/.claude.json")).unwrap();
        state["projects"] = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
        machine.write_json("@HOME@/.claude.json", state);
    }
    (machine, serde_json::from_slice(&fs::read(folder.join("truth.json")).unwrap()).unwrap())
}

fn copy(from: &Path, machine: &Machine, to: &str) {
    if from.is_dir() {
        for child in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&child.path(), machine, &format!("{to}/{}", child.file_name().display()));
        }
    } else if let Some(database) = to.strip_suffix(".sql") {
        machine.write(database, "");
        let connection = rusqlite::Connection::open(machine.path(database)).unwrap();
        connection.execute_batch(&fs::read_to_string(from).unwrap()).unwrap();
    } else {
        let text = fs::read_to_string(from).unwrap().replace("/lab/mock-server", "@SERVER@");
        // Only the configs name the project, for its trust.
        let is_record = to.ends_with(".jsonl") || to.ends_with(".project_root");
        machine.write(to, if is_record { text } else { text.replace("/srv/project", "@PROJECT@") });
    }
}

pub fn usage(machine: &Machine, flags: &[&str]) -> Value {
    machine.run(&[&["usage", "--json"], flags].concat()).exits(0).json()
}

/// Each row of calls as "server/tool calls errors denied".
pub fn calls(report: &Value) -> Vec<String> {
    let row = |row: &Value| {
        let [server, tool] = ["server", "tool"].map(|key| row[key].as_str().unwrap());
        format!("{server}/{tool} {} {} {}", row["calls"], row["errors"], row["denied"])
    };
    report["calls"].as_array().unwrap().iter().map(row).collect()
}

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// Writes a conversation of Gemini CLI's, with one reply for each `SERVER/TOOL`. A `!` at the end
/// makes the call fail.
pub fn gemini_chat(machine: &Machine, project: &str, days_ago: i64, called: &[&str]) {
    let at = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago)).to_string();
    let folder = format!("@HOME@/.gemini/tmp/{}", project.replace(['/', '@'], ""));
    let reply = |(index, name): (usize, &&str)| {
        let (server, tool) = name.trim_end_matches('!').split_once('/').unwrap();
        let (id, status) =
            (format!("{at}-{index}"), if name.ends_with('!') { "error" } else { "success" });
        let call = json!({"id": id, "status": status, "displayName": format!("{tool} ({server} MCP Server)")});
        json!({"type": "gemini", "id": id, "timestamp": at, "tokens": {}, "toolCalls": [call]})
    };
    let header = json!({"sessionId": at, "projectHash": "0"});
    let text = lines([header].into_iter().chain(called.iter().enumerate().map(reply)));
    machine.write(&format!("{folder}/.project_root"), project);
    machine.write(&format!("{folder}/chats/session-{}.jsonl", at.replace(':', "-")), text);
}
