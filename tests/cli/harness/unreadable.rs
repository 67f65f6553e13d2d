//! A file that cannot be read must never pass for one that is absent.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::{audit_of, each_entry, name_scope_state};
use crate::support::Machine;

const KIT: &str = "@HOME@/.codex/plugins/cache/mk/kit";

/// A machine on which each harness has a reason to open its side files.
fn machine() -> Machine {
    let machine = Machine::new();
    let servers = |entry: Value| json!({"mcpServers": {"a": entry}});
    let manifest = json!({"name": "kit", "version": "1"});
    machine
        .write("@HOME@/.codex/config.toml", "[plugins.'kit@mk']")
        .write_json("@HOME@/.gemini/extensions/kit/gemini-extension.json", manifest)
        .write_json(
            "@HOME@/.cursor/mcp.json",
            servers(json!({"command": "a", "envFile": "${userHome}/a.env"})),
        )
        .write_json(
            "@HOME@/.config/devin/mcp_config.json",
            servers(json!({"command": "a", "args": ["${file:~/key}"]})),
        )
        .write_json("@HOME@/.config/Code/User/mcp.json", json!({}));
    machine
}

#[track_caller]
fn assert_reported_once(machine: &Machine, harness: &str, path: &str, cause: &str) {
    let report = audit_of(harness, machine, &[]);
    let findings = report["findings"].as_array().unwrap().iter();
    let found: Vec<&Value> = findings.filter(|it| it["rule"] == "file-unreadable").collect();
    let [finding] = found[..] else { panic!("{path}: {found:?}") };
    assert_eq!(finding["path"], machine.unfill(&machine.path(path).to_string_lossy()));
    assert!(finding["message"].as_str().unwrap().contains(cause), "{finding}");
    assert_eq!(report["complete"], false, "{path}");
}

