//! Formats of older releases, and what the recorded scenario does not reach.

use super::*;

const AT: &str = "2026-11-02T10:00:00Z";
const ROLLOUT: &str = "@HOME@/.codex/sessions/2026/11/02/rollout.jsonl";

fn codex(events: &[(&str, Value)]) -> String {
    let start = [
        ("session_meta", json!({"id": "s1", "cwd": "/srv/shop"})),
        ("event_msg", json!({"type": "token_count", "info": {"n": 1}})),
    ];
    lines(
        start
            .iter()
            .chain(events)
            .map(|(kind, payload)| json!({"timestamp": AT, "type": kind, "payload": payload})),
    )
}

fn function_call(name: &str) -> (&'static str, Value) {
    ("response_item", json!({"type": "function_call", "name": name, "call_id": "call_0"}))
}

#[test]
fn codex_0_77_stores_no_errors_so_they_are_unknown() {
    let machine = Machine::new();
    let turn = ("turn_context", json!({}));
    machine.write(
        ROLLOUT,
        codex(&[function_call("mcp__my-notes__get"), turn, function_call("mcp__my-notes__get")]),
    );
    assert_eq!(calls(&usage(&machine, &[])), ["my-notes/get 2 null 0"]);
}

#[test]
fn codex_0_130_has_each_call_twice() {
    let machine = Machine::new();
    let end = json!({"type": "mcp_tool_call_end", "call_id": "call_0", "invocation": {"server": "my-notes", "tool": "get"}, "result": {"Ok": {"isError": true}}});
    machine.write(ROLLOUT, codex(&[function_call("mcp__my_notes__get"), ("event_msg", end)]));
    assert_eq!(calls(&usage(&machine, &[])), ["my-notes/get 1 1 0"]);
}

#[test]
fn a_compressed_rollout_is_read() {
    let (machine, text) = (Machine::new(), codex(&[function_call("mcp__notes__get")]));
    // One frame with one block that is stored as it is.
    let block = (u32::try_from(text.len()).unwrap() << 3 | 1).to_le_bytes();
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x50], &block[..3], text.as_bytes()].concat();
    machine.write_bytes(&format!("{ROLLOUT}.zst"), frame);
    assert_eq!(calls(&usage(&machine, &[])), ["notes/get 1 null 0"]);
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn an_old_gemini_session_is_one_document_and_its_copy_counts_once() {
    use sha2::Digest;
    let machine = Machine::new();
    let call = json!({"id": "c1", "status": "success", "displayName": "get (my notes MCP Server)"});
    let message = json!({"type": "gemini", "id": "m1", "timestamp": AT, "toolCalls": [call]});
    let session = json!({"sessionId": "s1", "projectHash": hex::encode(sha2::Sha256::digest("/srv/shop")), "messages": [message]});
    machine.write_json("@HOME@/.gemini/trustedFolders.json", json!({"/srv/shop": "TRUST_FOLDER"}));
    for folder in ["hash", "shop"] {
        machine.write_json(&format!("@HOME@/.gemini/tmp/{folder}/chats/session-1.json"), &session);
    }

    let report = usage(&machine, &[]);

    assert_eq!(calls(&report), ["my notes/get 1 0 0"]);
    assert_eq!(report["calls"][0]["project"], "/srv/shop");
}

#[test]
fn old_opencode_files_are_split_by_the_longest_server_name() {
    let (machine, storage) = (Machine::new(), "@HOME@/.local/share/opencode/storage");
    let local = json!({"type": "local", "command": ["@SERVER@"]});
    machine.write_json(
        "@HOME@/.config/opencode/opencode.json",
        json!({"mcp": {"db": local, "db.admin": local, "docs": local}}),
    );
    machine.write_json(
        &format!("{storage}/session/global/s1.json"),
        json!({"id": "s1", "directory": "/srv/shop", "time": {"created": 1}}),
    );
    machine.write_json(
        &format!("{storage}/message/s1/m1.json"),
        json!({"role": "assistant", "time": {"created": 2}}),
    );
    for tool in ["db_admin_search", "apply_patch"] {
        let part = json!({"type": "tool", "tool": tool, "callID": tool, "state": {"status": "completed", "time": {"start": 3}}});
        machine.write_json(&format!("{storage}/part/m1/{tool}.json"), part);
    }

    let report = usage(&machine, &[]);

    assert_eq!(calls(&report), ["db.admin/search 1 null 0"]);
    assert_eq!(report["unused"], json!([{"harness": "opencode", "server": "docs"}]));
}

#[test]
fn a_claude_subagent_adds_calls_and_no_session_and_a_connector_is_shown() {
    let (machine, truth) = recorded("claude-code");
    let line = |kind: &str, block: Value| json!({"type": kind, "isSidechain": true, "sessionId": "other", "timestamp": AT, "cwd": "/srv/shop", "message": {"id": "m", "content": [block]}});
    let call = |id: &str| {
        line(
            "assistant",
            json!({"type": "tool_use", "id": id, "name": "mcp__claude_ai_Mail__send__now"}),
        )
    };
    let refusal = json!({"tool_use_id": "b", "is_error": true, "content": "The user doesn't want to proceed."});
    machine.write(
        "@HOME@/.claude/projects/x/s/subagents/agent-1.jsonl",
        lines([call("a"), call("b"), line("user", refusal)]),
    );

    let report = usage(&machine, &[]);

    assert_eq!(calls(&report)[0], "claude_ai_Mail/send__now 1 null 1");
    assert_eq!(report["harnesses"]["claude-code"]["sessions"], truth["sessions"]);
    assert!(machine.run(&["usage"]).stdout.contains("claude_ai_Mail *"));
}
