//! `--read-only`, `--keep`, `--drop` and `--max-tokens`.

use super::*;

/// `a` has a cheap read, a costly read and a write; `b` has one read.
fn shop() -> Machine {
    let machine = gemini(json!({"mcpServers": {"a": server("a"), "b": server("b")}}));
    let long = format!("Search the orders. {}", "Returns many fields. ".repeat(60));
    let tools = [
        tool("get_order", "Get an order."),
        tool("search_orders", &long),
        tool("delete_order", "Delete an order."),
    ];
    machine.catalogue("a", json!({"tools": tools}));
    machine.catalogue("b", json!({"tools": [tool("list_users", "List the users.")]}));
    machine
}

fn left(flags: &[&str]) -> String {
    column(&round_trip(&shop(), "gemini-cli", flags)["load"], "tool").join(" ")
}

#[test]
fn read_only_loads_as_predicted_in_each_harness() {
    let machine = stocked();
    for harness in RECORDED {
        let plan = round_trip(&machine, harness, &["--read-only"]);
        let (left, hidden) = (column(&plan["load"], "tool"), column(&plan["hidden"], "tool"));
        assert!(hidden.contains(&"drop_table") && !left.is_empty(), "{harness}");
        assert!(!left.contains(&"search_code"), "{harness} lost the filter that was there");
        assert_eq!(super::plan(&machine, harness, &["--read-only"])["changes"], json!([]));
    }
}

#[test]
fn a_budget_is_met_as_predicted_in_each_harness() {
    let machine = stocked();
    for harness in RECORDED {
        let budget = plan(&machine, harness, &[])["after"]["tokens"].as_u64().unwrap() / 2;
        let plan = round_trip(&machine, harness, &["--max-tokens", &budget.to_string()]);
        let tokens = plan["after"]["tokens"].as_u64().unwrap();
        assert!((1..=budget).contains(&tokens), "{harness}: {tokens} of {budget}");
        assert!(column(&plan["hidden"], "cause").iter().all(|cause| *cause == "budget"));
    }
}

#[test]
fn a_server_without_tools_is_switched_off_in_each_harness() {
    let machine = stocked();
    for harness in RECORDED {
        let plan = round_trip(&machine, harness, &["--drop", "docs/*"]);
        assert_eq!(column(&plan["switched_off"], "server"), ["docs"]);
        assert_eq!(plan["after"]["servers"], 2);
    }
}

#[test]
fn an_annotation_rules_a_read_out_but_never_vouches_for_a_write() {
    let hinted = |name, description, hints| {
        let mut tool = tool(name, description);
        tool["annotations"] = hints;
        tool
    };
    let tools = [
        hinted("get_a", "Get a.", json!({"readOnlyHint": false})),
        hinted("get_b", "Get b.", json!({"destructiveHint": true})),
        hinted("get_c", "Get c.", json!({"readOnlyHint": true, "destructiveHint": true})),
        hinted("delete_d", "Delete d.", json!({"readOnlyHint": true})),
        tool("frobnicate", ""),
    ];
    let machine = shop();
    machine.catalogue("a", json!({"tools": tools}));
    let plan = round_trip(&machine, "gemini-cli", &["--read-only"]);
    assert_eq!(column(&plan["load"], "tool"), ["get_c", "list_users"]);
}

#[test]
fn a_glob_matches_any_of_three_names() {
    for glob in ["delete_*", "mcp_a_delete_order", "a/del*"] {
        assert_eq!(left(&["--drop", glob]), "get_order search_orders list_users");
    }
}

#[test]
fn keep_alone_is_all_that_stays_and_otherwise_an_exception() {
    assert_eq!(left(&["--keep", "get_*"]), "get_order");
    assert_eq!(left(&["--keep", "get_*", "--drop", "a/*"]), "get_order list_users");
    assert_eq!(left(&["--keep", "delete_*", "--read-only"]).split(' ').count(), 4);
}

#[test]
fn a_budget_of_nothing_leaves_nothing() {
    assert_eq!(left(&["--max-tokens", "0"]), "");
}

#[test]
fn a_budget_prefers_one_server_with_long_instructions_to_many_tools() {
    let machine = shop();
    let tools = [tool("list_users", "List the users.")];
    machine.catalogue("b", json!({"tools": tools, "instructions": "Be brief. ".repeat(300)}));
    let plan = round_trip(&machine, "gemini-cli", &["--max-tokens", "600"]);
    assert_eq!(column(&plan["hidden"], "tool"), ["list_users"]);
}

