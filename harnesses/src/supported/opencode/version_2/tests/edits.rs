use std::path::Path;

use serde_json::{Value, json};

use super::{HARNESS, MANAGED, PROJECT, USER, local, native, offer_of, rule, with};
use crate::model::edit::{Edit, Trim};
use crate::model::offer::Fate;
use crate::supported::opencode::OpenCode;
use crate::testing::{hiding, host, id_of, kinds, listing, patched, switching_off, tool};

type Files = Vec<(&'static str, Value)>;

/// Plans a trim of the server `a`, and returns the files with the patches laid over them.
fn trimmed(mut files: Files, trim: impl Fn(usize) -> Trim) -> Files {
    let (setup, session) = HARNESS.setup(&host(&files));
    for edit in session.edits(&setup.entries, &trim(id_of(&setup, "a"))) {
        let Edit::Patch { path, patches } = edit else { panic!("a step for {files:?}") };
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
    let (table, list) = (json!({"a_*": "allow"}), json!([rule("a_*", "*", "allow")]));
    for (user, project) in [
        (json!({}), json!({})),
        (json!({"permission": "ask"}), json!({})),
        (json!({"permission": {"a_get": "allow", "a_*": "allow"}}), json!({})),
        (json!({"permissions": list}), json!({})),
        (json!({}), json!({"permissions": list})),
        (json!({}), json!({"mode": {"build": {"permission": table}}})),
        (json!({"permissions": []}), json!({"agents": {"build": {"permissions": list}}})),
    ] {
        let project = with(project, "mcp", json!({"a": local()}));
        let files = trimmed(vec![(USER, user), (PROJECT, project)], hide_get);
        let offer = offer_of(&files, &listing(["get", "add"].map(tool)));
        let visible: Vec<_> = offer.tools.iter().map(|tool| tool.reaches_model()).collect();
        assert_eq!(visible, [false, true], "{files:?}");
        assert_eq!(kinds(&HARNESS.setup(&host(&files)).0), []);
    }
}

#[test]
fn a_file_that_version_1_accepts_stays_one() {
    let files = trimmed(vec![(USER, json!({"mcp": {"a": local()}}))], hide_get);
    assert_eq!(kinds(&(&OpenCode as &dyn crate::Harness).setup(&host(&files)).0), []);
}

#[test]
fn a_rule_with_a_placeholder_is_kept_as_written() {
    let present = rule("read", "{env:HOME}/x", "deny");
    let files =
        trimmed(vec![(USER, with(native(local()), "permissions", json!([present])))], hide_get);
    assert_eq!(files[0].1["permissions"], json!([present, rule("a_get", "*", "deny")]));
}

#[test]
fn a_server_is_switched_off_where_that_holds() {
    let allowed = json!({"policies": [rule("mcp.use", "*", "allow")]});
    let ban = rule("mcp.use", "a", "deny");
    for (files, file, pointer, value) in [
        (vec![(USER, native(local()))], USER, "/mcp/servers/a/disabled", json!(true)),
        (vec![(USER, json!({"mcp": {"a": local()}}))], USER, "/mcp/a/enabled", json!(false)),
        (vec![(PROJECT, native(local()))], USER, "/policies/0", ban.clone()),
        (vec![(USER, allowed.clone()), (PROJECT, native(local()))], USER, "/policies/1", ban),
        (
            vec![(MANAGED, allowed), (PROJECT, native(local()))],
            PROJECT,
            "/mcp/servers/a/disabled",
            json!(true),
        ),
    ] {
        let files = trimmed(files, switching_off);
        let (_, edited) = files.iter().find(|(path, _)| *path == file).unwrap();
        assert_eq!(edited.pointer(pointer), Some(&value));
        let (setup, _) = HARNESS.setup(&host(&files));
        assert!(setup.problems.is_empty() && setup.entries.iter().all(|entry| !entry.loads()));
    }
}

#[test]
fn deferring_puts_a_server_back_into_code_mode() {
    let files = vec![(USER, native(with(local(), "codemode", json!(false))))];
    let files = trimmed(files, |_| Trim { defer: true, ..Trim::default() });
    assert!(matches!(
        offer_of(&files, &listing([tool("get")])).tools[0].fate,
        Fate::Deferred { .. }
    ));
}
