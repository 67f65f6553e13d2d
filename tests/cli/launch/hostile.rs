//! Broken stdio servers fail alone, each with its cause.

use serde_json::json;

use super::{AFTER_VALUE, BEFORE_VALUE, Bench, on, send};

#[cfg(unix)]
#[test]
fn a_command_that_cannot_start_says_why() {
    let mut bench = Bench::new();
    bench.machine.write("@BIN@/plain", "");
    bench.machine.script("@BIN@/orphan", "").write("@BIN@/orphan", "#!/no/such/shell\n");
    bench.entry("missing", json!({"command": "no-such-program"}));
    bench.entry("plain", json!({"command": "@BIN@/plain"}));
    let report = bench.entry("orphan", json!({"command": "orphan"})).audit();
    report.assert_failed("missing", "not found on PATH");
    report.assert_failed("plain", "is not executable");
    report.assert_failed("orphan", "the interpreter that its command needs is missing");
}

#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn a_crash_is_named_with_the_end_of_stderr() {
    let last_words = json!([{"repeat-stderr": ["starting\n", 100_000]}, {"stderr": "no database\n"}, {"exit": 3}]);
    let mut bench = Bench::new();
    bench.stdio("fine", json!({})).stdio("early", on("start", last_words));
    bench.stdio("late", on("tools/list", json!([{"write": BEFORE_VALUE}, {"exit": 0}])));
    bench.shell("killed", "kill -9 $$").shell("mute", "exec >&-; sleep 170");
    // Its child keeps the pipes open.
    let report = bench.shell("parent", "sleep 170 & exit 4").audit();
    report.assert_failed("early", "exited with code 3");
    assert!(report.stderr("early").ends_with("starting\nno database"));
    report.assert_failed("late", "exited with code 0");
    report.assert_failed("killed", "was killed by signal 9");
    report.assert_failed("mute", "closed its stdout");
    report.assert_failed("parent", "exited with code 4");
    assert_eq!(report.tools("fine"), ["look"]);
}

#[test]
fn a_server_that_never_answers_meets_its_deadline() {
    let log = send(json!({"method": "notifications/message"}));
    let mut bench = Bench::new();
    bench.stdio("hangs", on("start", json!([{"stderr": "waiting for a lock\n"}, "hang"])));
    bench.stdio("stalls", on("tools/list", json!(["hang"])));
    bench.stdio("drips", on("tools/list", json!([{"write": BEFORE_VALUE}, {"drip": " "}])));
    bench.stdio("chats", on("tools/list", json!([{"drip": log["write"]}])));
    bench.stdio("prefixed", on("tools/list", json!([{"write": "listing... "}, "answer"])));
    bench.machine.env("MCP_TIMEOUT", "3000");
    let report = bench.stdio("fine", json!({})).audit();
    for name in ["hangs", "stalls", "drips", "chats", "prefixed"] {
        report.assert_failed(name, "timed out after 3 s");
    }
    assert_eq!(report.stderr("hangs"), "waiting for a lock");
    report.assert_failed("prefixed", "no protocol message: listing... ");
    assert_eq!(report.tools("fine"), ["look"]);
}

#[test]
fn a_bad_reply_is_named() {
    let reply =
        |value| on("tools/list", json!([{"write": BEFORE_VALUE}, value, {"write": AFTER_VALUE}]));
    let result =
        |method, result| on(method, json!([send(json!({"id": "@ID@", "result": result}))]));
    let error = send(json!({"id": "@ID@", "error": {"code": -32603, "message": "no database"}}));
    let future = json!({"protocolVersion": "2099-01-01", "capabilities": {}, "serverInfo": {"name": "a", "version": "1"}});
    let mut bench = Bench::new();
    bench.stdio("latin", reply(json!({"bytes": b"\"caf\xe9\""})));
    bench.stdio("half-emoji", reply(json!({"write": r#""cut \ud83d""#})));
    bench.stdio("refuses", on("tools/list", json!([error])));
    bench.stdio("listless", result("tools/list", json!("none")));
    bench.stdio("nameless", result("initialize", json!({"protocolVersion": "2025-11-25"})));
    let report = bench.stdio("future", result("initialize", future)).audit();
    report.assert_failed("latin", "not valid UTF-8");
    report.assert_failed("refuses", "answered tools/list with error -32603: no database");
    report.assert_failed("listless", "without a tool list");
    report.assert_failed("nameless", "malformed result");
    report.assert_failed("future", "no protocol version that toolscore knows: 2099-01-01");
    assert_eq!(report.tools("half-emoji"), ["look"]);
}

#[test]
fn noise_on_stdout_is_skipped_and_reported() {
    let mut bench = Bench::new();
    bench.stdio("banner", on("start", json!([{"write": "Server ready\n"}])));
    bench.stdio("binary", on("start", json!([{"bytes": b"\xff\xfe\x00\n"}])));
    bench.stdio("logger", on("start", json!([{"write": "{\"id\": 0, \"level\": \"info\"}\n"}])));
    let report = bench.stdio("spacious", on("start", json!([{"write": "\r\n\n"}]))).audit();
    for name in ["banner", "binary", "logger", "spacious"] {
        assert_eq!(report.tools(name), ["look"]);
        assert_eq!(bench.has_finding(name, "stdout-noise"), name != "spacious", "{name}");
    }
}
