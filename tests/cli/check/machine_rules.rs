//! The config rules whose answer depends on the machine, which only `installed` sees.

use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{findings, rules};
use crate::support::{Machine, token};

fn with_server(entry: Value) -> Machine {
    let machine = Machine::new();
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": {"notes": entry}}));
    machine
}

fn audit(machine: &Machine) -> Value {
    machine.run(&["installed", "--harness", "claude-code", "--include-unapproved", "--json"]).json()
}

#[track_caller]
fn fires_only_in_installed(machine: &Machine, rule: &str) {
    assert_eq!(rules(&audit(machine)), [rule]);
    machine.run(&["check", "--fail-on", "info"]).exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "the temporary folder is in a home folder there")]
fn an_unset_variable() {
    let machine = with_server(json!({"command": "@SERVER@", "env": {"MODE": "${NOTES_MODE}"}}));
    fires_only_in_installed(&machine, "unset-variable");
    assert!(rules(&audit(machine.env("NOTES_MODE", "fast"))).is_empty());
}

#[test]
fn a_missing_command() {
    let machine = with_server(json!({"command": "notes-mcp"}));
    fires_only_in_installed(&machine, "missing-command");
    assert!(rules(&audit(machine.mock_command("notes-mcp", "notes"))).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "the temporary folder is in a home folder there")]
fn an_off_switch_that_matches_nothing() {
    let machine = with_server(json!({"command": "@SERVER@"}));
    let switch_off = |name: &str| {
        let settings = json!({"disabledMcpjsonServers": [name]});
        machine.write_json("@PROJECT@/.claude/settings.json", settings)
    };
    fires_only_in_installed(switch_off("notse"), "unmatched-switch");
    assert!(rules(&audit(switch_off("notes"))).is_empty());
}

#[cfg(unix)]
#[test]
fn a_users_own_secret_is_low_unless_others_can_read_it() {
    let machine = Machine::new();
    let env = json!({"TOKEN": token::opaque("own"), "NOTES": "/home/dev/notes"});
    let config = json!({"mcpServers": {"notes": {"command": "@SERVER@", "env": env}}});
    machine.write_json("@HOME@/.claude.json", config);

    for (mode, severity) in [(0o600, "low"), (0o640, "high"), (0o604, "high")] {
        let file = machine.path("@HOME@/.claude.json");
        fs::set_permissions(file, Permissions::from_mode(mode)).unwrap();
        let report = audit(&machine);
        assert_eq!(rules(&report), ["literal-secret"]);
        assert_eq!(findings(&report)[0]["severity"], severity);
    }
}
