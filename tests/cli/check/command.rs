//! What `check` reads, prints and exits with.

use serde_json::{Map, json};

use super::{findings, rules};
use crate::support::{Machine, token};

const CLEAN: &str = r#"{"mcpServers": {"a": {"command": "notes-mcp"}}}"#;
const UNPINNED: &str = r#"{"mcpServers": {"a": {"command": "npx", "args": ["notes-mcp"]}}}"#;

fn project(config: &str) -> Machine {
    let machine = Machine::new();
    machine.write("@PROJECT@/.mcp.json", config);
    machine
}

#[test]
fn a_clean_run_is_one_line() {
    let run = project(CLEAN).run(&["check"]).exits(0);
    assert_eq!(run.stdout, "Passed: no findings in 1 file with 1 server.\n");
    assert_eq!(run.stderr, "");

    let run = Machine::new().run(&["check"]).exits(0);
    assert_eq!(run.stdout, "Nothing to check: this project has no MCP config file.\n");
}

#[test]
fn only_high_findings_fail_unless_asked() {
    let machine = project(UNPINNED);

    assert!(machine.run(&["check"]).exits(0).stdout.starts_with("Passed: 1 finding (1 low)"));
    machine.run(&["check", "--fail-on", "medium"]).exits(0);
    assert!(machine.run(&["check", "--fail-on", "low"]).exits(1).stdout.starts_with("Failed"));
}

#[test]
fn a_bad_argument_is_exit_2() {
    let machine = project(CLEAN);
    machine.write("@PROJECT@/package.json", "{}").mkdir("@PROJECT@/docs");

    for (argument, cause) in [
        (".cursor/mcp.json", "cannot read .cursor/mcp.json"),
        ("docs", "is a folder"),
        ("package.json", "no harness reads"),
    ] {
        let run = machine.run(&["check", ".mcp.json", argument]).exits(2);
        assert!(run.stderr.contains(cause) && run.stdout.is_empty(), "{run}");
    }
}

#[test]
fn a_file_that_cannot_be_read_never_passes() {
    let machine = Machine::new();
    machine.mkdir("@PROJECT@/.mcp.json");
    for command in ["check", "installed"] {
        let report = machine.run(&[command, "--fail-on", "high", "--json"]).exits(1).json();
        assert!(rules(&report).contains(&"file-unreadable"), "{report}");
    }

    machine.write("@PROJECT@/toolscore.toml", "[severity]\nfile-unreadable = 'low'");
    assert!(machine.run(&["check"]).exits(3).stdout.starts_with("Not judged"));
    machine.run(&["installed", "--fail-on", "high"]).exits(3);
}

