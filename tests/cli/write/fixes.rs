//! Which findings `--fix` mends, and what it says.

use super::*;
use crate::support::token;

/// A project's file, a part of it, and that part once it is fixed.
const SAFE: &[(&str, &str, &str, &str)] = &[
    (
        ".mcp.json",
        r#"{"mcpServers": {"a": {%}}}"#,
        r#""url": "https://a.example/mcp""#,
        r#""url": "https://a.example/mcp", "type": "http""#,
    ),
    (
        ".mcp.json",
        r#"{"mcpServers": {"a": {"url": "https://a.example/sse", %}}}"#,
        r#""type": "remote""#,
        r#""type": "sse""#,
    ),
    (".mcp.json", r#"{%: {"a": {"command": "a"}}}"#, r#""servers""#, r#""mcpServers""#),
    (
        ".mcp.json",
        r#"{"mcpServers": {"a": {"command": "a", "args": [%}"#,
        r#"",]", , "b",],},}"#,
        r#"",]",  "b"]}}"#,
    ),
    (
        ".mcp.json",
        r#"{"mcpServers": {"a": {"command": "a", "env": {"KEY": "%"}}}}"#,
        "${env:API_KEY}",
        "${API_KEY}",
    ),
    (
        ".mcp.json",
        r#"{"mcpServers": {"a": {"command": "docker", "args": ["run", %]}}}"#,
        r#""a:1", "%HOME%""#,
        r#""-i", "a:1", "${HOME}""#,
    ),
    (
        "opencode.json",
        r#"{"mcp": {"a": {"type": "local", "command": ["a"], %}}}"#,
        r#""env": {"K": "${API_KEY}"}"#,
        r#""environment": {"K": "{env:API_KEY}"}"#,
    ),
    (
        "opencode.json",
        r#"{"mcp": {"a": {"url": "https://a.example", "type": %}}}"#,
        r#""http""#,
        r#""remote""#,
    ),
    (
        ".gemini/settings.json",
        r#"{"mcpServers": {"a": {"command": "a", "timeout": % /* slow */}}}"#,
        "30",
        "30000",
    ),
    (
        ".codex/config.toml",
        "[mcp_servers.a]\ncommand = 'a'\n%  # for now\n",
        "disabled = true",
        "enabled = false",
    ),
    (".codex/config.toml", "# Ours\n[%.a]\ncommand = 'a'\n", "mcpServers", "mcp_servers"),
];

#[test]
fn each_safe_fix_changes_only_its_bytes_once_and_is_taken_back() {
    for (file, template, old, new) in SAFE {
        let (machine, path) = (Machine::new(), format!("@PROJECT@/{file}"));
        let [before, after] = [old, new].map(|part| template.replace('%', part));
        machine.write(&path, &before);
        assert!(machine.run(&["check"]).stdout.contains("`--fix` would mend"), "{before}");
        machine.run(&["check", "--diff"]);
        assert_eq!(machine.read(&path), before);

        for _ in 0..2 {
            machine.run(&["check", "--fix"]).exits(0);
            assert_eq!(machine.read(&path), after);
        }

        machine.run(&["undo"]).exits(0);
        assert_eq!(machine.read(&path), before);
        machine.run(&["undo"]).exits(2);
    }
}

#[test]
fn a_fix_that_uncovers_another_is_followed_by_it() {
    let machine = Machine::new();
    machine.write(MCP_JSON, r#"{"servers": {"a": {"url": "https://a.example/mcp"},}}"#);
    let report = machine.run(&["check", "--fix", "--json"]).exits(0).json();
    let rules: Vec<&Value> =
        report["fixes"]["fixed"].as_array().unwrap().iter().map(|fix| &fix["rule"]).collect();
    assert_eq!(rules, ["file-rejected", "unread-key", "url-without-type"]);
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn what_needs_a_decision_is_never_written() {
    for text in [
        r#"{"mcpServers": {"a": {"url": "https://a.example/mcp", "disabled": true}}}"#,
        r#"{"mcpServers": {"a": {"command": "a", "env": {"KEY": "${input:key}"}}}}"#,
        r#"{"mcpServers": {"a": {"command": "a", "env": {"GITHUB_TOKEN": "TOKEN_HERE"}}}}"#,
        r#"{"mcpServers": {"a": {"command": "a"}, "a": {"command": "b"}}}"#,
        "{\"mcpServers\": {\"a\": {\"command\": \"a\",}} // and a comment\n}",
    ] {
        let (machine, text) = (Machine::new(), text.replace("TOKEN_HERE", &token::github("a")));
        machine.write(MCP_JSON, &text);
        assert!(!machine.run(&["check"]).exits(1).stdout.contains("--fix"), "{text}");
        machine.run(&["check", "--fix"]).exits(1);
        assert_eq!(machine.read(MCP_JSON), text);
    }
}

#[test]
fn a_fix_grants_no_approval() {
    let machine = three_harnesses();
    machine.write_json(MCP_JSON, json!({"mcpServers": {"team": stdio("team")}}));
    machine.write("@HOME@/.claude/settings.json", r#"{"enableAllProjectMcpServers": true,}"#);
    let before = files(&machine);
    let run = machine.run(&["--fix"]).exits(0);
    assert!(run.stdout.contains("It would also switch on or approve `team`"), "{run}");
    assert_eq!(files(&machine), before);
}

#[test]
fn check_fails_while_something_that_blocks_is_left_and_refuses_staged() {
    let machine = Machine::new();
    machine.write(MCP_JSON, r#"{"mcpServers": {"a": {"url": "https://a.example/mcp"}, "b": {}}}"#);
    machine.run(&["check", "--fix", "--staged"]).exits(2);
    assert!(machine.run(&["check", "--fix"]).exits(1).stdout.contains("Fixed 1 finding"));
}

#[test]
fn an_ignored_finding_is_not_fixed() {
    let machine = Machine::new();
    machine.write(MCP_JSON, UNTYPED).write(
        "@PROJECT@/toolscore.toml",
        "version = 1\n[[ignore]]\nrule = 'url-without-type'\nreason = 'for another program'\n",
    );
    machine.run(&["check", "--fix"]).exits(0);
    assert_eq!(machine.read(MCP_JSON), UNTYPED);
}

#[cfg(unix)]
#[test]
fn why_fixes_its_own_server_and_installed_the_rest() {
    let machine = three_harnesses();
    machine.script("@HOME@/.cargo/bin/helper", "");
    edit_json(&machine, CLAUDE, |state| {
        state["mcpServers"] =
            json!({"a": {"url": "https://a.example/mcp"}, "b": {"command": "helper"}});
    });

    assert!(
        machine
            .run(&["why", "a", "--fix"])
            .exits(0)
            .stdout
            .starts_with("`a` loads in Claude Code.")
    );
    assert_eq!(parsed(&machine, CLAUDE)["mcpServers"]["b"]["command"], "helper");

    machine.run(&["--fix"]).exits(0);
    assert_eq!(
        parsed(&machine, CLAUDE)["mcpServers"]["b"]["command"],
        machine.fill("@HOME@/.cargo/bin/helper")
    );
}

#[test]
fn a_preview_shows_only_what_is_written() {
    let (machine, secret) = (Machine::new(), token::opaque("a"));
    machine.write(MCP_JSON, format!(r#"{{"mcpServers": {{"a": {{"command": "neighbour", "env": {{"K": "{secret} ${{env:USER_NAME}}"}}}}}}}}"#));
    for format in ["text", "json", "html", "markdown"] {
        let text = machine.run(&["check", "--diff", "--format", format]).exits(1).stdout;
        assert!(
            text.contains("mcpServers.a.env.K")
                && !text.contains(&secret)
                && !text.contains("neighbour"),
            "{text}"
        );
    }
}
