//! `--format html` as a file. tests/e2e/test_html.py opens it in a browser.

use serde_json::json;

use crate::support::Machine;

const MARKUP: &str = "\"'><script>alert(1)</script><img src=x>";

fn machine_with(name: &str, catalogue: serde_json::Value) -> Machine {
    let machine = Machine::new();
    let servers = json!({name: {"command": "@SERVER@", "args": ["notes", MARKUP]}});
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": servers}));
    machine.catalogue("notes", catalogue);
    machine
}

fn page(machine: &Machine, command: &[&str]) -> String {
    machine.run(&[command, &["--format", "html"]].concat()).stdout
}

#[test]
fn every_report_is_one_page_in_which_outside_text_stays_text() {
    let tools = json!({"tools": [{"name": MARKUP, "description": format!("`{MARKUP}` {MARKUP}"),
        "inputSchema": {"type": "object"}}]});
    let machine = machine_with(MARKUP, tools.clone());
    machine.write_json("@PROJECT@/tools.json", tools).write("@PROJECT@/none.json", "[]");
    machine.run(&["lint", "--tools", "none.json", "--out", "old.json"]).exits(0);
    machine.run(&["lint", "--tools", "tools.json", "--out", "new.json"]).exits(0);
    let config = json!({"mcpServers": {MARKUP: {"command": "npx", "args": ["made-up-notes"]}}});
    machine.write_json("@PROJECT@/checked/.mcp.json", config);

    for command in [
        &["installed"][..],
        &["installed", "--launch"],
        &["why", MARKUP],
        &["check", "checked/.mcp.json"],
        &["lint", "--tools", "tools.json"],
        &["diff", "old.json", "new.json"],
        &["name", MARKUP],
    ] {
        let page = page(&machine, command);
        assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"), "{command:?}");
        assert!(page.contains("default-src 'none'"), "{command:?}");
        assert!(page.contains("&quot;&#39;&gt;&lt;script&gt;"), "{command:?}");
        assert_eq!(page.matches("<script").count(), 1, "{command:?}");
        assert!(!page.contains("<img") && !page.contains("://"), "{command:?}");
    }
}

#[test]
fn without_a_launch_the_cost_is_unknown_and_not_drawn() {
    let page = page(&machine_with("notes", json!({"tools": []})), &["installed"]);
    assert!(
        page.contains("<dt>Most tokens in every request</dt><dd class=\"figure\">?</dd>"),
        "{page}"
    );
    assert!(!page.contains("<svg"));
}

#[test]
fn a_failed_server_is_drawn_as_unknown_and_explained() {
    let crash = json!({"on": {"start": [{"stderr": "no <database> here\n"}, {"exit": 7}]}});
    let machine = machine_with("notes", crash);
    let working = "[mcp_servers.other]\ncommand = '@SERVER@'\nargs = ['other']\n";
    machine.write("@HOME@/.codex/config.toml", working);

    let page = page(&machine, &["installed", "--launch"]);
    assert_eq!(page.matches("<span class=\"unknown\"></span><b>unknown</b>").count(), 2, "{page}");
    assert_eq!(page.matches("<svg role=\"img\" aria-label=\"other: ").count(), 2, "{page}");
    assert!(page.contains("code 7") && page.contains("no &lt;database&gt; here"), "{page}");
}