#[test]
fn a_budget_that_cannot_be_met_fails_and_gives_up_nothing() {
    let (machine, args) = (shop(), ["trim", "--launch", "--max-tokens=50", "--keep=search_*"]);
    let text = prose(&machine.run(&args).exits(1).stdout);
    assert!(text.starts_with("A budget of 50 tokens cannot be met in Gemini CLI."), "{text}");
    let report = machine.run(&[&args[..], &["--json"]].concat()).exits(1).json();
    let least = round_trip(&machine, "gemini-cli", &["--keep=search_*"])["after"]["tokens"].take();
    let plan = &report["harnesses"]["gemini-cli"];
    assert_eq!((&plan["least_tokens"], &plan["changes"]), (&least, &json!([])));
}

#[test]
fn a_budget_is_not_judged_while_a_server_is_unlisted() {
    let machine = gemini(json!({"mcpServers": {"a": server("a"), "far": {"url": "@REMOTE@/far"}}}));
    machine.run(&["trim", "--max-tokens=9999"]).exits(3);
    assert!(machine.started().is_empty());
    let text = prose(&machine.run(&["trim", "--launch", "--max-tokens=9999"]).exits(3).stdout);
    assert!(text.contains("Neither trimmed nor counted: `far`"), "{text}");
    machine.run(&["trim", "--launch", "--remote", "--max-tokens=9999"]).exits(0);
}

#[test]
fn bad_globs_are_said_plainly() {
    let machine = shop();
    let text = prose(&machine.run(&["trim", "--launch", "--drop=get_ordr"]).exits(0).stdout);
    assert!(
        text.contains("--drop `get_ordr` matches no listed tool. Did you mean `get_order`?"),
        "{text}"
    );
    let slip = machine.run(&["trim", "--launch", "--keep=get_ordr"]).exits(2);
    assert!(slip.stderr.contains("Did you mean `get_order`?") && slip.stdout.is_empty(), "{slip}");
    assert!(machine.run(&["trim", "--launch", "--drop=[a"]).exits(2).stderr.contains("unclosed"));
    assert!(
        machine
            .run(&["trim", "--read-only", "--no-cache"])
            .exits(2)
            .stderr
            .contains("Add --launch")
    );
}

#[test]
fn a_name_that_two_tools_share_is_hidden_for_both() {
    let local = |tag| json!({"type": "local", "command": ["@SERVER@", tag]});
    let machine = Machine::new();
    let config = json!({"mcp": {"a": local("a"), "a_get": local("b")}});
    machine.write_json("@HOME@/.config/opencode/opencode.json", config);
    machine.catalogue("a", json!({"tools": [tool("get_x", "Get x."), tool("get_y", "Get y.")]}));
    machine.catalogue("b", json!({"tools": [tool("x", "Delete x."), tool("list", "List all.")]}));
    let plan = round_trip(&machine, "opencode", &["--read-only"]);
    assert_eq!(column(&plan["load"], "exposed_as"), ["a_get_y", "a_get_list"]);
}

#[test]
fn a_budget_may_be_a_share_of_what_each_harness_has() {
    let machine = stocked();
    let before = plan(&machine, "gemini-cli", &[])["before"]["tokens"].as_u64().unwrap();
    let by_count = plan(&machine, "gemini-cli", &["--max-tokens", &(before / 2).to_string()]);

    let by_share = round_trip(&machine, "gemini-cli", &["--max-tokens", "50%"]);

    assert_eq!(by_share, by_count);
    assert!((1..=before / 2).contains(&by_share["after"]["tokens"].as_u64().unwrap()));
}

#[test]
fn a_suggested_flag_never_holds_a_name_that_a_shell_would_act_on() {
    for (name, is_suggested) in [("big", true), ("x';echo hi;'", false)] {
        let machine = gemini(json!({"mcpServers": {name: server("a"), "small": server("b")}}));
        machine.catalogue("b", json!({"tools": [tool("look", "Looks.")]})).env("COLUMNS", "400");

        let text = machine.run(&["trim", "--launch"]).exits(0).stdout;

        assert_eq!(text.contains(&format!("--drop {name}")), is_suggested, "{text}");
    }
}
