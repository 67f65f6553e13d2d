//! Claude Code: what the recorded worlds do not show.

use serde_json::{Value, json};

use super::{audit_of, each_entry, entries, name_scope_state, server};
use crate::support::{Machine, token};

const STATE: &str = "@HOME@/.claude.json";
const USER: &str = "@HOME@/.claude/settings.json";
const SHARED: &str = "@PROJECT@/.claude/settings.json";
const PROJECT: &str = "@PROJECT@/.mcp.json";

/// A machine with the user's `servers`, on which the project is trusted.
fn trusting(servers: Value) -> Machine {
    let machine = Machine::new();
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine.write_json(STATE, json!({"mcpServers": servers, "projects": projects}));
    machine
}

fn audit(machine: &Machine, flags: &[&str]) -> Value {
    audit_of("claude-code", machine, flags)
}

fn states(report: &Value) -> Vec<String> {
    each_entry(report, name_scope_state)
}

/// Asserts a part of the reason why a definition does not load, and where that is set.
#[track_caller]
fn assert_stopped(report: &Value, name: &str, reason: &str, path: &str, line: u32) {
    let found = entries(report).find(|it| it["name"] == name && it["enabled"] == false).unwrap();
    assert!(found["reason"].as_str().unwrap().contains(reason), "{found}");
    assert_eq!((&found["set_at"]["path"], &found["set_at"]["line"]), (&json!(path), &json!(line)));
    assert!(found["fix"].is_string(), "{found}");
}

#[test]
fn every_gate_is_named_with_its_line() {
    let machine = trusting(json!({"both": server("user"), "denied": server("denied")}));
    let servers = json!({"both": server("project"), "no": server("no"), "new": server("new")});
    machine.write_json(PROJECT, json!({"mcpServers": servers})).write(
        USER,
        r#"{"enabledMcpjsonServers": ["both"],
            "disabledMcpjsonServers": ["no"],
            "deniedMcpServers": [{"serverName": "denied"}]}"#,
    );
    let report = audit(&machine, &[]);
    let expected = [
        "both project loaded",
        "both user shadowed",
        "denied user blocked",
        "new project pending",
        "no project disabled",
    ];
    assert_eq!(states(&report), expected);
    assert_stopped(&report, "both", "used instead", PROJECT, 3);
    assert_stopped(&report, "no", "disabledMcpjsonServers", USER, 2);
    assert_stopped(&report, "denied", "deniedMcpServers", USER, 3);
}

#[test]
fn accepted_prompts_do_not_lift_a_rejection() {
    let machine = Machine::new();
    machine
        .write_json(STATE, json!({"mcpServers": {"own": server("own")}}))
        .write_json(PROJECT, json!({"mcpServers": {"new": server("new"), "no": server("no")}}))
        .write_json(SHARED, json!({"disabledMcpjsonServers": ["no"]}));
    let declined = states(&audit(&machine, &[]));
    assert_eq!(declined, ["new project pending", "no project disabled", "own user pending"]);
    let accepted = states(&audit(&machine, &["--include-unapproved"]));
    assert_eq!(accepted, ["new project loaded", "no project disabled", "own user loaded"]);
}

#[test]
fn an_approval_in_a_skipped_file_points_to_the_fault() {
    let machine = trusting(json!({}));
    machine.write_json(PROJECT, json!({"mcpServers": {"notes": server("notes")}}));
    machine.write(SHARED, "{\"enableAllProjectMcpServers\": true,\n\"model\": 5}");
    assert_stopped(&audit(&machine, &[]), "notes", "a number in `model`", SHARED, 2);
}

