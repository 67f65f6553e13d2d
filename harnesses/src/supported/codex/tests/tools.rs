use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::document::Code;
use crate::model::offer::{Catalogue, Connected, Fate, Offer};
use crate::testing::{id_of, seeded};

/// What the model gets of one server, `a`, that has these further `settings`.
fn offer(settings: &str, tools: Vec<Value>) -> Offer {
    let (setup, session) = read(&[(USER, &format!("[mcp_servers.a]\ncommand = 'a'\n{settings}"))]);
    let catalogue = Catalogue { tools, ..Catalogue::default() };
    let entry = Some(id_of(&setup, "a"));
    session.offer(&[Connected { entry, name: "a", catalogue: &catalogue }])
}

fn tool(name: &str, schema: Value) -> Value {
    json!({"name": name, "inputSchema": schema})
}

fn diagnostics(offer: &Offer) -> Vec<(usize, Code, &str)> {
    let tools = offer.tools.iter();
    tools
        .flat_map(|offered| {
            offered.diagnostics.iter().map(|found| (offered.tool, found.code, &*found.pointer))
        })
        .collect()
}

#[test]
fn diagnostics_point_at_their_cause() {
    let offer = offer(
        "tool_input_schema_max_bytes = 60",
        vec![
            tool("plain-name", json!({})),
            tool("files.read", json!({})),
            tool(&"t".repeat(125), json!({})),
            tool("tuple", json!({"properties": {"a/b": {"items": [{}]}}})),
            tool("wordy", json!({"description": "x".repeat(60)})),
        ],
    );
    let expected = [
        (1, Code::Renamed, "/name"),
        (2, Code::NameTooLong, "/name"),
        (3, Code::ToolDropped, "/inputSchema/properties/a~1b/items"),
        (4, Code::SchemaCut, "/inputSchema"),
    ];
    assert_eq!(diagnostics(&offer), expected);
    assert!(offer.tools[2].diagnostics[0].fix.text.ends_with("by 5"));
}

#[test]
fn a_lost_list_is_blamed_on_the_culprit_even_if_it_is_filtered() {
    let offer = offer("disabled_tools = ['b']", vec![tool("a", json!({})), json!({"name": "b"})]);
    assert_eq!(diagnostics(&offer), [(1, Code::ListLost, "/inputSchema")]);
    assert!(offer.tools.iter().all(|tool| matches!(tool.fate, Fate::Dropped(_))));
}

#[test]
fn a_server_may_list_2048_tools() {
    let reached = |count: usize| {
        let tools = (0..count).map(|index| tool(&format!("t{index}"), json!({}))).collect();
        offer("", tools).tools.iter().filter(|tool| tool.reaches_model()).count()
    };
    assert_eq!((reached(2048), reached(2049)), (2048, 0));
}

#[test]
fn filters_and_approvals_give_their_lines() {
    let settings = "disabled_tools = ['get_*']\ndefault_tools_approval_mode = 'approve'\n\
                    tools.asks.approval_mode = 'prompt'";
    let offer = offer(settings, vec![tool("runs", json!({})), tool("asks", json!({}))]);
    let approved_on = |index: usize| Some(offer.tools[index].pre_approved.clone()?.at.line);
    assert_eq!((approved_on(0), approved_on(1)), (Some(4), None));
    assert!(matches!(&offer.diagnostics[..], [only] if only.code == Code::UnmatchedFilter));
}

#[test]
fn the_block_of_announcements_keeps_to_its_limit() {
    let instructions = Some("word ".repeat(100));
    let catalogue =
        Catalogue { tools: vec![tool("t", json!({}))], instructions, ..Catalogue::default() };
    let names: Vec<String> = (0..40).map(|index| format!("s{index}")).collect();
    let connect = |name| Connected { entry: None, name, catalogue: &catalogue };
    let servers: Vec<Connected> = names.iter().map(String::as_str).map(connect).collect();
    let offer = CODEX.default_session().offer(&servers);
    let bytes: usize = offer.extras.iter().map(|extra| extra.wire.text.len()).sum();
    assert!((3900..4096).contains(&bytes), "{bytes}");
}

#[test]
fn references_that_multiply_stay_small() {
    let properties: Value =
        (0..50).map(|index| (format!("p{index}"), json!({"$ref": "#"}))).collect();
    let offer = offer("", vec![tool("t", json!({"properties": properties}))]);
    assert!(offer.tools[0].definition().unwrap().text.len() < 16_500);
}

#[test]
fn repeated_types_stay_small() {
    let nest = |inner, _| json!({"type": vec!["object"; 50], "properties": {"p": inner}});
    let output = (0..20).fold(json!({"enum": ["x".repeat(100_000)]}), nest);
    let offer = offer("", vec![json!({"name": "t", "inputSchema": {}, "outputSchema": output})]);
    assert!(offer.tools[0].definition().unwrap().text.contains("Promise<CallToolResult>"));
}

fn any_schema() -> impl Strategy<Value = Value> {
    let words = prop::sample::select(&["object", "array", "null", "#", "#/$defs/type", "é"][..]);
    let keys = "type|items|properties|required|anyOf|allOf|enum|const|description|\\$ref|\\$defs";
    let leaf =
        prop_oneof![words.prop_map(Value::from), any::<Option<bool>>().prop_map(Value::from)];
    leaf.prop_recursive(5, 40, 4, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            4 => prop::collection::vec((keys, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_tool_is_sent_under_a_legal_name_or_has_a_diagnostic(name in ".{0,140}", schema in any_schema()) {
        let listed = json!({"name": name, "inputSchema": schema, "outputSchema": {"items": schema}});
        let offer = offer("tool_input_schema_max_bytes = 40", vec![listed]);
        let tool = &offer.tools[0];
        let legal = tool.exposed_as.len() <= 128 && tool.exposed_as.is_ascii();
        prop_assert!(tool.reaches_model() && legal || matches!(tool.fate, Fate::Dropped(_)) && !tool.diagnostics.is_empty());
    }
}
