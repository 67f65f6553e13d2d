//! Paths and fingerprints in SARIF. tests/e2e/test_sarif.py checks it against the schema.

use serde_json::{Value, json};

use crate::support::{Machine, token};

fn results(machine: &Machine, args: &[&str]) -> Vec<Value> {
    let log = machine.run(&[args, &["--format", "sarif"]].concat()).json();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

fn uris(machine: &Machine, args: &[&str]) -> Vec<String> {
    let uri = |result: &Value| {
        let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        machine.unfill(uri.as_str().unwrap())
    };
    let mut uris: Vec<String> = results(machine, args).iter().map(uri).collect();
    uris.sort();
    uris
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn paths_start_at_the_repository() {
    let machine = Machine::new();
    let faulty = r#"{"mcpServers": {"a": {"url": "https://mcp.example.com/mcp"}}}"#;
    machine.git("@PROJECT@").write("@PROJECT@/.mcp.json", faulty);
    machine.write("@PROJECT@/my app/.mcp.json", faulty);
    let both = [".mcp.json", "my%20app/.mcp.json"];
    assert_eq!(uris(&machine, &["check"]), both);

    machine.cwd("@PROJECT@/my app");
    assert_eq!(uris(&machine, &["check"]), both[1..]);
    assert_eq!(uris(&machine, &["check", ".mcp.json", "../.mcp.json"]), both);

    machine.write("@HOME@/.claude.json", faulty).cwd("@PROJECT@");
    let audit = uris(&machine, &["installed", "--harness", "claude-code"]);
    assert_eq!(audit, [both[0], "file://@HOME@/.claude.json"]);
    let audit = uris(machine.cwd("@PROJECT@/my app"), &["installed", "--harness", "claude-code"]);
    assert_eq!(audit, [both[0], "file://@HOME@/.claude.json", both[1]]);
}

#[test]
fn fingerprints_survive_new_lines_new_secrets_and_mended_neighbours() {
    let fingerprints = |blank_lines: usize, env: Value| {
        let machine = Machine::new();
        let config = json!({"mcpServers": {"a": {"command": "notes-mcp", "env": env}}});
        machine.write("@PROJECT@/.mcp.json", format!("{}{config}", "\n".repeat(blank_lines)));
        let all = results(&machine, &["check"]);
        all.iter().map(|result| result["partialFingerprints"].clone()).collect::<Vec<_>>()
    };

    let before = fingerprints(0, json!({"A_KEY": token::opaque("a"), "B_KEY": token::opaque("b")}));
    let after = fingerprints(3, json!({"A_KEY": "${A_KEY}", "B_KEY": token::github("new")}));

    assert_ne!(before[0], before[1]);
    assert_eq!(after, before[1..]);
}
