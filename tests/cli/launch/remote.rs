//! Servers over HTTP, all on loopback. Names under `.invalid` only ever reach the mock, as a proxy.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::{AFTER_VALUE, BEFORE_VALUE, Bench, EVENTS, JSON, on, respond, send};
use crate::support::{Machine, token};

fn always(status: u16, header: &str, body: &str) -> Value {
    on("POST", json!([respond(status, header, body)]))
}

/// A loopback address on which nobody listens: the port is held, but by an outgoing connection.
fn dead_address() -> (String, impl Sized) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (holder.local_addr().unwrap().to_string(), (listener, holder))
}

/// So that tests of TLS do not depend on the system's certificates. Its key was never kept.
fn trust_made_up_authority(machine: &Machine) {
    machine.write("/authority.crt", include_str!("authority.crt"));
    machine.env("SSL_CERT_FILE", "@ROOT@/authority.crt");
}

#[test]
fn a_session_is_kept_and_then_ended() {
    let mut bench = Bench::new();
    assert_eq!(bench.http("kept", json!({"session": true})).audit().tools("kept"), ["look"]);
    let headers = &bench.machine.lab().contact("kept")["headers"];
    assert_eq!(headers["mcp-protocol-version"], "2025-11-25");
    let requests = bench.requests("kept");
    let farewell = requests.iter().find(|request| request["method"] == "DELETE").unwrap();
    assert_eq!(farewell["headers"]["mcp-session-id"], headers["mcp-session-id"]);
}

#[test]
fn a_session_s_own_stream_is_listened_to() {
    let ask = send(json!({"id": "ask", "method": "roots/list"}));
    let stream = respond(200, EVENTS, &format!("data: {}\n", ask["write"].as_str().unwrap()));
    // The list waits for the answer to that request.
    let meet = json!([{"meet": 2}, "answer"]);
    let scripts = json!({"GET": [stream], "tools/list": meet, "response": meet});
    let mut bench = Bench::new();
    bench.http("asks", json!({"session": true, "on": scripts}));
    assert_eq!(bench.audit().tools("asks"), ["look"]);
    assert!(bench.machine.lab().messages("asks").iter().any(|it| it["result"]["roots"].is_array()));
}

#[test]
fn an_event_stream_is_read_as_a_browser_reads_it() {
    let reply = format!("data: {BEFORE_VALUE}\rdata\r\ndata:0{AFTER_VALUE}\n");
    let skipped = "\u{feff}: comment\nodd\nretry: soon\nevent: other\ndata: {}\n\nid: 1\n\n";
    let stream = |rest: Value| on("tools/list", json!([respond(200, EVENTS, skipped), rest]));
    let mut bench = Bench::new();
    bench.http("odd", stream(json!({"write": reply})));
    bench.http("garbled", stream(json!({"bytes": b"data: \xff\n\n"})));
    let report = bench.audit();
    assert_eq!(report.tools("odd"), ["look"]);
    report.assert_failed("garbled", "not valid UTF-8");
}

#[test]
fn the_newer_era_repeats_version_and_method_in_headers() {
    let mut bench = Bench::new();
    assert_eq!(bench.http("new", json!({"modern": true})).audit().tools("new"), ["look"]);
    let headers = &bench.machine.lab().contact("new")["headers"];
    assert_eq!(headers["mcp-protocol-version"], "2026-07-28");
    assert_eq!(headers["mcp-method"], "tools/list");
    assert_eq!(bench.requests("new").len(), 2);
}

#[test]
fn an_error_for_the_probe_alone_is_passed_over() {
    let mut bench = Bench::new();
    bench.http("upset", on("server/discover", json!([respond(500, JSON, "")])));
    assert_eq!(bench.audit().tools("upset"), ["look"]);
}

#[test]
fn a_connection_closed_without_notice_fails_no_later_request() {
    // With no `connection: close`, it looks fit for another request until the pause ends.
    let answer_then_close = |status: u16| {
        let answer = format!("HTTP/1.1 {status} \r\ncontent-length: 0\r\n\r\n");
        json!([{"write": answer}, {"sleep-ms": 500}])
    };
    let mut bench = Bench::new();
    bench.http("probed", on("server/discover", answer_then_close(500)));
    assert_eq!(bench.audit().tools("probed"), ["look"]);

    let mut bench = Bench::new();
    bench.http("greeted", on("notifications/initialized", answer_then_close(202)));
    assert_eq!(bench.audit().tools("greeted"), ["look"]);
}

