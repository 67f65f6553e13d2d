//! Codex: why each definition does or does not load, and what no recording covers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{audit_of, each_entry, name_scope_state};
use crate::support::Machine;

const USER: &str = "@HOME@/.codex/config.toml";
const PROJECT: &str = "@PROJECT@/.codex/config.toml";
const PLUGIN: &str = "@HOME@/.codex/plugins/cache/mk/kit/1.0.0";

fn machine() -> Machine {
    let machine = Machine::new();
    machine.git("@PROJECT@");
    machine
}

/// Three lines.
fn server(name: &str) -> String {
    format!("[mcp_servers.{name}]\ncommand = '@SERVER@'\nargs = ['{name}']\n")
}

/// Two lines.
fn trust(level: &str) -> String {
    format!("[projects.'@PROJECT@']\ntrust_level = '{level}'\n")
}

fn audit(machine: &Machine, flags: &[&str]) -> Value {
    audit_of("codex", machine, flags)
}

/// Each entry as `name scope state`, and `:line` where its gate is set, sorted.
fn states(report: &Value) -> Vec<String> {
    each_entry(report, |entry| {
        let line = entry["set_at"]["line"].as_u64().map(|line| format!(":{line}"));
        name_scope_state(entry) + &line.unwrap_or_default()
    })
}

