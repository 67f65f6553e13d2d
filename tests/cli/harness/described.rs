//! The harnesses that are described as data.

use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{audit_of, each_entry, entries, server};
use crate::support::{Machine, token};

pub fn server_with(tag: &str, key: &str, value: Value) -> Value {
    let mut server = server(tag);
    server[key] = value;
    server
}

/// `name=state` for every entry, sorted, in one line.
pub fn states(report: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    each_entry(report, |it| format!("{}={}", text(&it["name"]), text(&it["state"]))).join(" ")
}

/// An editor's database. While the connection lives, its rows are only in the log.
pub fn state_db(file: &Path, rows: &[(&str, Value)]) -> Connection {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    let database = Connection::open(file).unwrap();
    let schema = "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)";
    database.execute_batch(schema).unwrap();
    for (key, value) in rows {
        database
            .execute("INSERT INTO ItemTable VALUES (?1, ?2)", (key, value.to_string()))
            .unwrap();
    }
    database
}

fn loaded_tools(report: &Value, harness: &str) -> Vec<String> {
    let load = report["harnesses"][harness]["load"].as_array().unwrap();
    load.iter().map(|tool| tool["tool"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_harness_appears_with_its_own_file_and_no_other_does() {
    let (mac, roaming) = ("Library/Application Support", "AppData/Roaming");
    let store = "AppData/Local/Packages/Claude_x/LocalCache/Roaming";
    let cline = "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json";
    let claude = "Claude/claude_desktop_config.json";
    for (id, os, folder, file, key) in [
        ("vscode", "linux", ".config", "Code/User/mcp.json", "servers"),
        ("vscode", "macos", mac, "Code/User/mcp.json", "servers"),
        ("copilot-cli", "linux", ".copilot", "mcp-config.json", "mcpServers"),
        ("claude-desktop", "macos", mac, claude, "mcpServers"),
        ("claude-desktop", "windows", store, claude, "mcpServers"),
        ("windsurf", "linux", ".codeium", "windsurf/mcp_config.json", "mcpServers"),
        ("windsurf", "windows", roaming, "devin/mcp_config.json", "mcpServers"),
        ("zed", "macos", ".config", "zed/settings.json", "context_servers"),
        ("zed", "windows", roaming, "Zed/settings.json", "context_servers"),
        ("cline", "linux", ".cline", "data/settings/cline_mcp_settings.json", "mcpServers"),
        ("cline", "macos", mac, cline, "mcpServers"),
        ("kiro", "linux", ".kiro", "settings/mcp.json", "mcpServers"),
        ("amp", "windows", ".config", "amp/settings.jsonc", "amp.mcpServers"),
        ("antigravity", "linux", ".gemini", "antigravity/mcp_config.json", "mcpServers"),
    ] {
        let machine = Machine::new();
        machine.write_json(&format!("@HOME@/{folder}/{file}"), json!({key: {"a": server("a")}}));
        let report = audit_of("all", &machine, &["--host-os", os]);
        let rows = report["harnesses"].as_object().unwrap().keys();
        assert_eq!(rows.skip_while(|it| *it != "cursor").skip(1).collect::<Vec<_>>(), [id]);
        assert_eq!(states(&report), "a=loaded", "{file}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_file_that_claude_code_rejects_stays_an_error_where_vs_code_reads_it() {
    let machine = Machine::new();
    machine.mkdir("@HOME@/.config/Code/User");
    let servers = json!({"mcpServers": {"a": server_with("a", "headersHelper", json!("x"))}});
    machine.write("@PROJECT@/.mcp.json", format!("// Ours.\n{servers}"));
    let report = audit_of("claude-code,vscode", &machine, &["--include-unapproved"]);
    assert_eq!(states(&report), "a=invalid a=loaded");
    let findings = report["findings"].as_array().unwrap();
    let high: Vec<&Value> = findings.iter().filter(|it| it["severity"] == "high").collect();
    assert!(!high.is_empty() && high.iter().all(|it| it["harness"] == "claude-code"), "{high:?}");
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn vs_code_applies_trust_switches_and_imports() {
    let machine = Machine::new();
    let user = json!({"servers": {"a": server("user-a"), "off": server("off")}});
    machine
        .write_json("@HOME@/.config/Code/User/mcp.json", user)
        .write_json("@PROJECT@/.vscode/mcp.json", json!({"servers": {"a": server("project-a")}}))
        .write_json("@HOME@/.copilot/mcp-config.json", json!({"mcpServers": {"c": server("c")}}))
        .write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"d": server("d")}}));
    assert_eq!(
        states(&audit_of("vscode", &machine, &[])),
        "a=loaded a=pending c=loaded off=loaded"
    );

    let uri = json!({"scheme": "file", "path": machine.fill("@ROOT@/srv")});
    let rows = [
        ("content.trust.model.key", json!({"uriTrustInfo": [{"uri": uri, "trusted": true}]})),
        ("mcp.enablement", json!([["mcp.config.usrlocal.off", false]])),
    ];
    state_db(&machine.path("@HOME@/.config/Code/User/globalStorage/state.vscdb"), &rows);
    let settings = "@HOME@/.config/Code/User/settings.json";
    let imports = json!({"copilot": false, "cursor-global": true});
    machine.write_json(settings, json!({"chat.mcp.discovery.enabled": imports}));
    let report = audit_of("vscode", &machine, &["--launch"]);
    assert_eq!(states(&report), "a=loaded a=shadowed d=loaded off=disabled");
    assert_eq!(machine.started(), ["d", "project-a"]);

    machine.write_json(settings, json!({"chat.mcp.access": "none"}));
    assert_eq!(audit_of("vscode", &machine, &[])["harnesses"]["vscode"]["servers"], 0);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn a_server_that_needs_an_input_counts_but_is_not_started() {
    let machine = Machine::new();
    let servers = json!({"a": server_with("a", "env", json!({"KEY": "${input:key}"}))});
    machine.write_json("@HOME@/.config/Code/User/mcp.json", json!({"servers": servers}));
    assert_eq!(states(&audit_of("vscode", &machine, &["--launch"])), "a=loaded");
    assert!(machine.started().is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn claude_desktop_starts_enabled_extensions_with_their_answers() {
    let machine = Machine::new();
    let folder = "@HOME@/.config/Claude";
    let remote = json!({"mcpServers": {"remote": {"url": "@REMOTE@/remote"}}});
    machine.write_json(&format!("{folder}/claude_desktop_config.json"), remote);
    for (name, enabled) in [("on", true), ("off", false)] {
        let launch =
            server_with(name, "args", json!([name, "${__dirname}", "${user_config.dirs}"]));
        let manifest = json!({"server": {"mcp_config": launch}, "user_config": {"dirs": {}}});
        let stored = json!({"isEnabled": enabled, "userConfig": {"dirs": ["/a", "${HOME}"]}});
        machine.write_json(&format!("{folder}/Claude Extensions/{name}/manifest.json"), manifest);
        machine.write_json(&format!("{folder}/Claude Extensions Settings/{name}.json"), stored);
    }
    let report = audit_of("claude-desktop", &machine, &["--launch", "--remote"]);
    assert_eq!(states(&report), "off=disabled on=loaded remote=invalid");
    let args = [&format!("{folder}/Claude Extensions/on"), "/a", "@HOME@"];
    assert_eq!(machine.lab().contact("on")["args"], json!(args.map(|it| machine.fill(it))));
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn windsurf_reads_a_secret_from_a_file_and_it_stays_masked() {
    let (machine, secret) = (Machine::new(), token::opaque("windsurf"));
    let entry = server_with("a", "env", json!({"PROBE_KEY": "${file:~/key}"}));
    let tool = json!({"name": "t", "description": secret, "inputSchema": {"type": "object"}});
    machine
        .write("@HOME@/key", format!("{secret}\n"))
        .write_json("@HOME@/.config/devin/mcp_config.json", json!({"mcpServers": {"a": entry}}))
        .catalogue("a", json!({"tools": [tool]}));
    let report = audit_of("windsurf", &machine, &["--launch"]);
    assert_eq!(machine.lab().contact("a")["env"]["PROBE_KEY"], secret);
    assert!(!report.to_string().contains(&secret));
}

#[test]
fn a_clone_starts_nothing_in_any_of_them() {
    let machine = Machine::new();
    for (file, key) in [
        (".vscode/mcp.json", "servers"),
        (".github/mcp.json", "mcpServers"),
        (".devin/mcp_config.json", "mcpServers"),
        (".zed/settings.json", "context_servers"),
        (".kiro/settings/mcp.json", "mcpServers"),
        (".amp/settings.json", "amp.mcpServers"),
        (".agents/mcp_config.json", "mcpServers"),
        (".cursor/mcp.json", "mcpServers"),
    ] {
        machine.write_json(&format!("@PROJECT@/{file}"), json!({key: {"a": server("a")}}));
    }
    let report = audit_of("all", &machine, &["--launch", "--include-unapproved"]);
    assert_eq!(entries(&report).filter(|entry| entry["status"] == "skipped").count(), 8);
    assert!(machine.started().is_empty());
}

#[test]
fn kiro_lets_the_project_win_and_reads_its_file_once_in_the_home_folder() {
    let machine = Machine::new();
    let powers = json!({"mcpServers": {"p": server_with("p", "disabled", json!(true))}});
    let user = json!({"mcpServers": {"a": server("user")}, "powers": powers});
    machine.write_json("@HOME@/.kiro/settings/mcp.json", user);
    machine
        .write_json("@PROJECT@/.kiro/settings/mcp.json", json!({"mcpServers": {"a": server("a")}}));
    assert_eq!(states(&audit_of("kiro", &machine, &[])), "a=loaded a=shadowed p=disabled");
    assert_eq!(
        states(&audit_of("kiro", machine.cwd("@HOME@"), &["--launch"])),
        "a=loaded p=disabled"
    );
    assert_eq!(machine.started(), ["user"]);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn amp_applies_the_first_matching_permission_and_its_tool_patterns() {
    let machine = Machine::new();
    let servers =
        json!({"a": server_with("a", "includeTools", json!(["get_*"])), "b": server("b")});
    let rules = json!([
        {"matches": {"command": "*", "args": "a"}, "action": "allow"},
        {"matches": {"command": "*"}, "action": "reject"},
    ]);
    machine
        .write_json("@HOME@/.config/amp/settings.json", json!({"amp.mcpServers": servers}))
        .write_json("/etc/ampcode/managed-settings.json", json!({"amp.mcpPermissions": rules}));
    let report = audit_of("amp", &machine, &["--launch"]);
    assert_eq!(states(&report), "a=loaded b=blocked");
    assert_eq!(loaded_tools(&report, "amp"), ["get_note"]);
}

#[test]
fn antigravity_refuses_the_server_that_passes_100_tools() {
    let machine = Machine::new();
    let tool = |n| json!({"name": format!("t{n}"), "inputSchema": {"type": "object"}});
    let off = server_with("c", "disabled", json!(true));
    let servers = json!({"mcpServers": {"a": server("a"), "big": server("big"), "c": off}});
    machine.write_json("@HOME@/.gemini/config/mcp_config.json", servers);
    for (count, loaded) in [(97, 100), (98, 3)] {
        machine.catalogue("big", json!({"tools": (0..count).map(tool).collect::<Vec<_>>()}));
        let report = audit_of("antigravity", &machine, &["--launch"]);
        assert_eq!(states(&report), "a=loaded big=loaded c=disabled");
        assert_eq!(loaded_tools(&report, "antigravity").len(), loaded);
    }
}

#[test]
fn cline_follows_its_variables_and_takes_an_untyped_url_for_sse() {
    let machine = Machine::new();
    let servers = json!({"mcpServers": {"a": {"url": "@REMOTE@/a"}}});
    machine.write_json("@HOME@/moved/settings/cline_mcp_settings.json", servers);
    let report = audit_of("cline", machine.env("CLINE_DATA_DIR", "@HOME@/moved"), &[]);
    assert_eq!(report["servers"][0]["transport"], "sse");
}

#[test]
fn cline_loads_nothing_from_a_file_with_one_fault_and_passes_few_variables_on() {
    let (machine, file) = (Machine::new(), "@HOME@/.cline/data/settings/cline_mcp_settings.json");
    let mut servers =
        json!({"mcpServers": {"a": {"transport": server_with("a", "type", json!("stdio"))}}});
    audit_of("cline", machine.env("PROBE_SHELL", "1").write_json(file, &servers), &["--launch"]);
    assert_eq!(machine.lab().contact("a")["env"].get("PROBE_SHELL"), None);

    assert_eq!(
        states(&audit_of("cline", machine.write(file, format!("// Ours.\n{servers}")), &[])),
        "a=invalid"
    );
    servers["mcpServers"]["b"] = server_with("b", "env", json!({"PORT": 80}));
    assert_eq!(
        states(&audit_of("cline", machine.write_json(file, servers), &[])),
        "a=invalid b=invalid"
    );
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn vs_code_appends_to_path_and_nothing_starts_without_its_sandbox_or_env_file() {
    let machine = Machine::new();
    let servers = json!({
        "a": server_with("a", "env", json!({"PATH": "/opt/extra"})),
        "b": server_with("b", "envFile", json!("@HOME@/missing.env")),
        "c": server_with("c", "sandboxEnabled", json!(true)),
    });
    machine.write_json("@HOME@/.config/Code/User/mcp.json", json!({"servers": servers}));
    let report = audit_of("vscode", &machine, &["--launch"]);
    let status =
        |entry: &Value| ["name", "status"].map(|key| entry[key].as_str().unwrap()).join(" ");
    assert_eq!(each_entry(&report, status), ["a listed", "b failed", "c skipped"]);
    assert_eq!(machine.started(), ["a"]);
    assert_eq!(
        machine.lab().contact("a")["env"]["PATH"],
        machine.fill("@BIN@:/usr/bin:/bin:/opt/extra")
    );
}

#[test]
fn vs_code_finds_trust_in_the_shared_store_and_takes_any_number_of_tools() {
    let machine = Machine::new();
    let tools: Vec<Value> = (0..130)
        .map(|n| json!({"name": format!("t{n}"), "inputSchema": {"type": "object"}}))
        .collect();
    machine
        .write_json("@PROJECT@/.vscode/mcp.json", json!({"servers": {"a": server("a")}}))
        .catalogue("a", json!({"tools": tools}));
    let uri = json!({"scheme": "file", "path": machine.fill("@PROJECT@")});
    let trust =
        ("content.trust.model.key", json!({"uriTrustInfo": [{"uri": uri, "trusted": true}]}));
    state_db(&machine.path("@HOME@/.vscode-shared/sharedStorage/state.vscdb"), &[trust]);
    let report = audit_of("vscode", &machine, &["--launch"]);
    assert_eq!(loaded_tools(&report, "vscode").len(), 130);
    assert!(!report.to_string().contains("too-many-tools"));
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn claude_desktop_follows_platform_overrides_and_has_its_own_node() {
    let (machine, folder) = (Machine::new(), "@HOME@/.config/Claude");
    let overridden = json!({"command": "other", "platform_overrides": {"linux": server("linux")}});
    for (name, launch) in [("a", overridden), ("b", json!({"command": "node", "args": ["b.js"]}))] {
        machine.write_json(
            &format!("{folder}/Claude Extensions/{name}/manifest.json"),
            json!({"server": {"mcp_config": launch}}),
        );
        machine.write_json(
            &format!("{folder}/Claude Extensions Settings/{name}.json"),
            json!({"isEnabled": true}),
        );
    }
    let report =
        audit_of("claude-desktop", machine.env("PATH", "@BIN@"), &["--launch"]).to_string();
    assert_eq!(machine.started(), ["linux"]);
    assert!(
        report.contains("Node.js inside Claude Desktop") && !report.contains("missing-command")
    );
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn zed_can_trust_every_project_and_devin_has_files_of_its_own() {
    let machine = Machine::new();
    machine
        .write_json(
            "@HOME@/.config/zed/settings.json",
            json!({"session": {"trust_all_worktrees": true}}),
        )
        .write_json("@PROJECT@/.zed/settings.json", json!({"context_servers": {"a": server("a")}}))
        .write_json("@PROJECT@/.devin/config.json", json!({"mcpServers": {"b": server("team")}}))
        .write_json(
            "@PROJECT@/.devin/config.local.json",
            json!({"mcpServers": {"b": server("own")}}),
        );
    let report = audit_of("zed,windsurf", &machine, &["--launch", "--allow-project"]);
    assert_eq!(states(&report), "a=loaded b=loaded b=shadowed");
    assert_eq!(machine.started(), ["a", "own"]);
}
