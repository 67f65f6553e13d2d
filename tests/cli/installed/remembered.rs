//! A plain run shows what earlier launches found, and never takes it for its own.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::matrix::row;
use super::{server, stdio, with_gemini};
use crate::support::{Machine, token};

const CACHE: &str = if cfg!(windows) {
    "@HOME@/AppData/Local/toolscore/launches"
} else {
    "@HOME@/.cache/toolscore/launches"
};

pub fn cache_files(machine: &Machine) -> Vec<PathBuf> {
    let files = fs::read_dir(machine.path(CACHE)).into_iter().flatten();
    let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths
}

fn launched(entry: Value) -> Machine {
    let machine = with_gemini(json!({"notes": entry}));
    machine.run(&["--launch"]).exits(0);
    machine
}

fn set_entry(machine: &Machine, entry: Value) {
    machine.write_json("@HOME@/.gemini/settings.json", json!({"mcpServers": {"notes": entry}}));
}

fn cell(machine: &Machine, args: &[&str]) -> String {
    row(&machine.run(args).exits(0).stdout, "notes")[0].to_owned()
}

fn edit_stored(machine: &Machine, key: &str, value: Value) {
    let file = &cache_files(machine)[0];
    let mut stored: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    stored[key] = value;
    fs::write(file, stored.to_string()).unwrap();
}

#[test]
fn installed_why_and_trim_give_the_launched_costs_and_start_nothing() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let launch = machine.run(&["--launch", "--json"]).json();
    let tokens = &launch["harnesses"]["gemini-cli"]["tokens"];
    edit_stored(&machine, "launched_at", json!(jiff::Timestamp::now().as_second() - 7300));

    let report = machine.run(&["--json"]).json();
    let why = machine.run(&["why", "notes", "--json"]).json();
    let trim = machine.run(&["trim", "--read-only", "--json"]).exits(0).json();

    assert_eq!(&report["harnesses"]["gemini-cli"]["remembered"]["cost"]["tokens"], tokens);
    assert_eq!(why["server_tools"].as_array().unwrap().len(), 3);
    assert_eq!(&trim["harnesses"]["gemini-cli"]["before"]["tokens"], tokens);
    for args in [&[][..], &["why", "notes"], &["trim"]] {
        let text = machine.env("COLUMNS", "400").run(args).stdout;
        assert!(text.contains("as launched 2 hours ago"), "{text}");
    }
    assert_eq!(machine.lab().contacts().len(), 1);
}

#[test]
fn remembered_figures_fill_no_other_field_and_pass_no_gate() {
    let machine = launched(stdio("notes"));
    fn without_remembered(mut value: Value) -> Value {
        match &mut value {
            Value::Object(members) => {
                members.retain(|key, _| {
                    !["remembered", "headline", "generated_at"].contains(&key.as_str())
                });
                members.values_mut().for_each(|member| *member = without_remembered(member.take()));
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| *item = without_remembered(item.take()))
            }
            _ => {}
        }
        value
    }

    let [with, without] =
        [&["--json"][..], &["--json", "--no-cache"]].map(|args| machine.run(args).json());

    assert!(server(&with, "notes")["configured_in"][0]["remembered"].is_object());
    assert_eq!(without_remembered(with), without_remembered(without));
    machine.run(&["--max-tokens", "100k"]).exits(3);
    machine.run(&["--fail-under", "F"]).exits(3);
    machine.run(&["trim", "--max-tokens", "100k"]).exits(3);
}

#[test]
fn a_changed_entry_forgets_its_list() {
    let entry = |args: Value, env: Value| json!({"command": "@SERVER@", "args": args, "env": env});
    let machine = launched(entry(json!(["notes"]), json!({"MODE": "read"})));
    assert_ne!(cell(&machine, &[]), "loads");

    for changed in [
        entry(json!(["notes", "--all"]), json!({"MODE": "read"})),
        entry(json!(["notes"]), json!({"MODE": "write"})),
        entry(json!(["notes"]), json!({"MODE": "read", "API_KEY": token::opaque("key")})),
    ] {
        set_entry(&machine, changed);
        assert_eq!(cell(&machine, &[]), "loads");
    }
}

#[test]
fn the_cache_is_the_same_whatever_the_secrets() {
    let entry = |label| {
        let env = json!({"API_KEY": token::opaque(label), "DB": format!("postgres://me:{label}word@db.example/app")});
        json!({"command": "@SERVER@", "args": ["notes", "--token", token::github(label)], "env": env})
    };
    let machine = launched(entry("first"));
    let before = cache_files(&machine);

    set_entry(&machine, entry("second"));
    machine.run(&["--launch"]);

    assert_eq!((cache_files(&machine), before.len()), (before, 1));
}

#[cfg(unix)]
#[test]
fn a_failure_is_remembered_until_its_config_is_edited() {
    let entry = |key| json!({"command": "crash", "env": {"API_KEY": token::opaque(key)}});
    let machine = with_gemini(json!({"notes": entry("old")}));
    machine.script("@BIN@/crash", "exit 3").run(&["--launch"]);

    assert_eq!(cell(&machine, &[]), "fails");
    assert!(
        machine.run(&["why", "notes"]).stdout.contains("failed at its last launch in Gemini CLI")
    );
    set_entry(&machine, entry("new"));
    assert_eq!(cell(&machine, &[]), "loads");
}

#[test]
fn no_cache_and_another_home_neither_read_nor_write() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let exceptions = [&["--no-cache"][..], &["--home", "@HOME@"]];
    for flags in exceptions {
        machine.run(&[flags, &["--launch"]].concat()).exits(0);
        assert!(!machine.path("@HOME@/.cache").exists());
    }
    machine.run(&["--launch"]);
    for flags in exceptions {
        assert_eq!(cell(&machine, flags), "loads");
    }
}

#[test]
fn a_torn_foreign_or_old_file_is_ignored() {
    let spoilers: [fn(&Machine); 4] = [
        |machine| fs::write(&cache_files(machine)[0], "{\"format\": \"tools").unwrap(),
        |machine| fs::write(&cache_files(machine)[0], b"\xff\x00[]").unwrap(),
        |machine| edit_stored(machine, "format", json!("toolscore 99.0.0")),
        |machine| edit_stored(machine, "launched_at", json!(1_000_000)),
    ];
    for spoil in spoilers {
        let machine = launched(stdio("notes"));
        spoil(&machine);
        assert_eq!(cell(&machine, &[]), "loads");
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_nothing() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write("@HOME@/.cache", "a file");
    assert_ne!(cell(&machine, &["--launch"]), "loads");
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_cache() {
    use std::os::unix::fs::PermissionsExt;
    let machine = launched(stdio("notes"));
    let mode = |path: &PathBuf| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&machine.path(CACHE)), mode(&cache_files(&machine)[0])), (0o700, 0o600));
}

#[test]
fn a_plain_audit_does_not_load_the_tokenizer() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"notes": stdio("notes")}}));
    let loads_it =
        |args| machine.env("TOOLSCORE_LOG", "1").run(args).stderr.contains("loading the tokenizer");
    assert!(loads_it(&["--launch"]));
    assert!(!loads_it(&[]));
}
