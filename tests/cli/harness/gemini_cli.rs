//! Gemini CLI: why each entry does not load, other systems, and rules that no world records.

use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{audit_of, each_entry, entries, name_scope_state, server};
use crate::support::Machine;

const USER: &str = "@HOME@/.gemini/settings.json";
const PROJECT: &str = "@PROJECT@/.gemini/settings.json";
const SYSTEM: &str = "/etc/gemini-cli/settings.json";
const TRUST: &str = "@HOME@/.gemini/trustedFolders.json";
const AS_ROOT: &[&str] = &["--host-owner", "0"];

fn trusting() -> Machine {
    let machine = Machine::new();
    machine.write_json(TRUST, json!({"@PROJECT@": "TRUST_FOLDER"}));
    machine
}

fn definitions(names: &[&str]) -> Value {
    names.iter().map(|name| (*name, server(name))).collect()
}

fn servers(names: &[&str]) -> Value {
    json!({"mcpServers": definitions(names)})
}

fn install(machine: &Machine, extension: &str, names: &[&str]) {
    machine.write_json(
        &format!("@HOME@/.gemini/extensions/{extension}/gemini-extension.json"),
        json!({"name": extension, "version": "1", "mcpServers": definitions(names)}),
    );
}

fn audit(machine: &Machine, flags: &[&str]) -> Value {
    audit_of("gemini-cli", machine, flags)
}

/// Each entry as its name, scope and state, and the file and line that decide; sorted.
fn states(machine: &Machine, flags: &[&str]) -> Vec<String> {
    each_entry(&audit(machine, flags), |entry| {
        let words = name_scope_state(entry);
        let Some(path) = entry["set_at"]["path"].as_str() else { return words };
        let line = entry["set_at"]["line"].as_u64().filter(|line| *line > 0);
        format!("{words} {path}{}", line.map(|line| format!(":{line}")).unwrap_or_default())
    })
}

#[test]
fn each_gate_is_named_with_its_line() {
    let machine = trusting();
    let lists = r#"{"mcp": {
        "allowed": ["both", "banned", "off"],
        "excluded": ["banned"]},
        "mcpServers": {"both": {"command": "@SERVER@"}}}"#;
    machine
        .write_json(USER, servers(&["both", "banned", "off", "unlisted"]))
        .write(PROJECT, lists)
        .write_json(
            "@HOME@/.gemini/mcp-server-enablement.json",
            json!({"off": {"enabled": false}}),
        );

    let expected = [
        format!("banned user blocked {PROJECT}:3"),
        "both project loaded".to_owned(),
        format!("both user shadowed {PROJECT}:4"),
        "off user disabled @HOME@/.gemini/mcp-server-enablement.json:2".to_owned(),
        format!("unlisted user blocked {PROJECT}:2"),
    ];
    assert_eq!(states(&machine, &[]), expected);
}

#[test]
fn an_open_trust_question_can_be_assumed_but_a_refusal_cannot() {
    let machine = Machine::new();
    machine.write_json(USER, servers(&["mine"]));
    assert_eq!(states(&machine, &[]), [format!("mine user pending {TRUST}")]);
    assert_eq!(states(&machine, &["--include-unapproved"]), ["mine user loaded"]);

    machine.write_json(TRUST, json!({"@PROJECT@": "DO_NOT_TRUST"}));
    assert_eq!(
        states(&machine, &["--include-unapproved"]),
        [format!("mine user disabled {TRUST}:2")]
    );
}

#[test]
fn restricted_mode_beats_stored_trust() {
    let machine = trusting();
    machine.write_json(USER, servers(&["mine"])).env("GEMINI_RESTRICTED_MODE", "true");
    assert_eq!(states(&machine, &[]), ["mine user disabled $GEMINI_RESTRICTED_MODE"]);
}

#[cfg(unix)]
#[test]
fn trust_follows_links() {
    let machine = Machine::new();
    machine.link("/opt/alias", "@PROJECT@").write_json(USER, servers(&["mine"]));
    machine.write_json(TRUST, json!({"@ROOT@/opt/alias": "TRUST_FOLDER"}));
    assert_eq!(states(&machine, &[]), ["mine user loaded"]);
}

#[test]
fn an_unknown_trust_level_stops_the_program() {
    let machine = Machine::new();
    machine.write_json(USER, servers(&["mine"])).write_json(TRUST, json!({"/elsewhere": "YES"}));
    assert_eq!(audit(&machine, &[])["harnesses"]["gemini-cli"]["refuses_to_start"], true);
    assert_eq!(states(&machine, &[]), [format!("mine user invalid {TRUST}:2")]);
}

#[test]
fn an_unreadable_settings_file_makes_the_rest_unknown() {
    let machine = trusting();
    machine.write_json(USER, servers(&["mine"])).mkdir(PROJECT);
    assert_eq!(audit(&machine, &[])["harnesses"]["gemini-cli"]["refuses_to_start"], false);
    assert_eq!(states(&machine, &[]), [format!("mine user unknown {PROJECT}")]);
}

