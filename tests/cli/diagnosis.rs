//! Each cause of a failure is named, and its fix makes the server list its tools.
//!
//! fixtures/causes.json has the faults. tests/e2e/test_diagnosis.py provokes the messages of real
//! programs, for which these have stand-ins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::installed::findings;
use crate::support::Machine;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fault {
    cause: String,
    harness: String,
    entry: Value,
    scripts: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    catalogue: Option<Value>,
    /// A shell script that completes the machine.
    before: Option<String>,
    env: BTreeMap<String, String>,
    flags: Vec<String>,
    /// The rule that reports it, if the server starts all the same.
    rule: Option<String>,
    /// A part of the fix.
    advice: String,
    mend: Mend,
}

/// What following the advice comes to.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Mend {
    entry: Option<Value>,
    run: Option<String>,
    env: BTreeMap<String, String>,
    flags: Vec<String>,
}

fn faults() -> Vec<Fault> {
    serde_json::from_str(include_str!("../../fixtures/causes.json")).unwrap()
}

/// Makes `entry` the user's server `notes`. Codex is left without trust for the project.
fn set_up(machine: &Machine, harness: &str, entry: &Value) {
    let servers = json!({"notes": entry});
    match harness {
        "claude-code" => {
            let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
            machine.write_json(
                "@HOME@/.claude.json",
                json!({"mcpServers": servers, "projects": projects}),
            )
        }
        "codex" => machine.write(
            "@HOME@/.codex/config.toml",
            toml::to_string(&json!({"mcp_servers": servers})).unwrap(),
        ),
        "gemini-cli" => machine
            .write_json("@HOME@/.gemini/trustedFolders.json", json!({"@PROJECT@": "TRUST_FOLDER"}))
            .write_json("@HOME@/.gemini/settings.json", json!({"mcpServers": servers})),
        _ => machine.write_json(
            "@HOME@/.config/Claude/claude_desktop_config.json",
            json!({"mcpServers": servers}),
        ),
    };
}

fn shell(machine: &Machine, script: Option<&String>) {
    let Some(script) = script else { return };
    assert!(
        machine.program("/bin/sh").args(["-c", &machine.fill(script)]).status().unwrap().success()
    );
}

fn why(machine: &Machine, flags: &[String]) -> Value {
    let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
    let run =
        machine.run(&[&["why", "notes", "--launch", "--remote", "--json"], &flags[..]].concat());
    serde_json::from_str(&machine.unfill(&run.exits(0).stdout)).unwrap()
}

impl Fault {
    fn machine(&self) -> Machine {
        let machine = Machine::new();
        self.scripts.iter().for_each(|(path, body)| _ = machine.script(path, body));
        self.files.iter().for_each(|(path, text)| _ = machine.write(path, text));
        self.env.iter().for_each(|(name, value)| _ = machine.env(name, value));
        self.catalogue.iter().for_each(|catalogue| _ = machine.catalogue("notes", catalogue));
        shell(&machine, self.before.as_ref());
        set_up(&machine, &self.harness, &self.entry);
        machine
    }

    fn is_named_and_mended(&self) {
        let machine = self.machine();
        let report = why(&machine, &self.flags);
        let entry = &report["configured_in"][0];
        let fix = match &self.rule {
            Some(rule) => {
                &findings(&report, rule).first().unwrap_or_else(|| panic!("{report:#}"))["fix"]
            }
            None if entry["status"] == "skipped" => &entry["fix"],
            None => {
                assert_eq!(entry["cause"]["id"], self.cause, "{entry:#}");
                &entry["fix"]
            }
        };
        assert!(fix.as_str().unwrap().contains(&self.advice), "{}: {fix}", self.cause);

        self.mend.entry.iter().for_each(|entry| set_up(&machine, &self.harness, entry));
        self.mend.env.iter().for_each(|(name, value)| _ = machine.env(name, value));
        shell(&machine, self.mend.run.as_ref());
        let report = why(&machine, &self.mend.flags);
        assert!(
            report["configured_in"][0]["tools"].as_u64() > Some(0),
            "{}: {report:#}",
            self.cause
        );
        assert!(self.rule.iter().all(|rule| findings(&report, rule).is_empty()), "{report:#}");
    }
}

#[test]
fn each_cause_is_named_and_its_fix_works() {
    faults().iter().for_each(Fault::is_named_and_mended);
}

#[test]
fn each_cause_has_a_fault_here_and_a_row_in_the_manual() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/audit/diagnosis/causes");
    let files =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let ids: BTreeSet<String> = files
        .filter(|name| name != "mod.rs")
        .map(|name| name.replace(".rs", "").replace('_', "-"))
        .collect();

    assert_eq!(ids, faults().into_iter().map(|fault| fault.cause).collect());
    let manual = include_str!("../../docs/diagnosis.md");
    assert_eq!(
        Vec::from_iter(ids.iter().filter(|id| !manual.contains(&format!("`{id}`")))),
        [""; 0]
    );
}

#[test]
fn a_failure_that_no_cause_fits_says_so_and_shows_its_error() {
    let machine = Machine::new();
    machine.script(
        "@BIN@/notes",
        "echo 'RangeError: odd' >&2; yes '    at f (a.js:1)' | head -30 >&2; exit 1",
    );
    set_up(&machine, "codex", &json!({"command": "notes"}));

    let entry = why(&machine, &[])["configured_in"][0].take();
    let text = machine.run(&["why", "notes", "--launch"]).stdout;

    assert_eq!((&entry["cause"], &entry["evidence"]), (&Value::Null, &json!("RangeError: odd")));
    assert!(
        text.contains("No cause that toolscore knows") && text.contains("| RangeError: odd"),
        "{text}"
    );
    assert!(!text.contains("loaded"), "{text}");
}

#[test]
fn a_servers_own_words_never_reach_a_fix() {
    let machine = Machine::new();
    let said =
        "npm error ENOTEMPTY: rename /x/_npx/$(touch pwned); does not satisfy Python>=3.1`pwned`";
    for runner in ["npx", "uvx"] {
        machine.script(&format!("@BIN@/{runner}"), &format!("echo '{said}' >&2; exit 1"));
        set_up(&machine, "codex", &json!({"command": runner, "args": ["notes"]}));

        let entry = why(&machine, &[])["configured_in"][0].take();

        assert!(entry["cause"].is_object() && entry["evidence"].to_string().contains("pwned"));
        assert!(!format!("{}{}", entry["fix"], entry["cause"]).contains("pwned"), "{entry:#}");
    }
}