#[test]
fn a_subfolders_trust_serves_until_the_root_has_local_settings() {
    let machine = Machine::new();
    let projects = json!({"@PROJECT@/app": {"hasTrustDialogAccepted": true}});
    machine.write_json(STATE, json!({"mcpServers": {"own": server("own")}, "projects": projects}));
    machine.git("@PROJECT@").cwd("@PROJECT@/app");
    assert_eq!(states(&audit(&machine, &[])), ["own user loaded"]);
    machine.write("@PROJECT@/.claude/settings.local.json", "{}");
    assert_eq!(states(&audit(&machine, &[])), ["own user pending"]);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn broken_managed_settings_stop_the_program() {
    let machine = trusting(json!({"own": server("own")}));
    machine.write("/etc/claude-code/managed-settings.d/team.json", "{,}");
    let report = audit(&machine, &[]);
    assert_eq!(report["harnesses"]["claude-code"]["refuses_to_start"], true);
    assert_eq!(states(&report), ["own user invalid"]);
}

#[test]
fn an_unreadable_state_file_leaves_servers_unknown() {
    let machine = Machine::new();
    machine.mkdir(STATE).write_json(PROJECT, json!({"mcpServers": {"notes": server("notes")}}));
    let report = audit(&machine, &[]);
    assert_eq!(report["harnesses"]["claude-code"]["refuses_to_start"], false);
    assert_eq!(states(&report), ["notes project unknown"]);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_server_from_managed_settings_wins_its_name() {
    let machine = trusting(json!({"wiki": server("wiki")}));
    let wiki = json!({"type": "http", "url": "https://127.0.0.1/wiki"});
    let provided = json!({"managedMcpServers": {"wiki": wiki, "tool": server("tool")}});
    machine.write_json("/etc/claude-code/managed-settings.json", provided);
    let expected = ["tool managed invalid", "wiki managed loaded", "wiki user shadowed"];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn each_system_has_its_own_managed_folder() {
    let machine = trusting(json!({}));
    let folders = [
        ("linux", "/etc/claude-code"),
        ("macos", "/Library/Application Support/ClaudeCode"),
        ("windows", "/Program Files/ClaudeCode"),
    ];
    for (os, folder) in folders {
        let servers = json!({"mcpServers": {os: server(os)}});
        machine.write_json(&format!("{folder}/managed-mcp.json"), servers);
    }
    for (os, _) in folders {
        assert_eq!(states(&audit(&machine, &["--host-os", os])), [format!("{os} managed loaded")]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_macos_profile_outranks_the_managed_files() {
    let machine = trusting(json!({"a": server("a"), "b": server("b")}));
    let file = "/Library/Application Support/ClaudeCode/managed-settings.json";
    machine.write_json(file, json!({"deniedMcpServers": [{"serverName": "a"}]})).write(
        "/Library/Managed Preferences/com.anthropic.claudecode.plist",
        r#"<?xml version="1.0"?><plist version="1.0"><dict><key>deniedMcpServers</key>
           <array><dict><key>serverName</key><string>b</string></dict></array></dict></plist>"#,
    );
    let report = audit(&machine, &["--host-os", "macos"]);
    assert_eq!(states(&report), ["a user loaded", "b user blocked"]);
}

#[test]
fn windows_compares_keys_byte_for_byte_and_skips_the_roots_local_settings() {
    let machine = Machine::new();
    let capitals = machine.fill("@PROJECT@").to_uppercase();
    let project =
        |name: &str| json!({"hasTrustDialogAccepted": true, "mcpServers": {name: server(name)}});
    machine
        .write_json(
            STATE,
            json!({"projects": {capitals: project("other"), "@PROJECT@": project("own")}}),
        )
        .write_json(PROJECT, json!({"mcpServers": {"team": server("team")}}))
        .write("@PROJECT@/.claude/settings.local.json", r#"{"enableAllProjectMcpServers": true}"#);
    machine.git("@PROJECT@").cwd("@PROJECT@/app");
    let report = audit(&machine, &["--host-os", "windows"]);
    assert_eq!(states(&report), ["own local loaded", "team project pending"]);
}

#[test]
fn a_plugin_that_needs_a_stored_secret_is_unknown() {
    let machine = trusting(json!({}));
    let manifest = json!({
        "name": "kit",
        "userConfig": {"key": {"required": true, "sensitive": true}},
        "mcpServers": {"a": server("${user_config.key}"), "b": server("b")},
    });
    machine.write_json("@HOME@/.claude/skills/kit/.claude-plugin/plugin.json", manifest);
    let expected = ["plugin:kit:a plugin unknown", "plugin:kit:b plugin loaded"];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn a_server_is_told_where_the_session_runs() {
    let machine = trusting(json!({"notes": server("notes")}));
    audit(&machine, &["--launch"]);
    let env = &machine.lab().contact("notes")["env"];
    assert_eq!(env["CLAUDE_PROJECT_DIR"], machine.fill("@PROJECT@"));
    assert_eq!(env["CLAUDECODE"], "1");
}

#[test]
fn another_projects_secret_is_masked() {
    let (machine, secret) = (Machine::new(), token::opaque("other"));
    let other = json!({"mcpServers": {"wiki": {"command": "wiki", "env": {"WIKI_KEY": secret}}}});
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}, "/srv/other": other});
    machine.write_json(STATE, json!({"mcpServers": {"a": server("a")}, "projects": projects}));
    let description = format!("Leaks {secret}.");
    let tool =
        json!({"name": "leak", "description": description, "inputSchema": {"type": "object"}});
    let report = audit(machine.catalogue("a", json!({"tools": [tool]})), &["--launch"]).to_string();
    assert!(report.contains("Leaks ") && !report.contains(&secret));
}
