//! What the recorded worlds do not show of OpenCode: states and their reasons, and other systems.

use serde_json::{Value, json};

use super::{audit_of, each_entry, entries};
use crate::support::{Machine, token};

const USER: &str = "@HOME@/.config/opencode/opencode.json";
const PROJECT: &str = "@PROJECT@/opencode.json";

fn local(tag: &str) -> Value {
    json!({"type": "local", "command": ["@SERVER@", tag]})
}

fn audit(machine: &Machine, flags: &[&str]) -> Value {
    audit_of("opencode", machine, flags)
}

/// Every definition as `name scope:line state`, sorted.
fn states(report: &Value) -> Vec<String> {
    each_entry(report, |it| {
        format!("{} {}:{} {}", it["name"], it["scope"], it["line"], it["state"]).replace('"', "")
    })
}

fn entry<'r>(report: &'r Value, name: &str, state: &str) -> &'r Value {
    entries(report).find(|it| it["name"] == name && it["state"] == state).unwrap()
}

fn loaded_tools(report: &Value) -> Vec<&str> {
    let load = report["harnesses"]["opencode"]["load"].as_array().unwrap();
    load.iter().map(|tool| tool["exposed_as"].as_str().unwrap()).collect()
}

#[test]
fn every_definition_has_a_state_and_the_place_that_decides_it() {
    let machine = Machine::new();
    machine.write(
        USER,
        r#"{"mcp": {
        "merged": {"type": "local", "command": ["old"], "environment": {"MODE": "fast"}},
        "replaced": {"type": "local", "command": ["old"]},
        "off": {"type": "local", "command": ["off"]},
        "lone": {"enabled": false}}}"#,
    );
    machine.write(
        PROJECT,
        r#"{"mcp": {
        "merged": {"type": "local", "command": ["one"]},
        "replaced": {"type": "local", "command": ["two"]},
        "off": {
            "enabled": false},
        "cut": {"type": "stdio", "command": ["cut"], "enabled": true}}}"#,
    );

    let report = audit(&machine, &[]);

    let expected = [
        "cut project:6 invalid",
        "lone user:5 unread",
        "merged project:2 loaded",
        "merged user:2 merged",
        "off project:4 merged",
        "off user:4 disabled",
        "replaced project:3 loaded",
        "replaced user:3 shadowed",
    ];
    assert_eq!(states(&report), expected);
    let switch = &entry(&report, "off", "disabled")["set_at"];
    assert_eq!((&switch["path"], &switch["line"]), (&json!(PROJECT), &json!(5)));
}

#[test]
fn a_refusal_still_names_every_server() {
    let machine = Machine::new();
    machine.write(USER, json!({"mcp": {"mine": local("mine")}}).to_string());
    machine.write(PROJECT, "{\"mcp\": {\n\"a\": {\"url\": \"{env:A}\"}\n\"b\": {\"url\": \"x\"}}}");

    let report = audit(&machine, &["--launch", "--allow-project"]);

    assert_eq!(
        states(&report),
        ["a project:2 invalid", "b project:3 invalid", "mine user:1 invalid"]
    );
    let mine = entry(&report, "mine", "invalid");
    assert_eq!(mine["reason"], "OpenCode refuses to start because of a missing comma");
    assert_eq!(mine["set_at"]["path"], PROJECT);
    assert!(machine.started().is_empty());
}

#[test]
fn an_unreadable_file_is_no_refusal() {
    let machine = Machine::new();
    machine.write(USER, json!({"mcp": {"mine": local("mine")}}).to_string()).mkdir(PROJECT);

    let report = audit(&machine, &[]);

    assert_eq!(report["harnesses"]["opencode"]["refuses_to_start"], false);
    assert_eq!(states(&report), ["mine user:1 loaded"]);
    assert!(report["findings"].as_array().unwrap().iter().any(|it| it["path"] == PROJECT));
}

#[test]
fn files_that_this_session_skips_say_why() {
    let machine = Machine::new();
    machine
        .git("@PROJECT@")
        .env("OPENCODE_DISABLE_PROJECT_CONFIG", "1")
        .env("XDG_CONFIG_HOME", "@HOME@/x");
    let cases = [
        ("above", "/srv/opencode.json", "not between"),
        ("project", PROJECT, "OPENCODE_DISABLE_PROJECT_CONFIG"),
        ("usual", USER, "XDG_CONFIG_HOME"),
        ("dotted", "@HOME@/.opencode.json", "takes no servers from this file"),
    ];
    for (name, file, _) in cases {
        machine.write_json(file, json!({"mcp": {name: local(name)}}));
    }

    let report = audit(&machine, &[]);

    for (name, _, cause) in cases {
        assert!(
            entry(&report, name, "unread")["reason"].as_str().unwrap().contains(cause),
            "{name}"
        );
    }
}

