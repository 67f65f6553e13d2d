use serde_json::{Value, json};

use super::{
    assert_rule, described, findings, lint, named, numbered, run, tool, with_properties,
    with_schema,
};

fn harnesses(report: &Value, rule: &str) -> Vec<String> {
    findings(report, rule).iter().map(|it| it["harness"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn root_combinator() {
    let choice = json!([{"type": "object"}]);
    let hit = with_schema(json!({"type": "object", "oneOf": choice}));
    let nested = with_properties(json!({"door": {"oneOf": choice}}));
    let negated = with_schema(json!({"type": "object", "not": {"required": ["door"]}}));
    assert_rule("root-combinator", &[("high", hit), ("high", negated)], &[nested]);
}

#[test]
fn invalid_property_key() {
    let keyed = |key: &str| with_properties(json!({key: {"type": "string"}}));
    let nested = with_properties(json!({"filter": {"properties": {"a[b]": {}}}}));
    let hits = [("high", keyed("filter[x]")), ("high", keyed(&"k".repeat(65)))];
    let found = assert_rule("invalid-property-key", &hits, &[keyed(&"k".repeat(64)), nested]);
    assert_eq!(found[0]["pointer"], "/inputSchema/properties/filter[x]");
}

#[test]
fn array_without_items() {
    let of = |items| with_properties(json!({"grid": {"type": "array", "items": items}}));
    let hits = [("medium", of(json!({"type": ["array", "null"]})))];
    let found = assert_rule("array-without-items", &hits, &[of(json!({}))]);
    assert_eq!(found[0]["pointer"], "/inputSchema/properties/grid/items");
}

#[test]
fn numeric_enum() {
    let of = |values| with_properties(json!({"beds": {"enum": values}}));
    assert_rule("numeric-enum", &[("low", of(json!([1, 2])))], &[of(json!(["1", "2"]))]);
}

#[test]
fn tool_dropped() {
    let hit = with_schema(json!({"type": "object", "anyOf": [{"type": "object"}]}));
    let found = assert_rule("tool-dropped", &[("high", hit)], &[tool(json!({}))]);
    assert_eq!(found[0]["harness"], "claude-code");
}

#[test]
fn a_lost_list_is_reported_on_its_cause_and_lowers_the_grade() {
    let mut tools = numbered(3);
    tools[1]["inputSchema"]["properties"]["door"] = json!({});
    let harmless = lint(tools.clone());
    assert!(findings(&harmless, "tool-list-lost").is_empty());

    tools[1]["inputSchema"]["properties"]["door"] = json!(true);
    let report = lint(tools);
    assert_eq!(harnesses(&report, "tool-list-lost"), ["gemini-cli", "opencode"]);
    for finding in findings(&report, "tool-list-lost") {
        assert_eq!(finding["tool"], "get_wing1");
        assert_eq!(finding["pointer"], "/inputSchema/properties/door");
    }
    assert_eq!([&report, &harmless].map(|it| &it["summary"]["score"]), [67, 100]);
}

#[test]
fn text_cut() {
    let of = |characters| described(&"r".repeat(characters));
    assert_rule("text-cut", &[("medium", of(4097))], &[of(4096)]);
    let report = lint(json!({"tools": numbered(1), "instructions": "r".repeat(4097)}));
    assert!(harnesses(&report, "text-cut").contains(&"claude-code".to_owned()));
}

#[test]
fn schema_cut() {
    let of = |bytes: usize| {
        with_properties(
            json!({"door": {"type": "string", "description": "room ".repeat(bytes / 5)}}),
        )
    };
    assert_eq!(
        assert_rule("schema-cut", &[("medium", of(5000))], &[of(4800)])[0]["harness"],
        "codex"
    );
}

#[test]
fn tool_renamed() {
    assert_rule("tool-renamed", &[("low", named("rooms/get"))], &[named("rooms_find")]);
}

#[test]
fn name_too_long_depends_on_the_servers_name() {
    let list = json!([named(&"a".repeat(50))]).to_string();
    let in_cursor = |server: &str| {
        let report = run(&list, &["--json", "--name", server]).json();
        harnesses(&report, "name-too-long").contains(&"cursor".to_owned())
    };
    assert!(in_cursor("ten-letter") && !in_cursor("nine-long"));

    let report = lint([named(&"a".repeat(128))]);
    let lost = findings(&report, "name-too-long")[0];
    assert_eq!((&lost["severity"], &lost["harness"]), (&json!("high"), &json!("claude-code")));
}

#[test]
fn too_many_tools() {
    let in_gemini = |count| {
        harnesses(&lint(numbered(count)), "too-many-tools").contains(&"gemini-cli".to_owned())
    };
    assert!(in_gemini(513) && !in_gemini(450));
}
