//! Servers that keep to the protocol, in all the ways that it allows.

use serde_json::json;

use super::{Bench, on, send, tool};

const LEGACY: [&str; 3] = ["initialize", "notifications/initialized", "tools/list"];

#[test]
fn each_era_gets_its_handshake_and_no_tool_is_called() {
    let mut bench = Bench::new();
    let report = bench.stdio("old", json!({})).stdio("new", json!({"modern": true})).audit();
    assert_eq!(report.tools("old"), ["look"]);
    assert_eq!(report.tools("new"), ["look"]);
    assert_eq!(bench.methods("old"), [&["server/discover"][..], &LEGACY].concat());
    assert_eq!(bench.methods("new"), ["server/discover", "tools/list"]);
    assert_eq!((bench.starts("old"), bench.starts("new")), (1, 1));
}

#[test]
fn a_harness_s_capabilities_are_declared_under_our_own_name() {
    let mut bench = Bench::new();
    let gemini = json!({"mcpServers": {"gemini": {"command": "@SERVER@", "args": ["gemini"]}}});
    bench.machine.write_json("@HOME@/.gemini/settings.json", gemini);
    bench.stdio("claude", json!({})).audit_with(&["--include-unapproved"]);

    let claude = &bench.machine.lab().messages("claude")[1]["params"];
    let declared = json!({"roots": {"listChanged": true}, "elicitation": {"form": {}, "url": {}}});
    assert_eq!(claude["capabilities"], declared);
    assert_eq!(claude["clientInfo"]["name"], "toolscore");
    assert_eq!(claude["protocolVersion"], "2025-11-25");
    assert_eq!(bench.methods("gemini"), LEGACY);
    let gemini = &bench.machine.lab().messages("gemini")[0]["params"];
    assert_eq!(gemini["capabilities"], json!({"roots": {"listChanged": true}}));
}

#[test]
fn a_server_that_the_probe_upsets_gets_one_fresh_start() {
    let only_legacy = json!({"code": -32022, "message": "", "data": {"supported": ["2025-06-18"]}});
    let upsets = [
        ("exits", json!({"exit": 1})),
        ("empty", send(json!({"id": "@ID@", "result": {}}))),
        ("legacy", send(json!({"id": "@ID@", "error": only_legacy}))),
    ];
    let mut bench = Bench::new();
    for (name, step) in &upsets {
        bench.stdio(name, on("server/discover", json!([step])));
    }
    let report = bench.audit();
    for (name, _) in upsets {
        assert_eq!(report.tools(name), ["look"]);
        assert_eq!(bench.starts(name), 2, "{name}");
    }
}

/// Together, since each takes ten seconds.
#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn silence_after_the_probe_or_from_a_header_helper_is_outlasted() {
    let mut bench = Bench::new();
    bench.stdio("deaf", on("server/discover", json!([])));
    bench.behave("cold", json!({"modern": true}));
    bench.shell("cold", "mkdir @ROOT@/warm && sleep 11; exec @SERVER@ cold");
    let helped = json!({"type": "http", "url": "@REMOTE@/stuck", "headersHelper": "sleep 170"});
    let report = bench.entry("stuck", helped).audit_with(&["--timeout", "100"]);
    for name in ["deaf", "cold", "stuck"] {
        assert!(!report.tools(name).is_empty());
    }
    assert_eq!(bench.starts("deaf"), 1);
    let twice = ["server/discover", "initialize", "server/discover", "tools/list"];
    assert_eq!(bench.methods("cold"), twice);
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn roots_are_the_working_folder_and_other_requests_are_declined() {
    let ask = |method: &str| send(json!({"id": method, "method": method}));
    let methods = ["roots/list", "ping", "elicitation/create", "sampling/createMessage"];
    // The list, which is toolscore's third request, waits for an answer.
    let list = send(json!({"id": 2, "result": {"tools": [tool("look")]}}));
    let scripts = json!({"tools/list": methods.map(ask), "response": [list]});
    let mut bench = Bench::new();
    assert_eq!(bench.stdio("asks", json!({"on": scripts})).audit().tools("asks"), ["look"]);

    let messages = bench.machine.lab().messages("asks");
    let answers = methods.map(|id| messages.iter().find(|message| message["id"] == id).unwrap());
    let root = bench.machine.fill("file://@PROJECT@");
    assert_eq!(answers[0]["result"], json!({"roots": [{"uri": root}]}));
    assert_eq!(answers[1]["result"], json!({}));
    assert_eq!(answers[2]["result"], json!({"action": "decline"}));
    assert_eq!(answers[3]["error"]["code"], -32601);
}

#[test]
fn a_list_that_changes_meanwhile_is_read_again_but_not_for_ever() {
    let changed = send(json!({"method": "notifications/tools/list_changed"}));
    let stale = send(json!({"id": 2, "result": {"tools": [tool("stale")]}}));
    let mut bench = Bench::new();
    bench.stdio("restless", on("tools/list", json!([changed, stale, "answer"])));
    let report = bench.stdio("early", on("initialize", json!([changed, "answer"]))).audit();
    let listings = |tag| bench.methods(tag).iter().filter(|it| *it == "tools/list").count();
    assert_eq!(report.tools("restless"), ["look"]);
    assert_eq!((listings("restless"), listings("early")), (3, 1));
}

#[test]
fn a_server_without_the_tools_capability_is_not_asked_for_tools() {
    let mut bench = Bench::new();
    bench.stdio("prompts", json!({})).machine.catalogue("prompts", json!({"prompts": []}));
    assert!(bench.audit().tools("prompts").is_empty());
    assert!(!bench.methods("prompts").contains(&"tools/list".into()));
}

#[test]
fn a_hundred_pages_are_listed_in_full() {
    let report = Bench::new().stdio("paged", json!({"pages": 100})).audit();
    let mut tools = report.tools("paged");
    tools.sort_by_key(|name| (name.len(), *name));
    assert_eq!(tools, (1..=100).map(|page| format!("look_{page}")).collect::<Vec<_>>());
}

#[test]
fn a_repeated_cursor_ends_the_list_and_keeps_its_tools() {
    let same_page = json!({"id": "@ID@", "result": {"tools": [tool("look")], "nextCursor": "a"}});
    let mut bench = Bench::new();
    bench.stdio("circle", json!({"pages": 3, "last_cursor": ">"}));
    let report = bench.stdio("stuck", on("tools/list", json!([send(same_page)]))).audit();
    assert_eq!(report.tools("circle"), ["look_1", "look_2", "look_3"]);
    assert_eq!(report.tools("stuck"), ["look"]);
    assert!(bench.has_finding("circle", "cursor-loop"));
}

#[test]
fn definitions_are_kept_as_sent() {
    let odd = json!({"inputSchema": {"type": "object"}, "x-own": [1], "name": "odd"});
    let report = Bench::new().stdio("raw", json!({"tools": [odd]})).audit();
    assert!(report.0.to_string().contains(&odd.to_string()), "{:#}", report.0);
}
