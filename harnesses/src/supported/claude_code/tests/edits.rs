use serde_json::{Value, json};

use super::{MANAGED, PLUGIN, SHARED, STATE, USER, read, state};
use crate::document::merge_patch;
use crate::model::edit::{Edit, Trim};
use crate::testing::{hiding, switching_off};

/// Each patch with its file, and each step.
fn edits(files: &[(&str, Value)], trim: &Trim) -> Vec<Value> {
    let (setup, session) = read(files);
    let plain = |edit| match edit {
        Edit::Patch { path, patches } => json!([path, merge_patch(&patches)]),
        Edit::Step(step) | Edit::Suggestion { step, .. } => json!(step),
    };
    session.edits(&setup.entries, trim).into_iter().map(plain).collect()
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn switching_off_keeps_the_list_and_covers_a_plugins_twin() {
    let server = json!({"command": "notes", "env": {"KEY": "value"}});
    let project = json!({"hasTrustDialogAccepted": true, "disabledMcpServers": ["old"]});
    let files = [
        (STATE, json!({"mcpServers": {"notes": server}, "projects": {"/srv/project": project}})),
        (PLUGIN, json!({"name": "kit", "mcpServers": {"twin": server}})),
    ];
    let off = json!({"disabledMcpServers": ["old", "notes", "plugin:kit:twin"]});
    assert_eq!(
        edits(&files, &switching_off(0)),
        [json!([STATE, {"projects": {"/srv/project": off}}])]
    );
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn hiding_adds_to_the_users_own_rules() {
    let files = [
        state(json!({"notes": {"command": "notes"}})),
        (USER, json!({"permissions": {"deny": ["WebFetch"]}})),
        (SHARED, json!({"permissions": {"deny": ["WebSearch"]}})),
    ];
    let patch = json!({"permissions": {"deny": ["WebFetch", "mcp__notes__add_note"]}});
    assert_eq!(
        edits(&files, &hiding(0, "add_note", "mcp__notes__add_note")),
        [json!([USER, patch])]
    );
}

#[test]
fn a_rule_that_would_not_count_becomes_a_step() {
    let locked = edits(
        &[(MANAGED, json!({"allowManagedPermissionRulesOnly": true}))],
        &hiding(0, "add_note", "mcp__notes__add_note"),
    );
    assert!(matches!(&locked[..], [Value::String(step)] if step.contains("mcp__notes__add_note")));
    let broken =
        edits(&[(USER, json!({"model": 5}))], &hiding(0, "add_note", "mcp__notes__add_note"));
    assert!(matches!(&broken[..], [Value::String(step), _] if step.starts_with("Repair")));
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn deferring_edits_the_files_that_prevent_it() {
    let defer = Trim { defer: true, ..Trim::default() };
    let files = [
        state(json!({"notes": {"command": "notes", "alwaysLoad": true}})),
        (SHARED, json!({"env": {"ENABLE_TOOL_SEARCH": "false"}})),
    ];
    let expected = [
        json!([SHARED, {"env": {"ENABLE_TOOL_SEARCH": "true"}}]),
        json!([STATE, {"mcpServers": {"notes": {"alwaysLoad": false}}}]),
    ];
    assert_eq!(edits(&files, &defer), expected);
    assert!(edits(&[state(json!({"notes": {"command": "notes"}}))], &defer).is_empty());
}
