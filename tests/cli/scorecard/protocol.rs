//! Each protocol check fails for its own fault alone, and the parts get their weights.

use super::*;

fn with_outcome<'a>(card: &'a Value, outcome: &str) -> Vec<&'a str> {
    let checks = card["readiness"]["protocol"]["checks"].as_array().unwrap().iter();
    checks.filter(|it| it["outcome"] == outcome).map(|it| it["id"].as_str().unwrap()).collect()
}

fn with_reader(mut catalogue: Value) -> Machine {
    catalogue["tools"] = json!([reader("get_note")]);
    serving(catalogue)
}

fn remote_card(machine: &Machine) -> Value {
    machine.run(&["test", "--url", "@REMOTE@/notes", "--json"]).exits(0).json()
}

/// A script that answers with `result` or `error`.
fn answer(key: &str, value: Value) -> Value {
    json!([{"write": format!("{{\"jsonrpc\":\"2.0\",\"id\":@ID@,\"{key}\":{value}}}\n")}])
}

fn greeting(version: &str, name: &str, capabilities: Value) -> Value {
    let info = json!({"name": name, "version": "1"});
    let result =
        json!({"protocolVersion": version, "serverInfo": info, "capabilities": capabilities});
    json!({"on": {"initialize": answer("result", result)}})
}

#[test]
fn sound_servers_of_both_eras_pass_everything() {
    for catalogue in [json!({}), json!({"modern": true}), json!({"pages": 3, "prompts": []})] {
        let card = card(&with_reader(catalogue), &[]);
        assert_eq!(card["readiness"]["protocol"]["score"], 100, "{}", card["readiness"]);
        assert_eq!(with_outcome(&card, "shown-only"), ["transport", "optional-capabilities"]);
        assert_eq!(card["scores"]["happy_pass_rate"], 1.0);
    }
}

#[test]
fn each_fault_fails_its_own_check() {
    let (unknown, tools) = ("toolscore/no-such-method", json!({"tools": {}}));
    let error = answer("error", json!({"code": -32602, "message": "No"}));
    let printing = json!([{"steps": [{"write": "debug\n"}, "answer"]}]);
    for (catalogue, check) in [
        (greeting("2025-11-25", "", tools.clone()), "handshake"),
        (greeting("2024-11-05", "old", tools), "version"),
        (greeting("2025-11-25", "boastful", json!({"tools": {}, "prompts": {}})), "capabilities"),
        (greeting("2025-11-25", "shy", json!({})), "capabilities"),
        (json!({"pages": 2, "last_cursor": ">"}), "paging"),
        (json!({"on": {unknown: answer("result", json!({}))}}), "unknown-method"),
        (json!({"on": {unknown: [{"exit": 1}]}}), "unknown-method"),
        (json!({"on": {unknown: error}}), "unknown-method-code"),
        (json!({"on": {"ping": error}}), "ping"),
        (json!({"calls": {"get_note": printing}}), "clean-stdout"),
    ] {
        let card = card(&with_reader(catalogue), &[]);
        assert_eq!(with_outcome(&card, "failed"), [check]);
    }
}

#[test]
fn a_server_that_outlives_its_stdin_fails_that_check() {
    let card = card(&with_reader(json!({"on": {"eof": ["hang"]}})), &[]);
    assert_eq!(with_outcome(&card, "failed"), ["exit-on-closed-stdin"]);
}

#[test]
fn http_servers_are_checked_for_origin_and_sessions() {
    // The mock takes any origin, and goes on honouring a session that has ended.
    for (catalogue, failed) in [
        (json!({}), &["origin"][..]),
        (json!({"modern": true}), &["origin"]),
        (json!({"session": true}), &["session-ended", "origin"]),
    ] {
        let card = remote_card(&with_reader(catalogue));
        assert_eq!(with_outcome(&card, "failed"), failed);
        assert!(with_outcome(&card, "not-run").is_empty(), "{}", card["readiness"]);
        assert_eq!(card["score"], 1.0);
    }
}

#[test]
fn a_strict_http_server_passes_the_checks_on_origin_and_sessions() {
    let card = remote_card(&with_reader(json!({"session": true, "strict": true})));
    let passed = with_outcome(&card, "passed");
    assert!(passed.ends_with(&["session-required", "session-ended", "origin"]), "{passed:?}");
    assert_eq!(card["readiness"]["protocol"]["score"], 100);
    assert_eq!(card["score"], 1.0, "the probes ended the session of the calls");
}

#[test]
fn a_call_that_is_turned_away_before_the_tool_is_not_run() {
    for status in [401, 429] {
        let steps = json!([{"write": format!("HTTP/1.1 {status} \r\ncontent-length: 0\r\n\r\n")}]);
        let card = remote_card(&with_reader(json!({"on": {"tools/call": steps}})));
        assert_eq!(column(&card["results"], "outcome"), ["not-run"; 6]);
        assert!(card["grade"].is_null() && card["scores"]["edge_resilience_rate"].is_null());
    }
}

#[test]
fn over_http_an_error_status_is_an_answer_and_a_dropped_connection_is_not() {
    let status = json!([{"write": "HTTP/1.1 500 \r\ncontent-length: 0\r\n\r\n"}]);
    for (steps, edge_rate) in [(status, 1.0), (json!([]), 0.0)] {
        let card = remote_card(&with_reader(json!({"on": {"tools/call": steps}})));
        assert_eq!(card["scores"]["happy_pass_rate"], 0.0);
        assert_eq!(card["scores"]["edge_resilience_rate"], edge_rate);
    }
}

#[test]
fn a_server_that_asks_for_a_login_gets_a_card_without_scores_for_its_tools() {
    let refusal = json!([{"write": "HTTP/1.1 401 \r\ncontent-length: 0\r\n\r\n"}]);
    let card = remote_card(&with_reader(json!({"on": {"POST": refusal}})));
    assert_eq!(card["server"]["failure"]["needs_auth"], true);
    assert!(card["score"].is_null() && card["readiness"]["definitions"].is_null());
    let weights = json!({"definitions": 35, "protocol": 25, "auth": 25, "support": 15});
    assert_eq!(card["readiness"]["weights"], weights);
}

#[test]
fn a_part_that_is_not_assessed_is_left_out_of_the_weights() {
    let machine = serving(json!({"tools": [{"name": "x", "inputSchema": {"type": "object"}}]}));
    let readiness = card(&machine, &[])["readiness"].take();
    let lint = machine.run(&["lint", "--server", "@SERVER@ notes", "--json"]).json();
    let definitions = lint["summary"]["score"].as_f64().unwrap();
    assert_eq!(readiness["definitions"]["score"].as_f64(), Some(definitions));
    assert!(readiness["auth"].is_null() && readiness["support"].is_null());
    let expected = ((60.0 * definitions + 25.0 * 100.0) / 85.0).round();
    assert_eq!(readiness["score"].as_f64(), Some(expected));
    assert!(run(&machine, &[]).stdout.contains("not assessed, so left out"));
}

#[cfg(unix)]
#[test]
fn a_crash_replaces_an_earlier_card_and_is_not_taken_for_a_login() {
    let machine = crate::support::Machine::new();
    machine.script("@BIN@/crash", "echo 'no database' >&2; exit 1");
    for file in ["card.txt", "card.json"] {
        let path = format!("@PROJECT@/{file}");
        machine.write(&path, "an earlier card");

        machine.run(&["test", "--server", "crash", "--out", file]).exits(2);

        let card = machine.read(&path);
        assert!(card.contains("exited with code 1") && !card.contains("--header"), "{card}");
    }
}
