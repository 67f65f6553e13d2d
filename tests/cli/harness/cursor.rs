//! Cursor, which no world records.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::described::{server_with, state_db, states};
use super::{audit_of, entries, server};
use crate::support::{Machine, token};

const DATA: &str = "@HOME@/.config/Cursor/User";
const APPROVED: &str = "cursor/approvedProjectMcpServers";

fn audit(machine: &Machine, flags: &[&str]) -> Value {
    audit_of("cursor", machine, flags)
}

fn configured(user: Value, project: Value) -> Machine {
    let machine = Machine::new();
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": user}));
    machine.write_json("@PROJECT@/.cursor/mcp.json", json!({"mcpServers": project}));
    machine
}

fn one_of_each() -> Machine {
    configured(json!({"u": server("u")}), json!({"p": server("p")}))
}

fn global_db(machine: &Machine) -> PathBuf {
    machine.path(&format!("{DATA}/globalStorage/state.vscdb"))
}

fn open_workspace(machine: &Machine, rows: &[(&str, Value)]) {
    let storage = format!("{DATA}/workspaceStorage/1");
    machine.write_json(&format!("{storage}/workspace.json"), json!({"folder": "file://@PROJECT@"}));
    state_db(&machine.path(&format!("{storage}/state.vscdb")), rows);
}