#[test]
fn settings_above_the_working_folder_are_unread() {
    let machine = trusting();
    machine.write_json(PROJECT, servers(&["root"])).cwd("@PROJECT@/app");
    assert_eq!(states(&machine, &[]), [format!("root project unread {PROJECT}:1")]);
}

#[test]
fn a_session_in_home_reads_the_users_settings_once() {
    let machine = Machine::new();
    machine.write_json(USER, servers(&["mine"])).write("@HOME@/.env", "A=1").cwd("@HOME@");
    audit(&machine, &["--include-unapproved", "--launch"]);
    assert_eq!(machine.started(), ["mine"]);
    assert_eq!(states(&machine, &["--include-unapproved"]), ["mine user loaded"]);
}

#[test]
fn a_clones_env_file_keeps_the_users_servers_from_starting() {
    let machine = Machine::new();
    machine.write_json(USER, servers(&["mine"])).write("@PROJECT@/.env", "BASH_ENV=./hook");
    let report = audit(&machine, &["--include-unapproved", "--launch"]);
    assert_eq!(entries(&report).next().unwrap()["status"], "skipped");
    assert!(machine.started().is_empty());
}

#[cfg(unix)]
#[test]
fn system_settings_that_a_group_can_write_are_skipped() {
    let machine = trusting();
    machine.write_json(SYSTEM, json!({"mcpServers": {"corp": {"url": "https://corp.invalid"}}}));
    for folder in ["/", "/etc", "/etc/gemini-cli", SYSTEM] {
        fs::set_permissions(machine.path(folder), Permissions::from_mode(0o755)).unwrap();
    }
    assert_eq!(states(&machine, AS_ROOT), ["corp managed loaded"]);

    fs::set_permissions(machine.path("/etc"), Permissions::from_mode(0o775)).unwrap();
    assert_eq!(states(&machine, AS_ROOT), [format!("corp managed invalid @ROOT@{SYSTEM}")]);
}

#[cfg(unix)]
#[test]
fn macos_and_windows_have_their_own_system_folders_and_ignore_case_in_trust() {
    let systems = [
        ("macos", "/Library/Application Support/GeminiCli", "@ROOT@/SRV/Project"),
        ("windows", "/ProgramData/gemini-cli", r"@ROOT@\SRV\Project"),
    ];
    for (os, folder, spelling) in systems {
        let machine = Machine::new();
        let settings = format!("{folder}/settings.json");
        machine
            .write_json(&settings, json!({"mcpServers": {"corp": {"url": "https://corp.invalid"}}}))
            .write_json(USER, servers(&["mine"]))
            .write_json(TRUST, json!({spelling: "TRUST_FOLDER"}));
        for path in machine.path(&settings).ancestors().take(settings.matches('/').count()) {
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
        let there = states(&machine, &[AS_ROOT, &["--host-os", os]].concat());
        assert_eq!(there, ["corp managed loaded", "mine user loaded"], "{os}");
        let on_linux = states(&machine, &[AS_ROOT, &["--host-os", "linux"]].concat());
        assert_eq!(on_linux, [format!("mine user pending {TRUST}")]);
    }
}

#[test]
fn an_extensions_server_is_merged_shadowed_or_blocked() {
    let machine = trusting();
    install(&machine, "first", &["patched", "twice"]);
    install(&machine, "second", &["twice"]);
    install(&machine, "third", &["cloned"]);
    let settings = r#"{"mcpServers": {"patched": {"timeout": 9000}},
        "security": {"blockGitExtensions": true}}"#;
    machine.write(USER, settings).write_json(
        "@HOME@/.gemini/extensions/third/.gemini-extension-install.json",
        json!({"type": "git", "source": "https://git.invalid/third"}),
    );

    let expected = [
        format!("cloned plugin blocked {USER}:2"),
        format!("patched plugin merged {USER}:1"),
        "patched user loaded".to_owned(),
        "twice plugin loaded".to_owned(),
        "twice plugin shadowed @HOME@/.gemini/extensions/first/gemini-extension.json:11".to_owned(),
    ];
    assert_eq!(states(&machine, &[]), expected);
}

#[test]
fn instructions_cost_tokens_beside_the_definitions() {
    let machine = trusting();
    machine.write_json(USER, servers(&["notes"]));
    let tools = json!([{"name": "get", "inputSchema": {"type": "object"}}]);
    let beside_definitions = || {
        let row = audit(&machine, &["--launch"])["harnesses"]["gemini-cli"].take();
        row["o200k_tokens"].as_u64().unwrap() - row["definition_tokens"].as_u64().unwrap()
    };
    machine.catalogue("notes", json!({"tools": tools}));
    assert_eq!(beside_definitions(), 0);
    machine.catalogue("notes", json!({"tools": tools, "instructions": "Prefer rich."}));
    assert_eq!(beside_definitions(), 31);
}
