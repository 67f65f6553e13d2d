use std::path::Path;

use serde_json::json;

use super::*;
use crate::document::Code::*;
use crate::model::entry::State;
use crate::model::placeholder;
use crate::testing::{check_file, kinds};

#[test]
fn a_correct_file_has_no_problem() {
    let definitions = json!({
        "notes": {"command": "npx", "args": ["-y", "notes@1"], "env": {"PORT": "80"}, "cwd": "."},
        "spaced": {"command": r"C:\Program Files\nodejs\node.exe", "timeout": 5000, "env": {}},
        "remote": {"url": "${NOTES_URL}", "headers": {"Authorization": "Bearer $NOTES_TOKEN"}},
        "legacy": {"httpUrl": "https://notes.invalid/mcp", "oauth": {"enabled": true}, "trust": true},
    });
    let setup = check_file(
        GEMINI,
        PROJECT,
        json!({"mcp": {"allowed": ["notes"]}, "mcpServers": definitions}),
    );
    assert_eq!(kinds(&setup), []);
    assert_eq!(setup.entries.iter().filter(|entry| entry.loads()).count(), 4);
}

#[test]
fn each_faulty_entry_gets_its_kind() {
    let cases = [
        (json!({"command": "npx -y notes"}), InvalidEntry),
        (json!({"command": ["npx", "notes"]}), InvalidEntry),
        (json!({"command": "notes", "args": "-v"}), InvalidEntry),
        (json!({"command": "notes", "env": {"PORT": 8080}}), InvalidEntry),
        (json!({"url": "localhost:8080/mcp"}), InvalidEntry),
        (json!({}), InvalidEntry),
        (json!(null), RefusesToStart),
        (json!({"command": "notes", "disabled": true}), IgnoredLaunchKey),
        (json!({"command": "notes", "environment": {"A": "b"}}), IgnoredLaunchKey),
        (json!({"command": "notes", "env": {"PYTHONPATH": "src"}}), IgnoredLaunchKey),
        (json!({"command": "notes", "url": "https://notes.invalid"}), IgnoredLaunchKey),
        (json!({"command": "notes", "autoApprove": ["get"]}), IgnoredKey),
        (json!({"command": "notes", "includeTools": "get"}), IgnoredKey),
        (json!({"excludeTools": ["get"]}), NeedsUserConfig),
    ];
    for (definition, kind) in cases {
        let setup = check_file(GEMINI, PROJECT, servers(json!({"notes": definition})));
        assert_eq!(kinds(&setup), [kind], "{definition}");
    }
}

