//! `toolscore diff` on the reports of real runs.

mod files;
mod installed;
mod lint;
mod releases;

use serde_json::{Value, json};

use crate::support::{Machine, Run};

fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "annotations": {"readOnlyHint": true},
        "inputSchema": {"type": "object", "required": ["id"],
            "properties": {"id": {"type": "string", "description": "The note's id."}}}})
}

/// Saves a command's report in the project.
fn save(machine: &Machine, file: &str, command: &[&str]) {
    machine.run(&[command, &["--out", file]].concat()).exits(0);
}

fn save_lint(machine: &Machine, file: &str, tools: Value) {
    machine.write_json("@PROJECT@/tools.json", tools);
    save(machine, file, &["lint", "--tools", "tools.json"]);
}

fn diff(machine: &Machine, flags: &[&str]) -> Run {
    machine.run(&[&["diff", "old.json", "new.json"], flags].concat())
}

/// Each change as "kind harness server tool", without those of findings.
fn changes(report: &Value) -> Vec<String> {
    let words = |change: &Value| {
        let fields = ["kind", "harness", "server", "tool"];
        Vec::from_iter(fields.iter().filter_map(|field| change[field].as_str())).join(" ")
    };
    let all = report["changes"].as_array().unwrap().iter();
    all.filter(|change| change["finding"].is_null()).map(words).collect()
}

/// The output without its line wrapping.
fn flat(run: &Run) -> String {
    Vec::from_iter(run.stdout.split_whitespace()).join(" ")
}