#[test]
#[cfg_attr(windows, ignore = "the temporary folder is in a home folder there")]
fn the_answer_owes_nothing_to_the_user() {
    let machine =
        project(r#"{"mcpServers": {"a": {"command": "@SERVER@", "args": ["${TAG:-notes}"]}}}"#);
    let entry = json!({"type": "remote", "url": "{env:URL}", "headers": {"K": "{file:~/key}"}});
    machine.write_json("@PROJECT@/opencode.json", json!({"mcp": {"a": entry}}));
    machine.write("@PROJECT@/.codex/config.toml", "[mcp_servers.a]\nenabled = false");
    let before = machine.run(&["check", "--json"]).exits(0);
    assert_eq!(rules(&before.json()), ["needs-user-config"; 2]);

    machine.write("@HOME@/.claude.json", "{").write("@HOME@/key", token::github("user"));
    machine.write("@HOME@/.codex/config.toml", "[mcp_servers.a]\ncommand = 'notes-mcp'");
    machine.write("@HOME@/.config/git/ignore", ".mcp.json").write("@HOME@/toolscore.toml", "?");
    machine.env("URL", "\"").env("TAG", token::github("user")).env("OPENCODE_CONFIG_CONTENT", "{");

    assert_eq!(machine.run(&["check", "--json"]).stdout, before.stdout);
    assert_eq!(machine.unset("HOME").run(&["check", "--json"]).stdout, before.stdout);
    assert!(machine.started().is_empty());
}

#[test]
fn flags_choose_the_project_and_the_harness() {
    let machine = project("{");
    machine.write("@PROJECT@/web/.cursor/mcp.json", CLEAN);

    machine.run(&["check"]).exits(1);
    for flags in [["--project", "web"], ["--harness", "cursor"]] {
        let report = machine.run(&["check", flags[0], flags[1], "--json"]).exits(0).json();
        assert_eq!(report["files"][0]["harness"], "cursor");
    }
}

#[test]
fn files_as_people_save_them() {
    let verdict = |bytes: &[u8]| {
        let machine = Machine::new();
        machine.write_bytes("@PROJECT@/.mcp.json", bytes);
        machine.run(&["check"])
    };
    let utf16 =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();

    verdict(format!("\u{feff}{CLEAN}\r\n").as_bytes()).exits(0);
    assert!(verdict(&utf16).exits(1).stdout.contains("UTF-16"));
    assert!(verdict(b"").exits(1).stdout.contains("no content"));
}

#[test]
fn thousands_of_findings_make_a_short_report() {
    let entry = json!({"command": "notes-mcp", "env": {"TOKEN": token::opaque("many")}});
    let servers: Map<_, _> = (0..2000).map(|at| (format!("s{at}"), entry.clone())).collect();
    let machine = Machine::new();
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": servers}));

    let short = machine.run(&["check"]).exits(1).stdout;

    assert!(short.lines().count() <= 60 && short.contains("and 1,990 more"), "{short}");
    assert_eq!(findings(&machine.run(&["check", "--json"]).json()).len(), 2000);
}

#[test]
fn the_hooks_match_every_project_file() {
    let all = harnesses::all().into_iter().flat_map(|harness| harness.profile().project_files);
    let mut nested: Vec<_> =
        all.filter(|it| **it != "mcp.json").map(|it| it.replace('.', r"\.")).collect();
    nested.sort();
    let expected = format!(r"(?x)^mcp\.json$|(^|/)({})$", nested.join("|"));

    let hooks = include_str!("../../../.pre-commit-hooks.yaml");
    let pattern = hooks.split_once("files: &files |").unwrap().1.split("exclude:").next().unwrap();

    assert_eq!(pattern.split_whitespace().collect::<String>(), expected);
}

#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn it_never_passes_for_having_looked_in_the_wrong_place() {
    let machine = Machine::new();
    machine.git("@PROJECT@").mkdir("@PROJECT@/src").cwd("@PROJECT@/src");
    assert!(machine.run(&["check"]).exits(0).stdout.starts_with("Nothing to check: this project"));

    let faulty = json!({"mcpServers": {"far": {"url": "https://example.com/mcp"}}});
    machine.write_json("@PROJECT@/.mcp.json", faulty);

    assert!(machine.run(&["check"]).exits(1).stdout.contains("far, .mcp.json:"));
    machine.run(&["check", ".."]).exits(1);
    machine.run(&["check", "--project", "."]).exits(0);
    assert!(machine.run(&["check", "--staged"]).exits(0).stdout.contains("is staged"));
}

#[test]
fn a_users_own_config_is_not_judged_as_a_projects() {
    let machine = Machine::new();
    machine
        .write_json("@HOME@/.claude.json", json!({"mcpServers": {"notes": {"command": "notes"}}}));

    assert!(machine.run(&["check", "@HOME@/.claude.json"]).exits(2).stderr.contains("user's own"));
}

#[test]
fn a_tilde_before_an_interpreters_script_is_not_expanded() {
    let machine = Machine::new();
    let servers = json!({
        "script": {"command": "node", "args": ["~/notes/index.js"]},
        "own": {"command": "node", "args": ["index.js", "~/notes"]},
    });
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": servers}));

    let report = machine.run(&["check", "--json"]).exits(1).json();

    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["server"], "script");
}

#[test]
fn a_misplaced_server_is_told_all_that_it_needs() {
    let notes = json!({"command": "notes-mcp"});
    let nested = json!({"wiki": {"command": "wiki-mcp", "notes": notes}});
    for (file, servers, rule, fix) in [
        (".mcp.json", nested, "ignored-key", "Move it up, beside `wiki`"),
        (".mcp.jsonc", json!({"notes": notes}), "unread-file", "in .mcp.json"),
        ("opencode.json", json!({"notes": notes}), "unread-key", "one `command` list"),
    ] {
        let machine = Machine::new();
        machine.write_json(&format!("@PROJECT@/{file}"), json!({"mcpServers": servers}));

        let finding = machine.run(&["check", "--json"]).exits(1).json()["findings"][0].take();

        assert_eq!(finding["rule"], rule, "{finding}");
        assert!(finding["fix"].as_str().unwrap().contains(fix), "{finding}");
    }
}

#[test]
fn a_folder_is_a_project_with_its_own_policy_and_a_home_is_none() {
    let servers = json!({"mcpServers": {"notes": {"command": "npx", "args": ["notes@1.0.0"]}}});
    let machine = Machine::new();
    machine.write_json("@HOME@/other/.mcp.json", servers);
    machine.write("@HOME@/other/toolscore.toml", "[servers]\ndeny = ['npm:notes']\n");
    machine.git("@HOME@").mkdir("@HOME@/empty").cwd("@HOME@/empty");

    assert!(machine.run(&["check", "../other"]).exits(1).stdout.contains("server-not-allowed"));
    assert!(machine.run(&["check"]).exits(0).stdout.starts_with("Nothing to check"));
}
