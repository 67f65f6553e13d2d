//! What passes a limit is refused by name, in bounded memory.

use serde_json::{Value, json};

use super::{
    AFTER_VALUE, AUDIT, BEFORE_VALUE, Bench, EVENTS, JSON, Report, on, respond, send, tool,
};
use crate::support::Run;

const TOO_LONG: &str = "more than the limit of 64 MiB";
const TOO_MANY: &str = "more than the limit of 256 MiB of memory";

/// Past the cap an allocation fails, and toolscore would abort. Only Linux enforces it.
fn audit_within(mebibytes: usize, bench: &mut Bench) -> Report {
    bench.stdio("fine", json!({}));
    let mut shell = bench.machine.program("/bin/sh");
    let audit = bench.machine.command(&[&AUDIT[..], &["--timeout", "150"]].concat());
    shell.args(["-c", &format!("ulimit -d {}; exec \"$@\"", mebibytes << 10), "sh"]);
    shell.arg(audit.get_program()).args(audit.get_args());
    let report = Report::from(Run::from(shell.output().unwrap()));
    assert_eq!(report.tools("fine"), ["look"]);
    report
}

fn assert_refused(
    add: for<'a> fn(&'a mut Bench, &str, Value) -> &'a mut Bench,
    steps: Value,
    cause: &str,
) {
    let mut bench = Bench::new();
    add(&mut bench, "greedy", on("tools/list", steps));
    audit_within(256, &mut bench).assert_failed("greedy", cause);
}

#[test]
fn an_endless_line_is_refused() {
    assert_refused(Bench::stdio, json!([{"flood": "endless "}]), TOO_LONG);
}

#[test]
fn a_flood_of_lines_is_refused() {
    assert_refused(Bench::stdio, json!([{"flood": "noise ".repeat(200) + "\n"}]), TOO_LONG);
}

#[test]
fn an_endless_body_is_refused() {
    assert_refused(Bench::http, json!([respond(200, JSON, ""), {"flood": "endless "}]), TOO_LONG);
}

#[test]
fn an_endless_event_is_refused() {
    let data = format!("data: {}\n", "endless ".repeat(200));
    assert_refused(Bench::http, json!([respond(200, EVENTS, ""), {"flood": data}]), TOO_LONG);
}

#[test]
fn an_endless_error_page_is_cut_short() {
    assert_refused(Bench::http, json!([respond(500, JSON, ""), {"flood": "sorry "}]), "HTTP 500");
}

#[test]
fn tiny_values_just_within_64_mib_are_refused() {
    let zeros = json!({"repeat": ["0,", (32 << 20) - 1_000]});
    let start = json!({"write": format!("{BEFORE_VALUE}[")});
    let end = json!({"write": format!("0]{AFTER_VALUE}")});
    assert_refused(Bench::stdio, json!([start, zeros, end]), TOO_MANY);
}

/// A server whose every page has `filler` in a list, and a fresh cursor.
fn endless_pages(filler: &str, times: usize) -> Value {
    let start = r#"{"jsonrpc":"2.0","id":@ID@,"result":{"nextCursor":"@ID@","tools":["#;
    json!([{"write": start}, {"repeat": [filler, times]}, {"write": "0]}}\n"}])
}

#[test]
fn bytes_are_counted_across_pages() {
    let long = format!("\"{}\",", "long ".repeat(200));
    assert_refused(Bench::stdio, endless_pages(&long, 1_000), TOO_LONG);
}

#[test]
fn values_are_counted_across_pages() {
    let nested = |open: &str, close: &str| format!("{}0{},", open.repeat(50), close.repeat(50));
    let fillers = [("0,".into(), 65_000), (nested("[", "]"), 500), (nested("{\"a\":", "}"), 500)];
    for (filler, times) in fillers {
        let mut bench = Bench::new();
        bench.stdio("greedy", on("tools/list", endless_pages(&filler, times)));
        audit_within(512, &mut bench).assert_failed("greedy", TOO_MANY);
    }
}

#[test]
fn a_bloated_handshake_is_refused() {
    let answer = send(json!({"id": "@ID@", "result": {"capabilities": vec![0; 100_001]}}));
    let mut bench = Bench::new();
    bench.stdio("bloated", on("initialize", json!([answer])));
    audit_within(256, &mut bench).assert_failed("bloated", "the limit of 8 MiB of memory");
}

#[test]
fn a_thousand_pages_are_the_most() {
    let mut bench = Bench::new();
    bench.stdio("most", json!({"pages": 1_000, "tools": []}));
    bench.stdio("more", json!({"pages": 1_001, "tools": [tool("look")]}));
    let report = audit_within(256, &mut bench);
    assert!(report.tools("most").is_empty());
    report.assert_failed("more", "more than the limit of 1,000 pages");
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth: usize| {
        let value = "[".repeat(depth) + &"]".repeat(depth);
        on("tools/list", json!([{"write": format!("{BEFORE_VALUE}{value}{AFTER_VALUE}")}]))
    };
    let mut bench = Bench::new();
    bench.stdio("deep", nested(110)).stdio("deeper", nested(129)).stdio("abyss", nested(200_000));
    let report = audit_within(256, &mut bench);
    assert_eq!(report.tools("deep"), ["look"]);
    report.assert_failed("deeper", "the limit of 128 levels");
    report.assert_failed("abyss", "the limit of 128 levels");
}

#[test]
fn a_flood_of_stderr_does_no_harm() {
    let mut bench = Bench::new();
    bench.stdio("loud", on("start", json!([{"repeat-stderr": ["warning ", 40 << 20]}])));
    assert_eq!(audit_within(256, &mut bench).tools("loud"), ["look"]);
}

#[test]
fn a_flood_of_requests_from_a_server_that_does_not_read_does_no_harm() {
    let ping = send(json!({"id": 1, "method": "ping"}));
    let flood = json!([{"repeat": [ping["write"], 100_000]}, "answer"]);
    let mut bench = Bench::new();
    bench.stdio("nosy", on("tools/list", flood));
    assert_eq!(audit_within(256, &mut bench).tools("nosy"), ["look"]);
    assert!(bench.machine.lab().messages("nosy").len() < 50_000, "answers were hoarded");
}