#[test]
fn each_faulty_file_gets_its_kind_and_keeps_its_server() {
    let notes = json!({"notes": {"command": "notes"}});
    let cases = [
        (PROJECT, json!(r#"{"mcpServers": {"notes": {"command": "notes"},}}"#), RefusesToStart),
        (PROJECT, json!({"servers": notes}), UnreadKey),
        (PROJECT, servers(json!([{"command": "notes"}])), InvalidServerName),
        (PROJECT, json!({"mcp": {"serverCommand": "notes '|' | cat"}}), InvalidEntry),
        (PROJECT, json!({"mcpServers": notes, "excludeMCPServers": ["notes"]}), IgnoredLaunchKey),
        (PROJECT, servers(json!({"my_notes": {"command": "notes"}})), UnderscoreInServerName),
        (PROJECT, servers(json!({"my notes": {"command": "notes"}})), InvalidServerName),
        ("/srv/project/.gemini/mcp.json", servers(notes.clone()), UnreadFile),
        (
            "/srv/project/gemini-extension.json",
            json!({"name": "kit", "mcpServers": notes}),
            FileRejected,
        ),
        ("/srv/project/.gemini/extensions/kit/gemini-extension.json", manifest(notes), UnreadFile),
    ];
    for (path, content, kind) in cases {
        let setup = check_file(GEMINI, path, content);
        assert_eq!((kinds(&setup), setup.entries.len()), (vec![kind], 1), "{path}");
    }
}

#[test]
fn a_partial_project_entry_loses_the_users_server() {
    let (setup, _) = read(&[
        (USER, servers(json!({"notes": {"command": "notes"}}))),
        (PROJECT, servers(json!({"notes": {"excludeTools": ["add"]}}))),
    ]);
    let states: Vec<State> = setup.entries.iter().map(|entry| entry.state()).collect();
    assert_eq!(states, [State::Shadowed, State::Invalid]);
    assert!(setup.problems[0].message.contains("does not merge"));
}

#[test]
fn only_variables_that_nothing_fills_are_unset() {
    let definitions = json!({
        "a": {"command": "notes", "args": ["$MISSING", "$IN_FILE", "${ABSENT:-x}"]},
        "b": {"command": "sh", "args": ["-c", "echo $LOCAL", "${OWN}"], "env": {"OWN": "1"}},
        "c": {"command": "notes", "env": {"PASSWORD": "pa$$word"}},
    });
    let (setup, _) =
        read(&[(USER, servers(definitions)), ("/srv/project/.env", json!("IN_FILE=1"))]);
    assert_eq!(kinds(&setup), [UnsetVariable, UnsetVariable]);
    assert!(setup.problems[0].message.starts_with("`MISSING`"));
    assert_eq!(setup.problems[1].server.as_deref(), Some("c"));
    assert!(!setup.problems[1].message.contains("word"));
}

#[test]
fn a_switch_is_unmatched_unless_some_known_project_has_the_server() {
    let (setup, _) = read(&[
        (TRUST, json!({"/srv/project": "TRUST_FOLDER", "/srv/other": "TRUST_FOLDER"})),
        ("/srv/other/.gemini/settings.json", servers(json!({"theirs": {"command": "x"}}))),
        (
            USER,
            json!({"mcp": {"excluded": ["theirs", "notes"]}, "mcpServers": {"Notes": {"command": "x"}}}),
        ),
        ("/home/dev/.gemini/mcp-server-enablement.json", json!({"Notes": {"enabled": false}})),
    ]);
    assert_eq!(kinds(&setup), [UnmatchedSwitch, UnmatchedSwitch]);
    assert_eq!(setup.problems.iter().map(|it| it.at.line).collect::<Vec<_>>(), [2, 5]);
}

#[test]
fn two_extensions_of_one_name_stop_the_program() {
    let twin = "/home/dev/.gemini/extensions/twin/gemini-extension.json";
    let (setup, _) = read(&[(EXTENSION, manifest(json!({}))), (twin, manifest(json!({})))]);
    assert_eq!(&*setup.refusal.unwrap().at.path, Path::new(twin));
}

#[test]
fn foreign_placeholders_are_not_expanded() {
    let text =
        "$AB ${AB} ${AB:-x} ${AB-x} ${env:AB} {env:AB} %ABC% ${workspaceFolder} ${extensionPath}";
    let definitions = json!({"notes": {"command": "notes", "args": [text], "env": {"A": text}}});
    let expanded = |setup: &Setup, index: usize| -> Vec<&str> {
        let entry = &setup.entries[0];
        let found = placeholder::find_all(text).into_iter();
        let kept = found.filter(|it| GEMINI.expands(entry, &entry.written.settings[index], it));
        kept.map(|it| &text[it.range]).collect()
    };
    let settings = check_file(GEMINI, PROJECT, servers(definitions.clone()));
    assert_eq!(expanded(&settings, 1), ["$AB", "${AB}", "${AB:-x}"]);
    assert_eq!(expanded(&settings, 2), ["$AB", "${AB}", "${AB:-x}", "${AB-x}"]);
    let extension = check_file(GEMINI, "/srv/project/gemini-extension.json", manifest(definitions));
    assert_eq!(expanded(&extension, 1), ["$AB", "${AB}", "${AB:-x}", "${extensionPath}"]);
}