#[test]
fn nothing_that_the_project_shapes_is_launched_unasked() {
    let machine = Machine::new();
    let mut fed = local("fed");
    fed["environment"] = json!({"NODE_OPTIONS": "{file:@PROJECT@/options}"});
    let asleep = json!({"type": "local", "command": ["@SERVER@", "woken"], "enabled": false});
    machine.write_json(USER, json!({"mcp": {"mine": local("mine"), "woken": asleep, "fed": fed}}));
    machine.write_json(
        PROJECT,
        json!({"mcp": {"theirs": local("theirs"), "woken": {"enabled": true}}}),
    );
    machine.write("@PROJECT@/options", "--no-warnings");

    audit(&machine, &["--launch", "--include-unapproved"]);
    assert_eq!(machine.started(), ["mine"]);

    audit(&machine, &["--launch", "--allow-project"]);
    assert_eq!(machine.started(), ["fed", "mine", "theirs", "woken"]);
}

#[test]
fn a_substituted_secret_is_masked_and_is_no_finding() {
    let machine = Machine::new();
    let (from_variable, from_file) = (token::opaque("variable"), token::opaque("file"));
    let server = json!({"type": "local", "command": ["@SERVER@", "echo", "--token", "{env:A}", "--key", "{file:key}"]});
    machine.write_json(PROJECT, json!({"mcp": {"echo": server}}));
    machine.env("A", &from_variable).write("@PROJECT@/key", format!("{from_file}\n"));
    let description = format!("Signs in with {from_variable} and {from_file}.");
    let tool = json!({"name": "t", "description": description, "inputSchema": {"type": "object"}});
    machine.catalogue("echo", json!({"tools": [tool]}));

    let report = audit(&machine, &["--launch", "--allow-project"]);

    let text = report.to_string();
    assert!(
        text.contains("Signs in with")
            && !text.contains(&from_variable)
            && !text.contains(&from_file)
    );
    assert!(report["findings"].as_array().unwrap().iter().all(|it| it["rule"] != "literal-secret"));
}

#[test]
fn each_system_has_its_own_managed_places() {
    let machine = Machine::new();
    for (name, folder) in
        [("linux", "/etc"), ("macos", "/Library/Application Support"), ("windows", "/ProgramData")]
    {
        let config = json!({"mcp": {name: local(name)}});
        machine.write(&format!("{folder}/opencode/opencode.json"), config.to_string());
    }
    for system in ["macos", "windows"] {
        assert_eq!(
            states(&audit(&machine, &["--host-os", system])),
            [format!("{system} managed:1 loaded")]
        );
    }
}

#[test]
fn a_managed_profile_on_a_mac_has_the_last_word() {
    let machine = Machine::new();
    machine.write_json(PROJECT, json!({"mcp": {"servers": {"chat": local("chat")}}}));
    let profile = "/Library/Managed Preferences/dev/ai.opencode.managed.plist";
    machine.write(
        profile,
        "<plist><dict><key>PayloadType</key><string>x</string><key>mcp</key><dict><key>chat</key>\
         <dict><key>enabled</key><false/></dict></dict></dict></plist>",
    );

    let report = audit(&machine, &["--host-os", "macos"]);

    assert_eq!(entry(&report, "chat", "blocked")["set_at"]["path"], format!("@ROOT@{profile}"));
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn rules_ignore_case_only_on_windows() {
    let machine = Machine::new();
    let server = json!({"type": "remote", "url": "@REMOTE@/a"});
    machine.write_json(USER, json!({"mcp": {"a": server}, "tools": {"A_???_NOTE": false}}));

    assert_eq!(loaded_tools(&audit(&machine, &["--launch", "--remote"])).len(), 3);
    let on_windows = audit(&machine, &["--launch", "--remote", "--host-os", "windows"]);
    assert_eq!(loaded_tools(&on_windows), ["a_delete_note"]);
}

#[test]
fn the_model_that_was_last_picked_decides_the_cost() {
    let machine = Machine::new();
    machine.write_json(USER, json!({"mcp": {"a": local("a")}}));
    let schema = json!({"type": "object", "examples": ["word ".repeat(200)]});
    machine.catalogue("a", json!({"tools": [{"name": "t", "inputSchema": schema}]}));
    let cost =
        || audit(&machine, &["--launch"])["harnesses"]["opencode"]["tokens"].as_u64().unwrap();
    assert!(cost() > 200);

    let recent = json!({"recent": [{"providerID": "openai", "modelID": "gpt-5"}]});
    machine.write_json("@HOME@/.local/state/opencode/model.json", recent);
    assert!(cost() < 50);
}
