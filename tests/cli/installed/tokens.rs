//! Tokens are counted for the model that each harness is set to use.

use serde_json::{Value, json};

use crate::support::Machine;

const SETTINGS: &str = "@HOME@/.claude/settings.json";

/// Claude Code with the sample's largest server, and every definition in every request.
fn claude_code() -> Machine {
    let machine = Machine::new();
    let forge = include_str!("../../../fixtures/sample/machine/lab/catalogues/forge.json");
    let servers = json!({"forge": {"command": "@SERVER@", "args": ["forge"]}});
    machine
        .write("/lab/catalogues/forge.json", forge)
        .write_json("@HOME@/.claude.json", json!({"mcpServers": servers}))
        .env("ENABLE_TOOL_SEARCH", "false");
    machine
}

const AUDIT: [&str; 2] = ["--launch", "--include-unapproved"];

fn row(machine: &Machine, harness: &str) -> Value {
    let run = machine.run(&[&AUDIT[..], &["--json", "--harness", harness]].concat());
    run.exits(0).json()["harnesses"][harness].take()
}

#[test]
fn claude_s_figures_are_within_five_percent_of_ctok_s() {
    let machine = claude_code();
    // What ctok 1.3.0 counts in these definitions, as Claude Code sends them.
    for (model, basis, measured) in
        [("opus", "claude-4.7", 2908.0), ("claude-sonnet-4-5", "claude-3", 2154.0)]
    {
        let row = row(machine.write_json(SETTINGS, json!({"model": model})), "claude-code");
        let load = row["load"].as_array().unwrap();
        let tokens: f64 = load.iter().map(|tool| tool["tokens"].as_f64().unwrap()).sum();
        assert_eq!((&row["token_basis"], &row["assumptions"]), (&json!(basis), &json!([])));
        assert!((tokens / measured - 1.0).abs() < 0.05, "{model}: {tokens}");
        assert_eq!(row["definition_tokens"], 1899);
    }
}

#[test]
fn each_spelling_of_a_model_gets_its_basis_and_an_unknown_one_the_nearest() {
    let machine = claude_code();
    for (model, basis, is_assumed) in [
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-3", false),
        ("claude-3-5-haiku@20241022", "claude-3", false),
        ("claude-sonnet-4-20250514", "claude-3", false),
        ("anthropic/claude-opus-4.7", "claude-4.7", false),
        ("sonnet[1m]", "claude-4.7", false),
        ("claude-opus-9", "claude-4.7", true),
        ("our-deployment", "claude-4.7", true),
        ("gpt-5", "o200k_base", false),
        ("kimi-k2", "o200k_base", true),
    ] {
        let row = row(machine.env("ANTHROPIC_MODEL", model), "claude-code");
        assert_eq!((&row["model"], &row["token_basis"]), (&json!(model), &json!(basis)));
        assert_eq!(row["assumptions"].to_string().contains(model), is_assumed, "{model}");
    }
    machine.unset("ANTHROPIC_MODEL").env("ANTHROPIC_DEFAULT_OPUS_MODEL", "claude-opus-4-6");
    assert_eq!(row(&machine, "claude-code")["token_basis"], "claude-3");
}

#[test]
fn the_other_harnesses_follow_their_own_settings() {
    let machine = claude_code();
    let servers = json!({"mcpServers": {"forge": {"command": "@SERVER@", "args": ["forge"]}}});
    let local = json!({"forge": {"type": "local", "command": ["@SERVER@", "forge"]}});
    let opencode = json!({"model": "anthropic/claude-sonnet-4-5", "mcp": local});
    machine
        .write_json("@HOME@/.gemini/settings.json", &servers)
        .write_json("@HOME@/.copilot/mcp-config.json", &servers)
        .write_json("@HOME@/.copilot/settings.json", json!({"model": "gpt-5.5"}))
        .write_json("@HOME@/.config/opencode/opencode.json", opencode);
    let bases = ["gemini-cli", "copilot-cli", "opencode", "codex"]
        .map(|id| row(&machine, id)["token_basis"].take());
    assert_eq!(bases, ["gemini", "o200k_base", "claude-3", "o200k_base"]);
    // Gemini is not charged for JSON's punctuation.
    let gemini = row(&machine, "gemini-cli");
    assert!(gemini["tokens"].as_u64() < gemini["o200k_tokens"].as_u64(), "{gemini}");
}

#[test]
fn a_budget_is_judged_on_the_model_s_count_and_no_estimate_looks_exact() {
    let machine = claude_code();
    let row = row(&machine, "claude-code");
    let between = (row["o200k_tokens"].as_u64().unwrap() + 100).to_string();
    machine.run(&[&AUDIT[..], &["--max-tokens", &between]].concat()).exits(1);
    let text = machine.run(&AUDIT).exits(0).stdout;
    let rounded = (row["tokens"].as_u64().unwrap() + 5) / 10 * 10;
    assert!(text.contains(&format!("~{},{:03}", rounded / 1000, rounded % 1000)), "{text}");
}

#[test]
fn diff_and_fleet_do_not_take_another_basis_for_another_load() {
    let machine = claude_code();
    for (name, model) in [("old", "claude-sonnet-4-5"), ("new", "opus")] {
        let out = ["--machine-id", name, "--out", &format!("reports/{name}.json")];
        machine.mkdir("@PROJECT@/reports").write_json(SETTINGS, json!({"model": model}));
        machine.run(&[&AUDIT[..], &out].concat()).exits(0);
    }
    let diff =
        machine.run(&["diff", "reports/old.json", "reports/new.json", "--json"]).exits(0).json();
    assert_eq!(
        (&diff["tokens"][0]["harness"], &diff["tokens"][0]["change"]),
        (&json!("claude-code"), &Value::Null)
    );
    assert!(
        diff["notes"].to_string().contains("counted for Claude 3 to 4.6, then for Claude 4.7+")
    );

    let fleet = machine.run(&["fleet", "reports", "--json"]).exits(0).json();
    let rows = fleet["token_load"].as_array().unwrap().iter();
    let rows: Vec<Value> = rows.map(|row| json!([row["token_basis"], row["measured"]])).collect();
    assert_eq!(rows, [json!(["claude-4.7", 1]), json!(["claude-3", 1])]);
}