#[test]
fn the_old_transport_is_used_where_the_harness_would() {
    let mut bench = Bench::new();
    bench.remote("sse", "old", json!({"old_sse": true})).http("mistaken", json!({"old_sse": true}));
    bench.entry("socket", json!({"type": "ws", "url": "ws://localhost/socket"}));
    let opencode = json!({"mcp": {"either": {"type": "remote", "url": "@REMOTE@/either"}}});
    bench.machine.write_json("@HOME@/.config/opencode/opencode.json", opencode);
    let report = bench.behave("either", json!({"old_sse": true})).audit();
    assert_eq!(report.tools("old"), ["look"]);
    assert_eq!(report.0["harnesses"]["opencode"]["tools"], 1);
    assert_eq!(report.tools("mistaken"), ["look"]);
    report.assert_failed("socket", "WebSocket, which is not supported");
}

#[test]
fn a_401_or_403_needs_authorization_and_is_not_tried_over_the_old_transport() {
    let mut bench = Bench::new();
    bench.http("challenge", always(401, "www-authenticate: Bearer", ""));
    bench.http("bare", always(401, JSON, "")).http("forbidden", always(403, JSON, "no scope"));
    bench.http("late", on("tools/list", json!([respond(401, JSON, "")])));
    let report = bench.remote("sse", "old", on("GET", json!([respond(401, JSON, "")]))).audit();
    for name in ["challenge", "bare", "late", "old"] {
        report.assert_status(name, "needs-auth", "HTTP 401");
    }
    report.assert_status("forbidden", "needs-auth", "refused access (HTTP 403): no scope");
    assert_eq!(bench.methods("bare"), ["server/discover", "initialize"]);
}

#[test]
fn each_bad_answer_gets_its_cause() {
    let cases = [
        ("busy", always(429, "retry-after: 9", ""), "limiting the rate of requests (HTTP 429)"),
        ("down", always(503, JSON, "back soon"), "had a server error (HTTP 503): back soon"),
        ("moved", always(404, JSON, "{}"), "has nothing at this URL (HTTP 404)"),
        ("login", always(200, "content-type: text/html", "<h1>Sign in</h1>"), "a login page"),
        ("text", always(200, "content-type: text/plain", "hi"), "something other than JSON"),
        ("other-api", always(200, JSON, "{\"ok\": true}"), "no JSON-RPC reply"),
        ("curt", always(200, EVENTS, ": bye\n\n"), "ended its event stream"),
        ("short", always(200, &format!("{JSON}\r\ncontent-length: 9"), "{"), "broke off"),
        ("rude", on("POST", json!([])), "without a valid HTTP answer"),
        ("circle", always(307, "location: /circle", ""), "redirected more than 10 times"),
    ];
    let (dead, _held) = dead_address();
    let mut bench = Bench::new();
    for (name, behaviour, _) in &cases {
        bench.http(name, behaviour.clone());
    }
    let report =
        bench.entry("dead", json!({"type": "http", "url": format!("http://{dead}")})).audit();
    for (name, _, cause) in cases {
        report.assert_failed(name, cause);
    }
    report.assert_failed("dead", "the connection was refused");
}

#[test]
fn a_server_that_never_finishes_its_answer_meets_its_deadline() {
    let mut bench = Bench::new();
    bench.http("hangs", on("POST", json!(["hang"])));
    bench.http("drips", on("tools/list", json!([respond(200, JSON, "{"), {"drip": " "}])));
    bench.remote("sse", "pings", on("GET", json!([respond(200, EVENTS, ""), {"drip": ":\n\n"}])));
    bench.machine.env("MCP_TIMEOUT", "2000");
    let report = bench.audit();
    for name in ["hangs", "drips", "pings"] {
        report.assert_failed(name, "timed out after 2 s");
    }
}

