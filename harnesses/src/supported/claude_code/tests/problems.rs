use std::path::Path;

use serde_json::json;

use super::{CLAUDE, PROJECT, SHARED, STATE, USER, entry, host, read, state};
use crate::document::Code::*;
use crate::model::entry::{Scope, State};
use crate::model::placeholder;
use crate::model::written::Field;
use crate::supported::claude_code::variables;
use crate::testing::{check_file, kinds};

#[test]
fn each_faulty_definition_gets_one_problem() {
    let url = "https://notes.example/mcp";
    let cases = [
        (json!({"url": url}), UrlWithoutType),
        (json!({"type": "HTTP", "url": url}), InvalidEntry),
        (json!({"type": "http"}), InvalidEntry),
        (json!({"type": "http", "url": "notes.example/mcp"}), InvalidEntry),
        (json!({"type": "http", "url": url, "oauth": false}), InvalidEntry),
        (json!({"command": "notes", "args": [8080]}), InvalidEntry),
        (json!({"command": "notes", "timeout": 0}), InvalidEntry),
        (json!({"command": "npx -y notes"}), InvalidEntry),
        (json!(null), InvalidEntry),
        (json!({"command": "notes", "disabled": true}), IgnoredLaunchKey),
        (json!({"command": "notes", "cwd": "server"}), IgnoredLaunchKey),
        (json!({"type": "http", "url": url, "env": {"A": "b"}}), IgnoredLaunchKey),
        (json!({"type": "http", "url": url, "headers": {"A": "${NPM_TOKEN}"}}), IgnoredLaunchKey),
        (json!({"command": "notes", "includeTools": ["get_note"]}), IgnoredKey),
    ];
    for (definition, kind) in cases {
        let setup = check_file(CLAUDE, PROJECT, json!({"mcpServers": {"notes": definition}}));
        assert_eq!(kinds(&setup), [kind], "{definition}");
        assert_eq!(setup.problems[0].server.as_deref(), Some("notes"));
    }
}

#[test]
fn correct_files_get_none() {
    let servers = json!({"mcpServers": {
        "a": {"command": "/opt/My Tools/notes", "env": {"A": "${UNSET}"}, "disabled": false},
        "b": {"type": "http", "url": "${BASE}/mcp", "oauth": {"callbackPort": 8080}},
        "c": {"type": "stdio", "command": "notes", "description": "Notes", "timeout": 5000},
    }});
    let setup = check_file(CLAUDE, PROJECT, servers.clone());
    assert_eq!(kinds(&setup), []);
    assert_eq!(setup.entries.iter().filter(|it| it.loads() && it.launch.is_none()).count(), 3);
    assert_eq!(kinds(&check_file(CLAUDE, PROJECT, json!({}))), []);
    assert_eq!(kinds(&check_file(CLAUDE, SHARED, json!(""))), []);
    assert_eq!(
        kinds(&check_file(CLAUDE, SHARED, json!({"hooks": {}, "env": {"N": 1}, "new": 5}))),
        []
    );
    assert_eq!(kinds(&check_file(CLAUDE, "/srv/project/.cursor/mcp.json", servers)), []);
}

#[test]
fn a_lost_file_still_names_its_servers() {
    let notes = json!({"notes": {"command": "notes"}});
    let cases = [
        (PROJECT, json!(r#"{"mcpServers": {"notes": {"command": "notes"},}}"#), FileRejected),
        (PROJECT, json!(r#""notes": {"command": "notes"}"#), FileRejected),
        (PROJECT, json!({"mcpServers": [{"name": "notes", "command": "notes"}]}), FileRejected),
        (PROJECT, json!({"servers": notes}), UnreadKey),
        (PROJECT, notes.clone(), UnreadKey),
        (SHARED, json!({"mcpServers": notes}), UnreadFile),
        ("/srv/project/.claude/.mcp.json", json!({"mcpServers": notes}), UnreadFile),
        ("/srv/project/mcp.json", json!({"mcpServers": notes}), UnreadFile),
    ];
    for (path, content, kind) in cases {
        let (installed, _) = read(&[(path, content.clone())]);
        for setup in [check_file(CLAUDE, path, content.clone()), installed] {
            assert_eq!(kinds(&setup), [kind], "{path}: {content}");
            assert!(matches!(entry(&setup, "notes").state(), State::Invalid | State::Unread));
        }
    }
}

#[test]
fn a_plugins_file_needs_no_wrapper() {
    let servers = json!({"notes": {"command": "${CLAUDE_PLUGIN_ROOT}/notes"}});
    let files = [(PROJECT, servers), ("/srv/project/.claude-plugin/plugin.json", json!({}))];
    let setup = CLAUDE.check_file(&host(&files), Path::new(PROJECT));
    assert_eq!(kinds(&setup), []);
    assert_eq!(entry(&setup, "notes").scope, Scope::Plugin);
}

#[test]
fn a_mistyped_setting_is_placed_and_never_quoted() {
    let setup = check_file(
        CLAUDE,
        SHARED,
        json!({"model": "opus", "permissions": {"defaultMode": "hush"}}),
    );
    let problem = &setup.problems[0];
    assert_eq!((problem.code, problem.at.line), (FileRejected, 4));
    assert!(
        problem.message.contains("`permissions.defaultMode`") && !problem.message.contains("hush")
    );
    let lists = json!({"deniedMcpServers": ["notes"], "disabledMcpServers": ["notes"]});
    assert_eq!(kinds(&check_file(CLAUDE, SHARED, lists)), [IgnoredLaunchKey; 2]);
}

#[test]
fn only_a_server_that_loads_misses_its_variable() {
    let server = json!({"command": "notes", "args": ["${TEAM}", "${ZONE:-north}"]});
    let denied = json!({"deniedMcpServers": [{"serverName": "off"}]});
    let (setup, _) = read(&[state(json!({"on": server, "off": server})), (USER, denied)]);
    assert_eq!(kinds(&setup), [UnsetVariable]);
    assert_eq!(setup.problems[0].server.as_deref(), Some("on"));
}

#[test]
fn a_switch_that_names_no_server_is_reported() {
    let project = json!({"disabledMcpServers": ["notes", "nots", "claude.ai Mail"]});
    let servers = json!({"notes": {"command": "notes"}});
    let (setup, _) = read(&[
        (STATE, json!({"mcpServers": servers, "projects": {"/srv/project": project}})),
        (USER, json!({"disabledMcpjsonServers": ["elsewhere"]})),
        (SHARED, json!({"disabledMcpjsonServers": ["notes"]})),
    ]);
    assert_eq!(kinds(&setup), [UnmatchedSwitch; 2]);
}

#[test]
fn other_programs_placeholders_do_not_expand() {
    let expands =
        |scope, text| variables::expands(scope, Field::Argument, &placeholder::find_all(text)[0]);
    for text in ["${KEY}", "${key:-x}", "${CLAUDE_PROJECT_DIR:-.}"] {
        assert!(expands(Scope::Project, text), "{text}");
    }
    for text in ["$KEY", "${env:KEY}", "~/x", "${workspaceFolder}", "${CLAUDE_PROJECT_DIR}"] {
        assert!(!expands(Scope::Project, text), "{text}");
    }
    assert!(expands(Scope::Plugin, "${user_config.team}"));
}
