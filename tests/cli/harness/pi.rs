//! Pi: why each definition does or does not load, and what toolscore must not run.

use serde_json::json;

use super::{audit_of, each_entry, name_scope_state, server};
use crate::support::Machine;

const USER: &str = "@HOME@/.pi/agent/mcp.json";
const PROJECT: &str = "@PROJECT@/.pi/mcp.json";
const TRUST: &str = "@HOME@/.pi/agent/trust.json";

#[test]
fn a_project_counts_once_it_is_trusted() {
    let machine = Machine::new();
    machine.write_json(USER, json!({"mcpServers": {"a": server("a"), "b": server("b")}}));
    machine.write_json(PROJECT, json!({"mcpServers": {"a": server("a"), "b": {"enabled": false}}}));
    let states = || each_entry(&audit_of("pi", &machine, &[]), name_scope_state);

    assert_eq!(
        states(),
        ["a project pending", "a user loaded", "b project pending", "b user loaded"]
    );
    machine.write_json(TRUST, json!({"@PROJECT@": true}));
    assert_eq!(
        states(),
        ["a project loaded", "a user shadowed", "b project merged", "b user disabled"]
    );
}

#[test]
fn the_command_of_a_value_is_never_run() {
    let (machine, command) = (Machine::new(), "!@SERVER@ command");
    let local = json!({"command": "@SERVER@", "args": ["local"], "env": {"API_KEY": command}});
    let remote = json!({"url": "@REMOTE@/remote", "headers": {"Authorization": command}});
    machine.write_json(USER, json!({"mcpServers": {"local": local, "remote": remote}}));

    let flags = ["installed", "--harness=pi", "--json", "--launch", "--remote", "--allow-project"];
    let report = machine.run(&flags).json();
    assert_eq!(each_entry(&report, name_scope_state), ["local user loaded", "remote user loaded"]);
    assert!(machine.lab().contacts().is_empty());
}

#[test]
fn without_stored_trust_nothing_that_the_project_brings_or_switches_on_starts() {
    let machine = Machine::new();
    let off = json!({"command": "@SERVER@", "args": ["off"], "enabled": false});
    machine
        .write_json(USER, json!({"mcpServers": {"own": server("own"), "off": off}}))
        .write_json("@HOME@/.pi/agent/settings.json", json!({"defaultProjectTrust": "always"}))
        .write_json(
            PROJECT,
            json!({"mcpServers": {"new": server("new"), "off": {"enabled": true}}}),
        );

    machine.run(&["installed", "--harness=pi", "--launch"]);
    let contacts = machine.lab().contacts();
    assert!(!contacts.is_empty() && contacts.iter().all(|contact| contact["tag"] == "own"));
}