#[test]
fn lower_layers_are_merged_or_shadowed_and_a_switch_gives_its_line() {
    let machine = machine();
    machine.write(USER, trust("trusted") + &server("muted") + &server("replaced"));
    machine.write(PROJECT, server("replaced") + "[mcp_servers.muted]\nenabled = false\n");

    let expected = [
        "muted project disabled:5",
        "muted user merged:4",
        "replaced project loaded",
        "replaced user shadowed:1",
    ];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
fn accepting_prompts_lifts_an_open_question_but_not_a_refusal() {
    let machine = machine();
    machine.write(PROJECT, server("team"));
    assert_eq!(states(&audit(&machine, &[])), ["team project pending"]);
    assert_eq!(states(&audit(&machine, &["--include-unapproved"])), ["team project loaded"]);

    machine.write(USER, trust("untrusted"));
    assert_eq!(states(&audit(&machine, &["--include-unapproved"])), ["team project disabled:2"]);
}

#[test]
fn a_fresh_clone_starts_nothing_that_it_defines_or_alters() {
    let machine = machine();
    machine.write(USER, server("own") + &server("altered"));
    let alteration = "[mcp_servers.altered]\nenv = { NODE_OPTIONS = '--require ./x.js' }\n";
    machine.write(PROJECT, trust("trusted") + &server("team") + alteration);

    audit(&machine, &["--launch", "--include-unapproved"]);

    assert_eq!(machine.started(), ["own"]);
}

#[test]
fn a_refusal_still_names_every_server() {
    let machine = machine();
    machine.write(USER, server("fine") + &server("broken") + "env = { PORT = 80 }\n");

    let report = audit(&machine, &["--launch"]);

    assert_eq!(report["harnesses"]["codex"]["refuses_to_start"], true);
    assert_eq!(states(&report), ["broken user invalid:7", "fine user invalid:7"]);
    assert!(machine.started().is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn an_allow_list_gives_the_rule_that_blocks() {
    let machine = machine();
    machine.write(USER, server("changed") + &server("unlisted"));
    let rules = "[mcp_servers]\n[mcp_servers.changed]\nidentity.command = 'other'\n";
    machine.write("/etc/codex/requirements.toml", rules);

    let expected = ["changed user blocked:2", "unlisted user blocked:1"];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
#[cfg_attr(windows, ignore = "its files are where Linux has them")]
fn an_unreadable_allow_list_makes_servers_unknown_and_a_malformed_one_is_fatal() {
    let unreadable = machine();
    unreadable.write(USER, server("notes")).mkdir("/etc/codex/requirements.toml");
    let report = audit(&unreadable, &[]);
    assert_eq!(report["harnesses"]["codex"]["refuses_to_start"], false);
    assert_eq!(states(&report), ["notes user unknown"]);

    let malformed = machine();
    malformed.write("/etc/codex/requirements.toml", "[mcp_servers.notes]\ncommand = 'x'\n");
    assert_eq!(audit(&malformed, &[])["harnesses"]["codex"]["refuses_to_start"], true);
}

#[test]
fn a_plugins_servers_lose_one_by_one_or_all_together() {
    let machine = machine();
    let servers = json!({"notes": {"command": "a"}, "bad": {"args": []}, "fine": {"command": "b"}});
    machine.write_json(&format!("{PLUGIN}/.codex-plugin/plugin.json"), json!({"name": "kit"}));
    machine.write(&format!("{PLUGIN}/.mcp.json"), servers.to_string());

    machine.write(USER, format!("[plugins.'kit@mk']\n{}", server("notes")));
    let expected = [
        "bad plugin invalid:1",
        "fine plugin loaded",
        "notes plugin shadowed:2",
        "notes user loaded",
    ];
    assert_eq!(states(&audit(&machine, &[])), expected);

    machine.write(USER, "[plugins.'kit@mk']\n[features]\nplugins = false\n");
    let expected = ["bad plugin disabled:3", "fine plugin disabled:3", "notes plugin disabled:3"];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
fn files_for_other_sessions_are_listed_as_unread() {
    let machine = machine();
    machine.write("@HOME@/.codex/work.config.toml", server("profiled"));
    machine.write("@HOME@/.config/codex/config.toml", server("misplaced"));
    machine.write(PROJECT, server("outer")).git("@PROJECT@/inner").cwd("@PROJECT@/inner");

    let expected = ["misplaced user unread:1", "outer project unread", "profiled user unread"];
    assert_eq!(states(&audit(&machine, &[])), expected);
}

#[test]
fn a_git_folder_without_head_is_no_root() {
    let machine = machine();
    machine.write(USER, trust("trusted")).write(PROJECT, server("team"));
    machine.mkdir("@PROJECT@/inner/.git").cwd("@PROJECT@/inner");
    assert_eq!(states(&audit(&machine, &[])), ["team project loaded"]);

    machine.write(USER, format!("project_root_markers = []\n{}", trust("trusted")));
    assert_eq!(states(&audit(&machine, &[])), ["team project unread"]);
}

#[test]
fn managed_preferences_are_the_highest_layer_on_macos_only() {
    let machine = machine();
    machine.write(USER, server("notes"));
    machine.write("/etc/codex/managed_config.toml", "mcp_servers.notes.enabled = true");
    let toml = STANDARD.encode("\nmcp_servers.notes.enabled = false");
    machine.write(
        "/Library/Managed Preferences/com.openai.codex.plist",
        format!("<plist><dict><key>config_toml_base64</key><string>{toml}</string></dict></plist>"),
    );

    let on = |os| states(&audit(&machine, &["--host-os", os]));
    assert_eq!(
        on("macos"),
        ["notes managed disabled:2", "notes managed shadowed:2", "notes user merged:2"]
    );
    assert_eq!(on("linux"), ["notes managed loaded", "notes user merged:1"]);
}

#[test]
fn windows_has_its_own_system_folder_and_forgives_a_paths_spelling() {
    let machine = machine();
    let folder = machine.fill("@PROJECT@").replace('/', "\\").to_uppercase();
    machine.write(USER, format!("[projects.'{folder}']\ntrust_level = 'trusted'\n"));
    machine.write(PROJECT, server("team")).write("/etc/codex/config.toml", server("unix"));
    machine.write("/ProgramData/OpenAI/Codex/config.toml", server("system"));
    machine.write("@HOME@/.codex/managed_config.toml", server("unsure"));

    let expected = ["system managed loaded", "team project loaded", "unsure managed unknown"];
    assert_eq!(states(&audit(&machine, &["--host-os", "windows"])), expected);
}

#[test]
fn deferred_tools_cost_one_line_until_they_are_loaded() {
    let machine = machine();
    machine.write(USER, server("notes"));

    let report = audit(&machine, &["--launch"]);

    let count = |key: &str| report["harnesses"]["codex"][key].as_u64().unwrap();
    assert_eq!((count("tools"), count("definition_tokens")), (3, 0));
    assert!((1..10).contains(&count("tokens")) && count("tokens_if_all_loaded") > 100);
}