fn cli_file(machine: &Machine, name: &str) -> String {
    let project = machine.fill("@PROJECT@");
    let words = project.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    format!("@HOME@/.cursor/projects/{}/{name}", words.collect::<Vec<_>>().join("-"))
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn without_any_state_only_the_users_servers_load() {
    let machine = one_of_each();
    let report = audit(&machine, &["--launch"]);
    assert_eq!(states(&report), "p=pending u=loaded");
    let row = &report["harnesses"]["cursor"];
    assert_eq!((&row["tools"], &row["definition_tokens"]), (&json!(3), &json!(0)));
    assert_eq!(states(&audit(&machine, &["--include-unapproved"])), "p=loaded u=loaded");
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn an_approval_covers_one_definition() {
    let known = json!({"args": ["@playwright/mcp@latest"], "type": "stdio", "command": "npx"});
    let project = json!({
        "same": known, "edited": server("e"), "bare": server("b"), "new": server("n"),
        "remote": {"url": "https://example.test/é"},
        "varies": server_with("v", "env", json!({"A": "${env:HOME}"})),
    });
    let machine = configured(json!({"same": server("user")}), project);
    let approvals = ["same:62809ed2", "edited:62809ed2", "bare", "varies:1", "remote:-540e407b"];
    let approvals = approvals.map(|it| format!("project-0-project-{it}"));
    state_db(&global_db(&machine), &[(APPROVED, json!(approvals))]);
    assert_eq!(
        states(&audit(&machine, &[])),
        "bare=loaded edited=pending new=pending remote=loaded same=loaded same=loaded varies=unknown"
    );
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn an_approval_lifts_the_guard_only_in_a_folder_that_the_editor_has_opened() {
    let machine = one_of_each();
    state_db(&global_db(&machine), &[(APPROVED, json!(["project-0-project-p"]))]);
    audit(&machine, &["--launch"]);
    assert_eq!(machine.started(), ["u"]);
    open_workspace(&machine, &[]);
    audit(&machine, &["--launch"]);
    assert_eq!(machine.started(), ["p", "u"]);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn the_editors_off_switches_hold_against_accepted_prompts() {
    let machine = one_of_each();
    state_db(&global_db(&machine), &[("cursor/disabledGlobalMcpServers", json!(["user-u"]))]);
    open_workspace(&machine, &[("cursor/disabledMcpServers", json!(["project-0-project-p"]))]);
    let report = audit(&machine, &["--include-unapproved"]);
    assert_eq!(states(&report), "p=disabled u=disabled");
    assert!(entries(&report).all(|it| it["set_at"].to_string().contains("state.vscdb")));
}

#[test]
fn the_editors_data_is_found_on_other_systems() {
    for (os, folder) in [("macos", "Library/Application Support"), ("windows", "AppData/Roaming")] {
        let machine = one_of_each();
        let file = machine.path(&format!("@HOME@/{folder}/Cursor/User/globalStorage/state.vscdb"));
        state_db(&file, &[(APPROVED, json!(["project-0-project-p"]))]);
        assert_eq!(states(&audit(&machine, &["--host-os", os])), "p=loaded u=loaded");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_database_is_read_and_left_untouched_whatever_lies_beside_it() {
    let reads_cleanly = |machine: &Machine, files: usize| {
        let folder = global_db(machine).parent().unwrap().to_owned();
        let before = contents(&folder);
        assert_eq!(before.len(), files);
        assert_eq!(states(&audit(machine, &[])), "p=loaded u=loaded");
        assert!(contents(&folder) == before, "the files changed");
    };
    let running = one_of_each();
    let editor = state_db(&global_db(&running), &[(APPROVED, json!(["project-0-project-p"]))]);
    // Before anything else opens these files: closing one would drop this process's locks on it.
    editor.execute_batch("BEGIN IMMEDIATE; DELETE FROM ItemTable").unwrap();
    assert_eq!(states(&audit(&running, &[])), "p=loaded u=loaded");
    editor.execute_batch("ROLLBACK").unwrap();
    reads_cleanly(&running, 3);

    let copied = one_of_each();
    for (path, bytes) in contents(global_db(&running).parent().unwrap()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.ends_with("-shm") {
            copied.write_bytes(&format!("{DATA}/globalStorage/{name}"), bytes);
        }
    }
    reads_cleanly(&copied, 2);

    drop(editor);
    reads_cleanly(&running, 1);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_database_that_cannot_be_read_makes_its_gates_unknown() {
    let endless = "DROP TABLE ItemTable; CREATE VIEW ItemTable AS
        WITH RECURSIVE n(key, value) AS (SELECT 1, 1 UNION ALL SELECT key + 1, 1 FROM n)
        SELECT * FROM n";
    let spoilers: [&dyn Fn(&Path); 4] = [
        &|file| fs::write(file, "not a database, but long enough to hold a header").unwrap(),
        &|file| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
        &|file| state_db(file, &[]).execute_batch(endless).unwrap(),
        &|file| state_db(file, &[]).execute_batch("UPDATE ItemTable SET value = '['").unwrap(),
    ];
    for spoil in spoilers {
        let machine = one_of_each();
        state_db(&global_db(&machine), &[(APPROVED, json!([]))]);
        spoil(&global_db(&machine));
        let report = audit(&machine, &[]);
        assert_eq!(states(&report), "p=unknown u=unknown");
        assert_eq!(report["complete"], false);
        assert_eq!(states(&audit(&machine, &["--include-unapproved"])), "p=loaded u=loaded");
    }
}

#[test]
fn the_cli_reads_the_repositorys_root_and_its_own_lists() {
    let user = json!({"a": server("user-a"), "u": server("u"), "off": server("off")});
    let machine = configured(user, json!({"a": server("a"), "a-b": server("a-b")}));
    machine
        .git("@PROJECT@")
        .cwd("@PROJECT@/sub")
        .write_json(&cli_file(&machine, "mcp-approvals.json"), json!(["a-0123456789abcdef"]))
        .write_json(&cli_file(&machine, "mcp-disabled.json"), json!(["off"]))
        .write(&cli_file(&machine, ".workspace-trusted"), "");
    let report = audit(&machine, &["--launch"]);
    assert_eq!(states(&report), "a-b=pending a=loaded a=shadowed off=disabled u=unknown");
    assert_eq!(machine.started(), ["a"]);
    assert!(report["harnesses"]["cursor"]["notes"].to_string().contains("hash is unverified"));
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_server_that_loads_in_one_of_the_two_loads_with_a_note() {
    let machine = one_of_each();
    state_db(&global_db(&machine), &[]);
    machine.write_json(&cli_file(&machine, "mcp-disabled.json"), json!(["u"]));
    let report = audit(&machine, &[]);
    assert_eq!(states(&report), "p=pending u=loaded");
    let notes = &report["harnesses"]["cursor"]["notes"];
    assert_eq!(*notes, json!(["`u` loads in the editor, but not in the CLI."]));
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn launches_are_expanded_and_env_files_masked() {
    let secret = token::opaque("cursor");
    let user = json!({
        "line": {"command": "@SERVER@ line '${userHome}${/}a b' ${HOME}", "envFile": "${userHome}/.env"},
        "local": server_with("local", "args", json!(["local", "${workspaceFolderBasename}"])),
        "remote": {"url": "@REMOTE@/remote", "headers": {"X-Probe": "${env:PROBE}"}},
        "twin": {"url": "@REMOTE@/remote"},
    });
    let machine = configured(user, json!({}));
    let tool = json!({"name": "t", "description": secret, "inputSchema": {"type": "object"}});
    machine.env("PROBE", "set").write("@HOME@/.env", format!("PROBE_KEY={secret}\n"));
    machine.catalogue("line", json!({"tools": [tool]}));
    let report = audit(&machine, &["--launch", "--remote"]);
    assert_eq!(states(&report), "line=loaded local=loaded remote=loaded twin=shadowed");
    assert_eq!(machine.started(), ["line", "remote"], "the project shapes `local`");
    let line = machine.lab().contact("line");
    assert_eq!(line["args"], json!([machine.fill("@HOME@/a b"), "${HOME}"]));
    assert_eq!(line["env"]["PROBE_KEY"], secret);
    assert_eq!(machine.lab().contact("remote")["headers"]["x-probe"], "set");
    assert!(!report.to_string().contains(&secret));
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn plugins_load_by_their_kind() {
    let machine = Machine::new();
    let plugins = "@HOME@/.cursor/plugins";
    let rooted = server_with("a", "args", json!(["a", "${CURSOR_PLUGIN_ROOT}"]));
    let manifest = json!({"mcpServers": [{"a": rooted}]});
    machine.write_json(&format!("{plugins}/local/x/.cursor-plugin/plugin.json"), manifest);
    for (folder, name) in [
        ("local/x", "a"),
        ("local/.y", "dotted"),
        ("cache/cursor-public/chosen/1", "chosen"),
        ("cache/other/cached/1", "cached"),
        ("claude", "claude"),
    ] {
        machine.write_json(&format!("{plugins}/{folder}/.mcp.json"), json!({name: server(name)}));
        machine.write(&format!("{plugins}/{folder}/.cache-complete"), "");
    }
    let installed = json!({"plugins": {"c@m": [{"installPath": format!("{plugins}/claude")}]}});
    machine
        .write_json(
            "@PROJECT@/.cursor/settings.json",
            json!({"plugins": {"chosen": {"enabled": true}}}),
        )
        .write_json("@HOME@/.claude/plugins/installed_plugins.json", installed)
        .write_json("@HOME@/.claude/settings.json", json!({"enabledPlugins": {"c@m": true}}));
    let own = "a=loaded a=shadowed cached=unknown chosen=loaded dotted=disabled";
    assert_eq!(states(&audit(&machine, &["--launch"])), own);
    assert_eq!(machine.started(), ["a"], "the project switches `chosen` on");
    assert_eq!(machine.lab().contact("a")["args"][0], machine.fill(&format!("{plugins}/local/x")));

    state_db(&global_db(&machine), &[]);
    assert!(states(&audit(&machine, &[])).contains("claude=loaded"));
    state_db(&global_db(&machine), &[("cursor/thirdPartyExtensibilityEnabled", json!(false))]);
    assert_eq!(states(&audit(&machine, &[])), own);
}
