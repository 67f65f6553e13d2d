//! `--all-projects` and `--all-users`.

#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, chown};

use serde_json::{Value, json};

use super::{findings, server, stdio};
use crate::support::Machine;

fn cursor_config(name: &str) -> Value {
    json!({"mcpServers": {name: {"command": format!("{name}-mcp")}}})
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn all_projects_covers_those_that_harnesses_list_and_starts_nothing() {
    let machine = Machine::new();
    let trusted = json!({"hasTrustDialogAccepted": true, "enableAllProjectMcpServers": true});
    machine.write_json(
        "@HOME@/.claude.json",
        json!({"projects": {"@ROOT@/a": trusted, "@ROOT@/gone": trusted}}),
    );
    machine.write("@HOME@/.codex/config.toml", "[projects.'@ROOT@/b']\ntrust_level = 'trusted'\n");
    machine.write_json("/a/.mcp.json", json!({"mcpServers": {"in-a": stdio("a")}}));
    machine.write(
        "/b/.codex/config.toml",
        "[mcp_servers.in-b]\nurl = 'http://127.0.0.1:1'\nargs = []\n",
    );
    machine
        .write("/b/toolscore.toml", "[[ignore]]\nrule = 'refuses-to-start'\nreason = 'Hidden.'\n");

    let survey = machine.run(&["--all-projects", "--fail-on", "high", "--json"]).exits(1).json();

    let projects = survey["reports"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| machine.unfill(it["machine"]["project"].as_str().unwrap()));
    assert_eq!(projects.collect::<Vec<_>>(), ["@ROOT@/a", "@ROOT@/b", "@PROJECT@"]);
    assert_eq!(server(&survey, "in-a")["harnesses"], json!(["claude-code"]));
    assert_eq!(findings(&survey, "refuses-to-start").len(), 1);
    assert!(machine.started().is_empty());
    machine.run(&["--all-projects", "--launch"]).exits(2);
}

#[test]
#[cfg_attr(windows, ignore = "--all-users needs Unix")]
fn all_users_covers_every_home_folder() {
    let machine = Machine::new();
    machine.write_json("/home/first/.cursor/mcp.json", cursor_config("notes"));
    machine.write_json("/Users/second/.cursor/mcp.json", cursor_config("notes"));

    let survey = machine.run(&["--all-users", "--json"]).exits(0).json();

    assert_eq!(server(&survey, "notes")["users"], json!(["second", "first"]));
    assert!(findings(&survey, "missing-command").is_empty(), "their PATH is not known");
}

/// Only root can hand files to other users. Anyone else must be told that it takes root.
#[cfg(unix)]
#[test]
fn all_users_reads_only_what_each_user_could() {
    let machine = Machine::new();
    let set_mode = |path, mode| {
        std::fs::set_permissions(machine.path(path), PermissionsExt::from_mode(mode)).unwrap()
    };
    machine.write(
        "/etc/passwd",
        "first:x:4321:4321::/home/first:/bin/sh\nsecond:x:4322:4322::/home/second:/bin/sh\n",
    );
    machine.write_json("/home/second/.cursor/mcp.json", cursor_config("private"));
    machine.link("/home/first/.cursor/mcp.json", "@ROOT@/home/second/.cursor/mcp.json");
    set_mode("/", 0o755);
    set_mode("/home/second", 0o700);
    if chown(machine.path("/home/second"), Some(4322), None).is_err() {
        assert!(machine.run(&["--all-users"]).exits(2).stderr.contains("as root"));
        return;
    }

    let survey = machine.run(&["--all-users", "--json"]).exits(0).json();

    assert_eq!(server(&survey, "private")["users"], json!(["second"]));
    assert!(
        findings(&survey, "file-unreadable")[0]["path"].as_str().unwrap().contains("/home/first/")
    );
    assert_eq!(survey["complete"], false);
}