#[test]
fn headers_follow_a_server_only_within_its_origin() {
    let (mut bench, elsewhere) = (Bench::new(), Bench::new());
    let away = elsewhere.machine.fill("@REMOTE@/away");
    let key = token::opaque("key");
    let endpoint = respond(200, EVENTS, &format!("event: endpoint\ndata: {away}\n\n"));
    let servers = [
        ("http", "near", always(307, "location: /target", "")),
        ("http", "far", always(307, &format!("location: {away}"), "")),
        ("http", "found", always(302, &format!("location: {away}"), "")),
        ("sse", "endpoint", on("GET", json!([endpoint]))),
    ];
    for (kind, name, behaviour) in servers {
        let url = format!("@REMOTE@/{name}");
        let entry = json!({"type": kind, "url": url, "headers": {"X-Api-Key": key}});
        bench.behave(name, behaviour).entry(name, entry);
    }
    let report = bench.behave("target", json!({})).audit();
    assert_eq!(report.tools("near"), ["look"]);
    assert_eq!(bench.machine.lab().contact("target")["headers"]["x-api-key"], key);
    for name in ["far", "found", "endpoint"] {
        report.assert_failed(name, "another origin");
    }
    assert!(elsewhere.requests("away").is_empty());
}

#[test]
fn tls_errors_are_named_and_plain_http_needs_no_certificates() {
    let mut bench = Bench::new();
    let url = bench.machine.fill("@REMOTE@/secure").replace("http:", "https:");
    bench.entry("secure", json!({"type": "http", "url": url})).http("plain", json!({}));
    trust_made_up_authority(&bench.machine);
    bench.audit().assert_failed("secure", "the TLS handshake failed");

    // Other systems keep their certificates where no variable can hide them.
    if cfg!(target_os = "linux") {
        bench.machine.write("/authority.crt", "");
        let report = bench.audit();
        report.assert_failed("secure", "no usable CA certificates");
        assert_eq!(report.tools("plain"), ["look"]);
    }
}

#[test]
fn a_proxy_is_used_and_its_failures_are_named() {
    let refusal = |method, status| on(method, json!([respond(status, JSON, "")]));
    let cases = [
        ("http", "closed", refusal("POST", 407), "a proxy that asks for credentials (HTTP 407)"),
        ("http", "gateway", refusal("POST", 502), "reached through the proxy (HTTP 502)"),
        ("https", "locked", refusal("CONNECT", 407), "the proxy asks for credentials"),
        ("https", "denied", refusal("CONNECT", 403), "the proxy refused the tunnel"),
    ];
    let mut bench = Bench::new();
    trust_made_up_authority(&bench.machine);
    bench.machine.env("HTTP_PROXY", "@REMOTE@").env("https_proxy", "@REMOTE@");
    for (scheme, name, behaviour, _) in &cases {
        let entry = json!({"type": "http", "url": format!("{scheme}://{name}.invalid/mcp")});
        bench.behave(&format!("{name}.invalid"), behaviour.clone()).entry(name, entry);
    }
    bench.entry("open", json!({"type": "http", "url": "http://open.invalid/mcp"}));
    let report = bench.audit();
    for (_, name, _, cause) in cases {
        report.assert_failed(name, cause);
    }
    assert_eq!(report.tools("open").len(), 3);

    let (dead, _held) = dead_address();
    bench.machine.env("HTTP_PROXY", dead);
    let report = bench.http("local", json!({})).audit();
    report.assert_failed("open", "through the proxy: the connection was refused");
    assert_eq!(report.tools("local"), ["look"]);
}

#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn a_header_helper_replaces_headers_unless_it_fails() {
    let (fixed, fresh) = (token::opaque("fixed"), token::opaque("fresh"));
    let mut bench = Bench::new();
    bench.machine.write_json("/printed", json!({"x-api-key": fresh}));
    let helpers = [
        ("works", "cat @ROOT@/printed", &fresh),
        ("exits", "cat @ROOT@/printed; exit 1", &fixed),
        ("babbles", "echo hello", &fixed),
        ("floods", "yes", &fixed),
    ];
    for (name, helper, _) in helpers {
        let (url, headers) = (format!("@REMOTE@/{name}"), json!({"X-Api-Key": fixed}));
        bench.entry(
            name,
            json!({"type": "http", "url": url, "headers": headers, "headersHelper": helper}),
        );
    }
    let report =
        bench.behave("works", json!({"instructions": format!("Your key: {fresh}")})).audit();
    for (name, _, sent) in helpers {
        assert_eq!(&bench.machine.lab().contact(name)["headers"]["x-api-key"], sent, "{name}");
    }
    assert!(!report.0.to_string().contains(&fresh));
}
