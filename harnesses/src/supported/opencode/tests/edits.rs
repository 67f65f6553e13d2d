use std::path::Path;

use serde_json::{Value, json};

use super::{HARNESS, PROJECT, USER, host, listing, local, offer_of, tool};
use crate::model::edit::{Edit, Trim};
use crate::testing::{hiding, patched, switching_off};

/// Plans a trim of the server `a`, and returns the files with the patches laid over them.
fn trimmed(
    files: &[(&'static str, Value)],
    trim: impl Fn(usize) -> Trim,
) -> Vec<(&'static str, Value)> {
    let (setup, session) = HARNESS.setup(&host(files, &[]));
    let entry = setup.entries.iter().position(|entry| entry.loads()).unwrap();
    let mut files = files.to_vec();
    for edit in session.edits(&setup.entries, &trim(entry)) {
        let Edit::Patch { path, patches } = edit else { panic!("a step") };
        match files.iter_mut().find(|(file, _)| Path::new(file) == path) {
            Some((_, content)) => *content = patched(&path, content, &patches),
            None => files.push((USER, patched(&path, &json!({}), &patches))),
        }
    }
    files
}

fn hide_get(entry: usize) -> Trim {
    hiding(entry, "get", "a_get")
}

#[test]
fn a_tool_is_hidden_whatever_rules_are_there() {
    let allow = json!({"a_*": "allow"});
    for (user, project) in [
        (json!({}), json!({})),
        (json!({"permission": "ask"}), json!({})),
        (json!({"permission": {"a_get": "allow", "a_*": "allow"}}), json!({})),
        (json!({}), json!({"permission": allow})),
        (json!({}), json!({"agent": {"build": {"tools": {"a_*": true}}}})),
        (json!({}), json!({"mode": {"build": {"permission": allow}}})),
    ] {
        let mut files = [(USER, user), (PROJECT, project)];
        files[1].1["mcp"] = json!({"a": local()});
        let (setup, session) = HARNESS.setup(&host(&trimmed(&files, hide_get), &[]));
        let offer = offer_of(&*session, &listing(["get", "add"].map(tool)));
        let visible: Vec<_> = offer.tools.iter().map(|tool| tool.reaches_model()).collect();
        assert_eq!((visible, setup.problems.len()), (vec![false, true], 0), "{files:?}");
    }
}

#[test]
fn a_single_word_survives_as_a_star_rule() {
    let files = trimmed(&[(USER, json!({"mcp": {"a": local()}, "permission": "ask"}))], hide_get);
    assert_eq!(files[0].1["permission"].to_string(), r#"{"*":"ask","a_get":"deny"}"#);
}

#[test]
fn a_server_is_switched_off_where_that_holds() {
    let on = json!({"type": "local", "command": ["x"], "enabled": true});
    for (servers, file, pointer, value) in [
        (json!({"a": local()}), USER, "/mcp/a/enabled", false),
        (json!({"a": on}), PROJECT, "/mcp/a/enabled", false),
        (json!({"servers": {"a": local()}}), PROJECT, "/mcp/servers/a/disabled", true),
    ] {
        let files = trimmed(&[(PROJECT, json!({"mcp": servers}))], switching_off);
        let (_, edited) = files.iter().find(|(path, _)| *path == file).unwrap();
        assert_eq!(edited.pointer(pointer), Some(&json!(value)));
        let (setup, _) = HARNESS.setup(&host(&files, &[]));
        assert!(setup.problems.is_empty() && setup.entries.iter().all(|entry| !entry.loads()));
    }
}

#[test]
fn a_managed_switch_takes_a_step() {
    let config = json!({"mcp": {"servers": {"a": local()}}});
    let (setup, session) = HARNESS.setup(&host(&[("/etc/opencode/opencode.json", config)], &[]));
    let edits = session.edits(&setup.entries, &switching_off(0));
    assert!(matches!(&edits[..], [Edit::Step(step)] if step.contains("administrator")));
}
