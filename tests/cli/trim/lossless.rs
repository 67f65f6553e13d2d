//! What `trim` proposes unasked.

use super::*;

fn switched_off(machine: &Machine, flags: &[&str]) -> String {
    let report = machine.run(&[&["trim", "--json"], flags].concat()).exits(0).json();
    column(&report["harnesses"]["gemini-cli"]["switched_off"], "server").join(" ")
}

#[test]
fn an_exact_twin_goes_with_or_without_a_launch() {
    let mut other = server("notes");
    other["env"] = json!({"TENANT": "second"});
    let servers = json!({"a": server("notes"), "b": server("notes"), "c": other});
    let machine = gemini(json!({"mcpServers": servers}));
    assert_eq!(switched_off(&machine, &[]), "b");
    assert!(machine.started().is_empty());
    let plan = round_trip(&machine, "gemini-cli", &[]);
    assert_eq!(
        (column(&plan["switched_off"], "cause"), &plan["hidden"]),
        (vec!["twin"], &json!([]))
    );
}

#[test]
fn of_two_twins_the_filtered_one_goes() {
    for filter in ["includeTools", "excludeTools"] {
        let mut servers = json!({"a": server("notes"), "b": server("notes")});
        servers["a"][filter] = json!(["get_x"]);
        let machine = gemini(json!({"mcpServers": servers}));
        machine.catalogue("notes", json!({"tools": [tool("get_x", "X."), tool("get_y", "Y.")]}));
        assert_eq!(switched_off(&machine, &[]), "a");
        assert_eq!(switched_off(&machine, &["--launch"]), "a");
    }
}

#[test]
fn the_twin_that_other_projects_have_too_stays() {
    let machine = gemini(json!({"mcpServers": {"mine": server("notes")}}));
    let shared = json!({"mcpServers": {"ours": server("notes")}});
    machine.write_json("@PROJECT@/.gemini/settings.json", shared);
    assert_eq!(switched_off(&machine, &["--launch"]), "ours");
}

#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn only_a_certain_failure_is_dead() {
    let machine = gemini(json!({"mcpServers": {
        "gone": {"command": "no-such-program"},
        "homeless": {"command": "@SERVER@", "args": ["a"], "cwd": "@ROOT@/nowhere"},
        "crashes": {"command": "false"},
        "slow": {"command": "sleep", "args": ["30"]},
        "elsewhere": {"command": "./bin/server"},
    }}));
    assert_eq!(switched_off(&machine, &[]), "gone homeless");
    assert_eq!(switched_off(&machine, &["--launch", "--timeout=0.5"]), "gone homeless");
}

#[test]
fn deferral_is_turned_on_and_loses_no_tool() {
    let machine = stocked();
    machine.env("ENABLE_TOOL_SEARCH", "false");
    let plan = round_trip(&machine, "claude-code", &[]);
    assert_eq!(plan["before"]["tools"], plan["after"]["tools"]);
    assert_eq!(plan["deferral_saves"], plan["tokens_saved"]);
    assert!(plan["tokens_saved"].as_u64() > Some(0) && plan["after"]["definition_tokens"] == 0);
}

#[test]
fn an_experimental_mode_is_suggested_with_its_saving_but_not_counted() {
    let machine = stocked();
    assert_eq!(plan(&machine, "opencode", &[])["suggestions"], json!([]), "it would cost more");
    machine.catalogue("docs", json!({"tools": [tool("get_x", &"Get x.\n".repeat(1000))]}));
    let plan = plan(&machine, "opencode", &[]);
    assert_eq!((&plan["before"], &plan["changes"]), (&plan["after"], &json!([])));
    machine.env("OPENCODE_EXPERIMENTAL_CODE_MODE", "1");
    let tokens = report(&machine, "installed", "opencode", &[])["tokens"].as_u64().unwrap();
    let saved = plan["before"]["tokens"].as_u64().unwrap() - tokens;
    assert_eq!(plan["suggestions"][0]["tokens_saved"], saved);
}

#[test]
fn without_a_launch_tokens_are_unknown_and_the_report_says_what_needs_one() {
    let machine = gemini(json!({"mcpServers": {"a": server("a")}}));
    let report = machine.run(&["trim", "--json"]).exits(0).json();
    let plan = &report["harnesses"]["gemini-cli"];
    assert!(plan["after"]["tokens"].is_null() && plan["tokens_saved"].is_null());
    assert!(prose(&machine.run(&["trim"]).stdout).contains("choosing among tools, need --launch"));
}

#[test]
fn a_command_that_holds_its_arguments_is_to_be_mended_and_not_switched_off() {
    let servers = json!({"slip": {"command": "npx -y notes"}, "gone": {"command": "gone"}});

    let plan = plan(&gemini(json!({"mcpServers": servers})), "gemini-cli", &[]);

    assert_eq!(column(&plan["switched_off"], "server"), ["gone"]);
}
