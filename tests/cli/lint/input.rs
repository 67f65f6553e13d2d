use serde_json::{Value, json};

use super::{POOR, findings, lint, run, tool, with_schema};
use crate::support::{Machine, token};

#[test]
fn every_mcp_shape_gives_the_same_report() {
    let tools = json!([tool(json!({"annotations": null}))]);
    let expected = lint(tools.clone());
    assert_eq!(expected["summary"]["score"], 88);
    assert_eq!(lint(json!({"tools": tools})), expected);
    assert_eq!(lint(json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}})), expected);
}

#[test]
fn providers_lists_need_no_hints_and_no_type() {
    let good = tool(json!({}));
    let with = |key: &str, schema: Value| json!({"name": good["name"], "description": good["description"], key: schema});
    let untyped = json!({"properties": good["inputSchema"]["properties"]});
    let mut flat = with("parameters", untyped.clone());
    flat["type"] = json!("function");
    for list in [
        json!([{"type": "function", "function": with("parameters", untyped.clone())}]),
        json!({"tools": [flat, {"type": "web_search"}]}),
        json!([with("input_schema", untyped.clone())]),
        json!({"functionDeclarations": [with("parameters", json!({"type": "OBJECT"}))]}),
        json!({"tools": [{"function_declarations": [with("parametersJsonSchema", untyped)]}, {"googleSearch": {}}]}),
    ] {
        let report = lint(list.clone());
        assert_eq!(
            (&report["summary"]["tools"], &report["findings"]),
            (&json!(1), &json!([])),
            "{list}"
        );
    }
}

#[test]
fn a_file_is_read_whatever_its_encoding() {
    let machine = Machine::new();
    let utf16 =
        format!("\u{feff}{POOR}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    machine.write_bytes("@PROJECT@/tools.json", utf16);
    let output = machine.run(&["lint", "--tools", "tools.json"]).exits(0).stdout;
    assert!(output.starts_with("tools.json: grade D (67/100). 5 tools"), "{output}");
}

#[test]
fn a_malformed_tool_is_a_finding_and_the_others_are_graded() {
    let report =
        lint([json!(null), tool(json!({})), json!({"name": [], "description": 3}), json!("x")]);
    let scores: Vec<_> =
        report["tools"].as_array().unwrap().iter().map(|it| &it["score"]).collect();
    assert_eq!(scores, [10, 100, 10, 10]);
    let culprits: Vec<_> =
        findings(&report, "schema-invalid").iter().map(|it| &it["tool"]).collect();
    assert_eq!(culprits, ["#1", "#3", "#4"]);
}

#[test]
fn references_that_loop_multiply_dangle_or_leave_end_cleanly() {
    let bystander = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let doubling = (0..60).map(|n| {
        let next = json!({"$ref": format!("#/$defs/d{}", n + 1)});
        (format!("d{n}"), json!({"properties": {"left": next, "right": next}}))
    });
    let schema = json!({
        "type": "object",
        "properties": {
            "itself": {"$ref": "#/properties/itself"},
            "tree": {"$ref": "#/$defs/d0"},
            "far": {"$ref": format!("http://{}/schema", bystander.local_addr().unwrap())},
        },
        "$defs": doubling.collect::<serde_json::Map<_, _>>(),
    });
    assert_eq!(findings(&lint([with_schema(schema)]), "deep-nesting").len(), 1);
    bystander.set_nonblocking(true).unwrap();
    assert!(bystander.accept().is_err(), "the reference was fetched");
}

#[test]
fn what_is_no_tool_list_is_refused_with_the_accepted_shapes() {
    let secret = token::opaque("torn");
    let (torn, deep) = (format!("{{\"key\": \"{secret}"), "[".repeat(100_000));
    for input in ["", "7", "[1, 2]", r#"{"mcpServers": {}}"#, r#"{"tools": 3}"#, &torn, &deep] {
        let refusal = run(input, &[]).exits(2);
        assert!(refusal.stderr.contains("OpenAI, Anthropic or Gemini"), "{refusal}");
        assert!(refusal.stdout.is_empty() && !refusal.stderr.contains(&secret));
    }
}

#[test]
fn an_empty_list_has_no_grade() {
    let summary = json!({"grade": null, "score": null, "tools": 0, "tokens": 0});
    assert_eq!(lint(json!({"tools": []}))["summary"], summary);
}
