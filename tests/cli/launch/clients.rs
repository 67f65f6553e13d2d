//! One server, and what each harness's client makes of it. Every expectation was seen in the real
//! program. Certificates and tunnels are tested in `tests/e2e/test_tls.py`.

use serde_json::{Value, json};

use super::{AUDIT, Bench, JSON, on, respond, send, tool};

const HARNESSES: [&str; 5] = ["claude-code", "codex", "gemini-cli", "opencode", "copilot-cli"];
const FAILS: Option<u64> = None;

/// A machine on which every harness has the server at `url` as its Streamable HTTP server `notes`.
fn everywhere(url: &str) -> Bench {
    let mut bench = Bench::new();
    let entry = json!({"type": "http", "url": url});
    let servers = json!({"mcpServers": {"notes": entry}});
    let opencode = json!({"mcp": {"notes": {"type": "remote", "url": url}}});
    bench
        .entry("notes", entry)
        .machine
        .write("@HOME@/.codex/config.toml", format!("[mcp_servers.notes]\nurl = \"{url}\"\n"))
        .write_json("@HOME@/.gemini/settings.json", &servers)
        .write_json("@HOME@/.config/opencode/opencode.json", opencode)
        .write_json("@HOME@/.copilot/mcp-config.json", &servers);
    bench
}

fn tools_in(bench: &Bench, harness: &str) -> Option<u64> {
    let flags = ["--include-unapproved", "--harness", harness];
    let report = bench.machine.run(&[&AUDIT[..], &flags].concat()).exits(0).json();
    report["harnesses"][harness]["tools"].as_u64()
}

/// How many tools each of [`HARNESSES`] gets. Each meets a server of its own.
fn tools(behaviour: Value) -> [Option<u64>; 5] {
    HARNESSES.map(|harness| {
        tools_in(everywhere("@REMOTE@/notes").behave("notes", behaviour.clone()), harness)
    })
}

fn failing_at_first(times: usize, status: u16) -> Value {
    on("tools/list", json!([{"at-first": [times, [respond(status, JSON, "")]]}, "answer"]))
}

#[test]
fn a_closed_event_stream_is_resumed() {
    assert_eq!(tools(json!({"resumes": true})), [Some(1); 5]);
}

#[test]
fn a_refusal_of_the_probe_alone_is_passed_over() {
    assert_eq!(tools(on("server/discover", json!([respond(403, JSON, "")]))), [Some(1); 5]);
}

#[test]
fn an_empty_cursor_ends_the_list_only_for_some() {
    let page = json!({"id": "@ID@", "result": {"tools": [tool("look")], "nextCursor": ""}});
    let always = on("tools/list", json!([respond(200, JSON, ""), send(page)]));
    assert_eq!(tools(always), [Some(1), FAILS, Some(1), FAILS, FAILS]);
}

#[test]
fn some_list_tools_that_are_not_declared() {
    assert_eq!(tools(json!({"undeclared": true})), [0, 1, 0, 0, 1].map(Some));
}

#[test]
fn a_server_error_is_retried_as_often_as_the_harness_would() {
    assert_eq!(tools(failing_at_first(1, 503)), [Some(1), Some(1), FAILS, FAILS, Some(1)]);
    assert_eq!(tools(failing_at_first(3, 500)), [Some(1), FAILS, FAILS, FAILS, FAILS]);
    assert_eq!(tools(failing_at_first(1, 429)), [FAILS, Some(1), FAILS, FAILS, Some(1)]);
}

#[test]
fn a_compressed_body_is_read() {
    assert_eq!(tools(json!({"gzip": true})), [Some(1); 5]);
}

#[test]
fn only_some_speak_the_newer_protocol_over_http() {
    assert_eq!(tools(json!({"modern": true})), [Some(1), FAILS, FAILS, FAILS, Some(1)]);
}

#[test]
fn some_fall_back_to_the_old_transport() {
    assert_eq!(tools(json!({"old_sse": true})), [Some(1), FAILS, FAILS, Some(1), FAILS]);
}

#[test]
fn only_codex_reads_all_proxy() {
    // An address of this machine that is not loopback, and so is not exempt from a proxy.
    let port =
        |bench: &Bench| bench.machine.fill("@REMOTE@").rsplit(':').next().unwrap().to_owned();
    let server = Bench::new();
    let bench = everywhere(&format!("http://0.0.0.0:{}/notes", port(&server)));
    bench.machine.env("ALL_PROXY", "socks5://127.0.0.1:1");
    let direct = HARNESSES.map(|harness| tools_in(&bench, harness));
    assert_eq!(direct, [Some(3), FAILS, Some(3), Some(3), Some(3)]);
}

#[test]
fn claude_code_drops_a_tool_with_an_invalid_header_annotation_where_they_apply() {
    let marked = |kind: &str, name: &str| json!({"type": kind, "x-mcp-header": name});
    let tools = [
        ("plain", json!({"a": marked("string", "Region")})),
        ("nested", json!({"a": {"type": "object", "properties": {"b": marked("string", "B")}}})),
        ("spaced", json!({"a": marked("string", "a b")})),
        ("fraction", json!({"a": marked("number", "N")})),
        ("twice", json!({"a": marked("string", "A"), "b": marked("string", "a")})),
        ("item", json!({"a": {"type": "array", "items": marked("string", "B")}})),
    ];
    let tools = tools.map(|(name, properties)| {
        json!({"name": name, "inputSchema": {"type": "object", "properties": properties}})
    });
    let mut bench = Bench::new();
    bench.http("new", json!({"modern": true, "tools": tools})).http("old", json!({"tools": tools}));
    let report = bench.stdio("local", json!({"modern": true, "tools": tools})).audit();
    assert_eq!(report.tools("new"), ["plain", "nested"]);
    assert_eq!((report.tools("old").len(), report.tools("local").len()), (6, 6));
}

#[test]
fn a_proxy_that_an_untrusted_project_sets_gets_no_request() {
    let bench = everywhere("http://notes.invalid/mcp");
    let settings = json!({"env": {"HTTP_PROXY": "@REMOTE@"}});
    bench.machine.write_json("@PROJECT@/.claude/settings.json", settings);
    bench.machine.write("@PROJECT@/.gemini/.env", "HTTP_PROXY=@REMOTE@\n");
    assert_eq!(tools_in(&bench, "claude-code"), Some(3));

    let servers = json!({"mcpServers": bench.servers});
    bench.machine.write_json("@HOME@/.claude.json", servers);
    let before = bench.requests("notes.invalid").len();
    assert_eq!((tools_in(&bench, "claude-code"), tools_in(&bench, "gemini-cli")), (None, None));
    assert_eq!(bench.requests("notes.invalid").len(), before);
}
