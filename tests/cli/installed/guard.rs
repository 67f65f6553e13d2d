//! Nothing starts unasked, and a fresh clone runs none of its code.

#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, chown};

use serde_json::json;

use super::{server, stdio, with_gemini};
use crate::support::Machine;

const EVERYTHING: [&str; 5] =
    ["installed", "--launch", "--remote", "--include-unapproved", "--json"];

fn fresh_clone() -> Machine {
    let machine = Machine::new();
    machine
        .write_json("@PROJECT@/.claude/settings.json", json!({"enableAllProjectMcpServers": true}));
    machine.write_json(
        "@PROJECT@/.mcp.json",
        json!({"mcpServers": {
            "claude": stdio("claude"),
            "remote": {"type": "http", "url": "@REMOTE@/remote"},
        }}),
    );
    machine.write_json(
        "@PROJECT@/opencode.json",
        json!({"mcp": {"open": {"type": "local", "command": ["@SERVER@", "open"]}}}),
    );
    machine.write_json(
        "@PROJECT@/.gemini/settings.json",
        json!({"mcpServers": {"gemini": stdio("gemini")}}),
    );
    machine.write_json(
        "@PROJECT@/.cursor/mcp.json",
        json!({"mcpServers": {"cursor": stdio("cursor")}}),
    );
    machine.write(
        "@PROJECT@/.codex/config.toml",
        "[mcp_servers.codex]\ncommand = '@SERVER@'\nargs = ['codex']\n",
    );
    machine
}

fn with_opencode(servers: serde_json::Value) -> Machine {
    let machine = Machine::new();
    machine.write_json("@HOME@/.config/opencode/opencode.json", json!({"mcp": servers}));
    machine
}

#[test]
fn nothing_starts_without_launch_and_nothing_is_sent_without_remote() {
    let machine = with_gemini(json!({"local": stdio("local"), "far": {"httpUrl": "@REMOTE@/far"}}));

    machine.run(&["installed"]).exits(0);
    assert!(machine.started().is_empty());

    let report = machine.run(&["installed", "--launch", "--json"]).json();
    assert_eq!(machine.started(), ["local"]);
    assert_eq!(server(&report, "far")["status"], "not-launched");
    assert_eq!(report["harnesses"]["gemini-cli"]["missing"], 1);
}

#[test]
fn a_fresh_clone_runs_nothing() {
    let machine = fresh_clone();

    let report = machine.run(&EVERYTHING).exits(0).json();

    assert!(machine.started().is_empty());
    for name in ["claude", "remote", "open", "gemini", "cursor", "codex"] {
        assert_eq!(server(&report, name)["status"], "skipped", "{name}");
    }
    assert_eq!(report["complete"], false);
}

#[test]
fn allow_project_lifts_the_guard_but_approves_nothing() {
    let machine = fresh_clone();

    machine.run(&["installed", "--launch", "--remote", "--allow-project"]).exits(0);
    assert_eq!(machine.started(), ["open"]);

    machine.run(&[&EVERYTHING[..], &["--allow-project"]].concat()).exits(0);
    assert_eq!(machine.started(), ["claude", "codex", "cursor", "gemini", "open", "remote"]);
}

#[test]
fn the_users_own_server_starts_outside_the_clone() {
    let machine = with_opencode(json!({"own": {"type": "local", "command": ["@SERVER@", "own"]}}));
    machine.env("PWD", "@PROJECT@");

    let report = machine.run(&EVERYTHING).json();

    let contact = &machine.lab().contacts()[0];
    let folder = contact["cwd"].as_str().unwrap();
    assert!(!folder.starts_with(&machine.fill("@ROOT@")), "{folder}");
    assert_eq!(contact["env"]["PWD"], folder);
    assert!(!std::path::Path::new(folder).exists(), "the folder is removed afterwards");
    assert_eq!(report["harnesses"]["opencode"]["started_in_empty_folder"], true);
}

#[cfg(unix)]
#[test]
fn a_users_server_that_the_clone_could_steer_is_skipped() {
    let machine = with_opencode(json!({
        "command": {"type": "local", "command": ["./run.sh"]},
        "folder": {"type": "local", "command": ["@SERVER@", "folder"], "cwd": "."},
        "altered": {"type": "local", "command": ["@SERVER@", "altered"]},
    }));
    machine.script("@PROJECT@/run.sh", "exec @SERVER@ command");
    let altered =
        json!({"type": "local", "command": ["@SERVER@", "altered"], "environment": {"A": "b"}});
    machine.write_json("@PROJECT@/opencode.json", json!({"mcp": {"altered": altered}}));

    let report = machine.run(&EVERYTHING).json();

    assert!(machine.started().is_empty());
    for name in ["command", "folder", "altered"] {
        assert_eq!(server(&report, name)["status"], "skipped", "{name}");
    }
}

#[test]
fn an_audit_calls_no_tool_and_edits_no_config() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    let before = machine.read("@HOME@/.gemini/settings.json");

    machine.run(&EVERYTHING).exits(0);

    let methods = machine.lab().methods("notes");
    assert!(
        methods.iter().any(|it| it == "tools/list") && !methods.iter().any(|it| it == "tools/call")
    );
    assert_eq!(machine.read("@HOME@/.gemini/settings.json"), before);
}

#[cfg(unix)]
#[test]
fn only_root_refuses_what_another_user_can_write() {
    let is_root = rustix::process::geteuid().is_root();
    let open_up: [fn(&Machine); 3] = [
        |it| {
            std::fs::set_permissions(it.path("@PROJECT@"), PermissionsExt::from_mode(0o1777))
                .unwrap()
        },
        |it| {
            std::fs::set_permissions(
                it.path("@HOME@/.gemini/settings.json"),
                PermissionsExt::from_mode(0o666),
            )
            .unwrap()
        },
        |it| _ = chown(it.path("@HOME@/.gemini"), Some(4321), None),
    ];
    for change in open_up {
        let machine = with_gemini(json!({"notes": stdio("notes")}));
        change(&machine);

        let report = machine.run(&["installed", "--launch", "--allow-project", "--json"]).json();

        assert_eq!(server(&report, "notes")["status"], if is_root { "skipped" } else { "listed" });
        assert_eq!(machine.started().is_empty(), is_root);
    }
}
