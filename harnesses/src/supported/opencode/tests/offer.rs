use serde_json::{Value, json};

use super::{HARNESS, PROJECT, host, listing, local, offer_of, tool};
use crate::document::Code;
use crate::model::offer::{Catalogue, Fate, Offer};

const CODE_MODE: &[(&str, &str)] = &[("OPENCODE_EXPERIMENTAL", "1")];

fn offer(config: Value, variables: &[(&str, &str)], catalogue: &Catalogue) -> Offer {
    offer_of(&*HARNESS.setup(&host(&[(PROJECT, config)], variables)).1, catalogue)
}

fn with_schema(schema: Value) -> Catalogue {
    listing([json!({"name": "t", "inputSchema": schema})])
}

#[test]
fn each_provider_gets_its_own_schema() {
    let properties = json!({
        "n": {"type": "integer", "enum": [1]}, "s": {"type": ["string", "null"]},
        "l": {"type": "array"}, "r": {"$ref": "#/x", "title": "R"},
    });
    let catalogue =
        with_schema(json!({"type": "object", "properties": properties, "required": ["n", "x"]}));
    for (model, pointer, expected) in [
        ("anthropic/claude", "/input_schema/properties", properties.clone()),
        ("azure/gpt", "/parameters/properties/l/items", json!({"type": "string"})),
        ("google/gemini", "/parameters/properties/n", json!({"type": "string", "enum": ["1"]})),
        (
            "google/gemini",
            "/parameters/properties/s",
            json!({"anyOf": [{"type": "string"}], "nullable": true}),
        ),
        ("google/gemini", "/parameters/required", json!(["n"])),
        ("moonshotai/k2", "/function/parameters/properties/r", json!({"$ref": "#/x"})),
    ] {
        let offer = offer(json!({"model": model}), &[], &catalogue);
        let sent: Value = serde_json::from_str(&offer.tools[0].definition().unwrap().text).unwrap();
        assert_eq!(sent.pointer(pointer), Some(&expected), "{model}");
    }
}

#[test]
fn a_lost_list_blames_its_culprit_and_takes_instructions_and_resources_along() {
    let sound = Catalogue {
        instructions: Some(" One.\nTwo. ".into()),
        offers_resources: true,
        ..listing([tool("fine")])
    };
    let extras = offer(json!({}), &[], &sound).extras;
    assert_eq!(extras[0].wire.text, "  <server name=\"a\">\n    One.\n    Two.\n  </server>\n");
    assert_eq!(extras.len(), 3);

    let odd =
        json!({"name": "odd", "inputSchema": {"type": "object", "properties": {"a/b": true}}});
    let offer = offer(json!({}), &[], &Catalogue { tools: vec![tool("fine"), odd], ..sound });
    assert!(offer.extras.is_empty() && offer.tools[0].diagnostics.is_empty());
    assert!(offer.tools.iter().all(|tool| matches!(tool.fate, Fate::Dropped(_))));
    assert_eq!(offer.tools[1].diagnostics[0].pointer, "/inputSchema/properties/a~1b");
}

#[test]
fn names_are_judged_by_the_providers_limit() {
    let catalogue = listing([tool("x.y"), tool(&"x".repeat(63))]);
    let diagnostics = |model: &str| -> Vec<_> {
        let tools = offer(json!({"model": model}), &[], &catalogue).tools;
        tools.iter().flat_map(|tool| &tool.diagnostics).map(|problem| problem.code).collect()
    };
    assert_eq!(diagnostics("openai/gpt-5"), [Code::Renamed, Code::NameTooLong]);
    assert_eq!(diagnostics("anthropic/claude"), [Code::Renamed]);
}

#[test]
fn only_a_filter_meant_for_a_listed_server_is_called_unmatched() {
    let config = json!({
        "mcp": {"a": local(), "a_b": local()},
        "tools": {"a": false, "mcp__a__get": false, "a_g*": false, "a_b_*": false, "bash": false, "custom": false},
    });
    let problems = offer(config, &[], &listing([tool("get")])).diagnostics;
    let keys: Vec<_> = problems.iter().filter_map(|it| it.message.split('`').nth(1)).collect();
    assert_eq!(keys, ["a", "mcp__a__get"]);
}

#[test]
fn only_a_written_allow_counts_as_approval() {
    let config = json!({"permission": {"a_x": "allow", "a_y": "ask"}});
    let tools = offer(config, &[], &listing(["x", "y", "z"].map(tool))).tools;
    assert_eq!(
        tools.iter().map(|it| it.pre_approved.is_some()).collect::<Vec<_>>(),
        [true, false, false]
    );
}

fn announcements(offer: &Offer) -> Vec<&str> {
    let texts = offer.tools.iter().map(|tool| match &tool.fate {
        Fate::Deferred { announcement, .. } => announcement.text.as_str(),
        _ => panic!("not deferred"),
    });
    texts.filter(|text| !text.is_empty()).collect()
}

#[test]
fn code_mode_lists_signatures_up_to_its_budget() {
    let properties = json!({
        "x": {"type": "string", "description": "The x."},
        "y-z": {"type": "array", "items": {"enum": ["a", "b"]}},
        "o": {"type": "object", "properties": {"k": {"type": ["integer", "null"]}}},
    });
    let one = with_schema(json!({"type": "object", "required": ["x"], "properties": properties}));
    let expected = "  - tools.a.t(input: {\n  /** The x. */\n  x: string,\n  \"y-z\"?: Array<\"a\" | \"b\">,\n  \
                    o?: {\n    k?: number | null,\n  },\n}): Promise<unknown>\n";
    assert_eq!(announcements(&offer(json!({}), CODE_MODE, &one)), [expected]);

    // Each line has 60 characters, which count as 15 tokens of the 2000.
    let many = listing((0..200).map(|index| tool(&format!("tool_{index:03}"))));
    assert_eq!(announcements(&offer(json!({}), CODE_MODE, &many)).len(), 133);
}

#[test]
fn references_that_multiply_are_cut_short() {
    let properties: Value =
        (0..40).map(|it| (format!("p{it}"), json!({"$ref": "#/$defs/d0"}))).collect();
    let level = |depth: usize| {
        let next = properties.to_string().replace("d0", &format!("d{}", depth + 1));
        (format!("d{depth}"), json!({"properties": serde_json::from_str::<Value>(&next).unwrap()}))
    };
    let definitions: Value = (0..9).map(level).collect();
    let catalogue =
        with_schema(json!({"type": "object", "properties": properties, "$defs": definitions}));
    assert!(
        offer(json!({}), CODE_MODE, &catalogue).tools[0].definition().unwrap().text.len() < 200_000
    );
}
