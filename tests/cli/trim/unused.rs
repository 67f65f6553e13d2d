//! Plans that rest on the records: `--unused`, a budget, and the options of a plain run.

use super::*;
use crate::usage::{self, gemini_chat};

/// `shop` is costly and used, `docs` is cheap and used, and `idle` is never called.
fn used(called: &[&str]) -> Machine {
    let machine = gemini(
        json!({"mcpServers": {"shop": server("shop"), "docs": server("docs"), "idle": server("idle")}}),
    );
    let costly =
        |name, verb| tool(name, &format!("{verb} an order. {}", "It has many fields. ".repeat(40)));
    let tools = [
        costly("get_order", "Get"),
        costly("list_orders", "List"),
        costly("create_order", "Create"),
        tool("delete_order", "Delete an order."),
    ];
    machine.catalogue("shop", json!({"tools": tools}));
    machine.catalogue("docs", json!({"tools": [tool("read_page", "Read a page.")]}));
    gemini_chat(&machine, "@PROJECT@", 1, called);
    machine
}

fn left(machine: &Machine, flags: &[&str]) -> String {
    column(&round_trip(machine, "gemini-cli", flags)["load"], "tool").join(" ")
}

#[test]
fn unused_switches_off_the_uncalled_server_in_each_recorded_harness() {
    for name in usage::RECORDED {
        let (machine, truth) = usage::recorded(name);
        let plan = round_trip(&machine, truth["harness"].as_str().unwrap(), &["--unused"]);
        assert_eq!(column(&plan["switched_off"], "server"), ["weather"], "{name}");
    }
}

#[test]
fn unused_needs_no_launch_and_says_what_it_rests_on() {
    let machine = used(&["shop/get_order", "docs/read_page"]);
    let text = prose(&machine.run(&["trim", "--unused"]).exits(0).stdout);
    assert!(text.contains("Switch off `idle`: it was never called."), "{text}");
    assert!(
        text.contains("records of Gemini CLI (1 conversation over 1 day). These are few records"),
        "{text}"
    );
    assert!(machine.started().is_empty());
    assert!(
        !machine
            .run(&["trim", "--unused", "--keep", "idle"])
            .exits(0)
            .stdout
            .contains("Switch off")
    );
}

#[test]
fn uncalled_tools_are_offered_and_hidden_only_when_asked_for() {
    let machine = used(&["shop/get_order", "docs/read_page"]);
    let report = machine.run(&["trim", "--launch", "--unused", "--json"]).json();
    assert_eq!(column(&report["options"], "flags"), ["--unused-tools"]);
    assert_eq!(left(&machine, &["--unused-tools"]), "get_order read_page");
}

#[test]
fn a_budget_gives_up_the_least_used_first() {
    let machine =
        used(&["shop/get_order", "shop/get_order", "shop/create_order", "docs/read_page"]);
    assert_eq!(left(&machine, &["--max-tokens", "55%"]), "get_order create_order read_page");
}

#[test]
fn no_read_is_hidden_while_a_destructive_tool_stays() {
    let called = ["shop/delete_order", "docs/read_page"];
    assert_eq!(
        left(&used(&called), &["--unused-tools"]),
        "get_order list_orders delete_order read_page"
    );
    for percent in ["80%", "60%", "40%", "20%"] {
        let left = left(&used(&called), &["--max-tokens", percent]);
        assert!(
            !left.contains("delete_order") || left.contains("get_order list_orders"),
            "{percent}: {left}"
        );
    }
}

#[test]
fn without_records_a_budget_drops_whole_servers_the_costliest_first() {
    let plan = round_trip(&used(&[]), "gemini-cli", &["--max-tokens", "50%"]);
    assert_eq!(column(&plan["switched_off"], "server"), ["shop"]);
    assert!(column(&plan["hidden"], "server").iter().all(|server| *server == "shop"));
}

#[test]
fn a_harness_that_already_defers_is_said_to_save_little() {
    let text =
        prose(&stocked().run(&["trim", "--launch", "--harness=claude", "--max-tokens=50%"]).stdout);
    assert!(text.contains("It already defers its tools, so this saves only"), "{text}");
}

#[test]
fn a_plain_run_ranks_the_options_and_each_saves_what_it_says() {
    let machine = used(&["shop/get_order", "docs/read_page"]);
    let options = machine.run(&["trim", "--launch", "--json"]).json()["options"].take();
    assert_eq!(column(&options, "flags")[..3], ["--unused", "--unused-tools", "--drop shop"]);
    for option in options.as_array().unwrap() {
        let flags: Vec<&str> = option["flags"].as_str().unwrap().split(' ').collect();
        assert_eq!(
            plan(&machine, "gemini-cli", &flags)["tokens_saved"],
            option["tokens_saved"]["gemini-cli"]
        );
    }
}

#[test]
fn drop_takes_a_servers_name_even_without_its_tools() {
    let machine = used(&[]);
    let report = machine.run(&["trim", "--drop", "shop", "--json"]).exits(0).json();
    assert_eq!(column(&report["harnesses"]["gemini-cli"]["switched_off"], "server"), ["shop"]);
    assert!(!left(&machine, &["--drop", "shop"]).contains("order"));
}
