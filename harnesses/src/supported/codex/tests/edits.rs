use serde_json::{Value, json};

use super::*;
use crate::document::merge_patch;
use crate::model::edit::{Edit, Trim};
use crate::testing::{hiding, id_of, switching_off};

/// The edits by file, with steps under `step`.
fn plan(files: &[(&str, &str)], trim: impl Fn(&Setup) -> Trim) -> Value {
    let (setup, session) = read(files);
    let pair = |edit| match edit {
        Edit::Patch { path, patches } => (path.display().to_string(), merge_patch(&patches)),
        Edit::Step(step) | Edit::Suggestion { step, .. } => ("step".to_owned(), step.into()),
    };
    session.edits(&setup.entries, &trim(&setup)).into_iter().map(pair).collect()
}

fn switch_off(name: &'static str) -> impl Fn(&Setup) -> Trim {
    move |setup| switching_off(id_of(setup, name))
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn a_switch_goes_to_the_users_file_unless_it_would_not_work_there() {
    let whole = "[mcp_servers.a]\ncommand = 'a'";
    let off = json!({"mcp_servers": {"a": {"enabled": false}}});
    for (files, target) in [
        (&[(USER, whole), (PROJECT, "mcp_servers.a.args = []")], USER),
        (&[(MANAGED, whole), (USER, "")], USER),
        (&[(PROJECT, whole), (USER, "")], PROJECT),
        (&[(USER, whole), (PROJECT, "mcp_servers.a.enabled = true")], PROJECT),
    ] {
        assert_eq!(plan(&[TRUSTED, files[0], files[1]], switch_off("a")), json!({target: off}));
    }
    let pinned = plan(&[(USER, whole), (MANAGED, "mcp_servers.a.enabled = true")], switch_off("a"));
    assert!(pinned["step"].as_str().unwrap().starts_with("Ask your administrator"));
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn a_plugins_server_is_switched_off_where_the_plugin_is_named() {
    let off = json!({"plugins": {"kit@mk": {"mcp_servers": {"kit": {"enabled": false}}}}});
    for file in [USER, PROJECT] {
        let files = [TRUSTED, KIT, (file, "[plugins.'kit@mk']")];
        assert_eq!(plan(&files, switch_off("kit")), json!({file: off}));
    }
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn hidden_tools_join_those_already_disabled() {
    let config = "[mcp_servers.a]\ncommand = 'a'\ndisabled_tools = ['old']";
    let hide = |setup: &Setup| hiding(id_of(setup, "a"), "new-one", "mcp__a__new_one");
    let patch = json!({"mcp_servers": {"a": {"disabled_tools": ["old", "new-one"]}}});
    assert_eq!(plan(&[(USER, config)], hide), json!({USER: patch}));
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn deferring_takes_back_what_sends_tools_in_full_if_the_model_can_search() {
    let config = "features.code_mode.direct_only_tool_namespaces = ['mcp__b', 'other']\n\
                  mcp_servers.a = { command = 'a', omit_tools_from = ['direct', 'deferred'] }\n\
                  mcp_servers.b.command = 'b'\nmcp_servers.c.command = 'c'";
    let defer = |_: &Setup| Trim { defer: true, ..Trim::default() };
    let patch = json!({
        "mcp_servers": {"a": {"omit_tools_from": ["direct"]}},
        "features": {"code_mode": {"direct_only_tool_namespaces": ["other"]}},
    });
    assert_eq!(plan(&[(USER, config)], defer), json!({USER: patch}));
    assert_eq!(plan(&[(USER, &format!("model = 'local'\n{config}"))], defer), json!({}));
}