#[cfg(unix)]
#[test]
fn a_link_loop_in_place_of_a_file_or_folder_is_reported() {
    for (harness, path) in [
        ("claude-code", "/etc/claude-code/managed-settings.d"),
        ("claude-code", "@HOME@/.claude/skills/kit/.claude-plugin/plugin.json"),
        ("codex", "@HOME@/.codex/.env"),
        ("codex", "@PROJECT@/.codex/config.toml"),
        ("codex", KIT),
        ("codex", &format!("{KIT}/1/.codex-plugin/plugin.json")),
        ("gemini-cli", "@HOME@/.gemini/policies"),
        ("gemini-cli", "@HOME@/.gemini/extensions/kit/.gemini-extension-install.json"),
        ("opencode", "@PROJECT@/.opencode/agent"),
        ("opencode", "@HOME@/.local/share/opencode/auth.json"),
        ("cursor", "@HOME@/.cursor/permissions.json"),
        ("cursor", "@HOME@/.cursor/plugins/local/kit/.mcp.json"),
        ("cursor", "@HOME@/.config/Cursor/User/workspaceStorage/1/workspace.json"),
        ("vscode", "@HOME@/.config/Code/User/settings.json"),
        ("copilot-cli", "@HOME@/.copilot/config.json"),
        ("pi", "@HOME@/.pi/agent/settings.json"),
        ("pi", "@HOME@/.pi/agent/trust.json"),
        ("claude-desktop", "@HOME@/.config/Claude/Claude Extensions"),
        ("zed", "@HOME@/.config/zed/settings.json"),
        ("cline", "@HOME@/.cline/data/settings/cline_mcp_settings.json"),
        ("amp", "@PROJECT@/.amp/settings.jsonc"),
        ("antigravity", "@HOME@/.gemini/antigravity/mcp_config.json"),
    ] {
        let machine = machine();
        assert_reported_once(machine.link(path, path), harness, path, "symbolic links");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn an_oversized_side_file_is_reported_with_the_limit() {
    for (harness, path) in [
        ("gemini-cli", "@PROJECT@/.env"),
        ("gemini-cli", "@HOME@/.gemini/extensions/kit/.env"),
        ("cursor", "@HOME@/a.env"),
        ("windsurf", "@HOME@/key"),
        ("opencode", "@PROJECT@/.opencode/agent/review.md"),
    ] {
        let machine = machine();
        File::create(machine.write(path, "").path(path)).unwrap().set_len((8 << 20) + 1).unwrap();
        assert_reported_once(&machine, harness, path, "limit of 8 MiB");
    }
}

#[cfg(unix)]
#[test]
fn what_the_harness_never_opens_is_no_fault() {
    let machine = machine();
    let misplaced = "@HOME@/.gemini/mcp.json";
    machine.mkdir("@PROJECT@/.env").mkdir("@HOME@/.codex/.env").link(misplaced, misplaced);
    assert_eq!(audit_of("codex,gemini-cli", &machine, &[])["complete"], true);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_missing_file_of_values_is_told_where_it_is_named() {
    for harness in ["cursor", "windsurf"] {
        let machine = machine();
        let is_told =
            || audit_of(harness, &machine, &[])["findings"].to_string().contains("does not exist");
        assert!(is_told(), "{harness}");
        machine.write("@HOME@/a.env", "").write("@HOME@/key", "");
        assert!(!is_told(), "{harness}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_malformed_side_file_is_noted() {
    let machine = machine();
    machine.write("@HOME@/.config/Code/User/settings.json", "{\"chat.mcp.access\": ");
    let notes = &audit_of("vscode", &machine, &[])["harnesses"]["vscode"]["notes"];
    assert_eq!(
        *notes,
        json!(["`settings.json` is not well formed, so what it sets counts as unset."])
    );
}

#[test]
fn the_servers_of_a_file_past_a_limit_are_unknown_and_not_invalid() {
    let machine = Machine::new();
    let deep = format!(r#"{{"mcpServers": {{"a": {{"command": "a"}}}}, "x": {}"#, "[".repeat(200));
    machine.write("@PROJECT@/.mcp.json", deep);
    let report = audit_of("claude-code", &machine, &["--include-unapproved"]);
    assert_eq!(each_entry(&report, name_scope_state), ["a project unknown"]);
}

#[test]
fn a_gate_whose_record_cannot_be_read_is_unknown() {
    let plugins = "@HOME@/.claude/plugins";
    for (harness, record) in [
        ("codex", "@HOME@/.codex/config.toml"),
        ("copilot-cli", "@HOME@/.copilot/config.json"),
        ("claude-code", "@HOME@/.claude/settings.json"),
        ("claude-code", &format!("{plugins}/known_marketplaces.json")),
        ("claude-code", "/opt/mk/.claude-plugin/marketplace.json"),
    ] {
        let (machine, servers) = (Machine::new(), json!({"a": {"command": "a"}}));
        let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
        let installed = json!({"kit@mk": {"installPath": "@ROOT@/opt/kit"}});
        machine
            .write("@PROJECT@/.codex/config.toml", "mcp_servers.a.command = 'a'")
            .write_json("@PROJECT@/.github/mcp.json", &servers)
            .write_json("@HOME@/.claude.json", json!({"projects": projects}))
            .write_json("@HOME@/.claude/settings.json", json!({"enabledPlugins": {"kit@mk": true}}))
            .write_json(&format!("{plugins}/installed_plugins.json"), json!({"plugins": installed}))
            .write_json(
                &format!("{plugins}/known_marketplaces.json"),
                json!({"mk": {"installLocation": "@ROOT@/opt/mk"}}),
            )
            .write_json(
                "/opt/mk/.claude-plugin/marketplace.json",
                json!({"plugins": [{"name": "kit"}]}),
            )
            .write_json("/opt/kit/.mcp.json", &servers);
        let states = || {
            each_entry(&audit_of(harness, &machine, &[]), |it| it["state"].as_str().unwrap().into())
        };
        assert_eq!(states(), [if harness == "claude-code" { "loaded" } else { "pending" }]);
        fs::remove_file(machine.write(record, "").path(record)).unwrap();
        machine.mkdir(record);
        assert_eq!(states(), ["unknown"], "{record}");
    }
}
