use serde_json::{Value, json};

use super::{
    assert_rule, assert_rule_beside, described, distinct, lint, named, tool, with_properties,
    with_schema,
};

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

fn annotated(name: &str, description: &str, annotations: Value) -> Value {
    tool(json!({"name": name, "description": description, "annotations": annotations}))
}

#[test]
fn invalid_name() {
    let hits =
        [named("get room"), named("größe"), named(&"a".repeat(129)), tool(json!({"name": 7}))];
    let misses = [named("hotel.get-room_2"), named(&"a".repeat(128))];
    assert_rule("invalid-name", &hits.map(|it| ("medium", it)), &misses);
}

#[test]
fn schema_invalid() {
    let schemas = [
        Value::Null,
        json!({"properties": {}}),
        json!({"type": "string"}),
        json!({"type": "object", "properties": []}),
        json!({"type": "object", "required": "door"}),
    ];
    let hits = schemas.map(|schema| ("high", with_schema(schema)));
    assert_rule("schema-invalid", &hits, &[with_schema(json!({"type": "object"}))]);
}

#[test]
fn missing_description_replaces_the_other_findings_on_descriptions() {
    let hits = [
        ("high", tool(json!({"description": null}))),
        ("high", described(" \n")),
        ("high", described("Returns the result. Use this when needed.")),
    ];
    assert_rule("missing-description", &hits, &[described("Rooms")]);
    assert_eq!(lint([described("")])["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn short_description_counts_only_beside_a_rival() {
    let terse = ["Gets the room.", "Gets a room. Returns the walrus. Use this when needed."];
    let misses =
        [described("Gets a room's beds, floor and price."), described("Liefert ein Zimmer.")];
    assert_rule("short-description", &terse.map(|it| ("info", described(it))), &misses);

    let rival = distinct(["read_room_details"]);
    let hits = terse.map(|it| ("medium", described(it)));
    assert_rule_beside(&rival, "short-description", &hits, &misses);
    let unlike = distinct(["get_rooms", "delete_room", "get_room_price"]);
    assert_rule_beside(&unlike, "short-description", &[("info", described(terse[0]))], &[]);
}

#[test]
fn a_sentence_that_the_server_repeats_earns_no_credit() {
    let shared = "Part of the hotel suite for front desk staff.";
    let rival = tool(json!({"name": "fetch_room", "description": format!("Gets beds. {shared}")}));
    let padded = described(&format!("Gets a room. {shared}"));
    assert_rule_beside(&[rival], "short-description", &[("medium", padded.clone())], &[]);
    assert_rule_beside(&distinct(["fetch_room"]), "short-description", &[], &[padded]);
}

#[test]
fn unclear_purpose() {
    let with = |name: &str, text: &str| tool(json!({"name": name, "description": text}));
    let misses = [
        with("process", "Processes a refund."),
        with("merge_pull_request", "Merge a pull request"),
        with("git_reset", "Unstages all staged changes"),
    ];
    assert_rule("unclear-purpose", &[("medium", with("run", "Runs the given input."))], &misses);
}

#[test]
fn no_return_info() {
    let booking = "Books a hotel room for a guest. Use it when the dates are settled.";
    let output = |schema| tool(json!({"description": booking, "outputSchema": schema}));
    let hits = [
        described(booking),
        output(json!({"type": "object", "properties": {"code": {"type": "string"}}})),
        described("Gets or creates a guest's hotel profile. Use it when a guest arrives."),
    ];
    let misses = [
        described(&format!("{booking} Returns the code of the room.")),
        output(json!({"type": "object", "properties": {"code": text("The booking code.")}})),
        described("Presses a key on the lobby screen. Use it when a form is open."),
        described("Gets a guest's hotel profile. Use it when a guest arrives."),
    ];
    assert_rule("no-return-info", &hits.map(|it| ("info", it)), &misses);
}

#[test]
fn no_usage_guidance() {
    let with = |rest: &str| described(&format!("Returns a hotel room's beds and price. {rest}"));
    let misses = [
        with("Use this for quotes on a room."),
        with("For larger suites there is get_suite."),
        with("To find a room, see `search` too."),
    ];
    let hits =
        ["", "The search ignores case.", "Use this when needed."].map(|it| ("info", with(it)));
    assert_rule_beside(&distinct(["get_suite", "search"]), "no-usage-guidance", &hits, &misses);
}

#[test]
fn vague_param_name() {
    let hit = with_properties(json!({"data": {"type": "string"}}));
    let misses = [
        with_properties(json!({"data": text("The guest's note.")})),
        with_properties(json!({"guest_data": {"type": "string"}})),
        with_properties(json!({"rates": {
            "description": "Such as [{night: 1, value: 80}].",
            "items": {"properties": {"value": {"type": "number"}}},
        }})),
    ];
    let padded = with_properties(json!({"data": text("The value, e.g. x.")}));
    assert_rule("vague-param-name", &[("medium", hit.clone()), ("medium", padded)], &misses);
    assert_rule("param-no-description", &[], &[hit]);
}

#[test]
fn param_no_description() {
    let floor = json!({"type": "object", "properties": {"floor": {"type": "integer"}}});
    let through_reference = with_schema(json!({
        "type": "object",
        "properties": {"door": text("A number."), "place": {"$ref": "#/$defs/place"}},
        "$defs": {"place": {"description": "Where it is.", "properties": floor["properties"]}},
    }));
    let half = with_properties(json!({"door": text("A number."), "floor": {"type": "integer"}}));
    let documented = |line: &str| {
        tool(json!({"description": format!("Finds a room.\n{line}"), "inputSchema": floor}))
    };
    let hits = [("info", through_reference), ("info", half), ("info", documented("floors: x"))];
    let misses = [
        documented("Args:\n    floor (int): Counted from the lobby."),
        documented("- `floor`: Counted from the lobby."),
        with_properties(json!({"kind": {"const": "room"}})),
    ];
    let found = assert_rule("param-no-description", &hits, &misses);
    assert_eq!(found[0]["pointer"], "/inputSchema/$defs/place/properties/floor");
}

#[test]
fn param_no_description_counts_where_a_model_must_guess() {
    let hits = [
        json!({"status": {"type": "string"}}),
        json!({"status": text("The status.")}),
        json!({"timeout": {"type": "number"}}),
        json!({"filter": {"type": "string"}}),
        json!({"booking": {"type": "object"}}),
    ];
    let told = |sentence: &str, properties: Value| {
        let schema = json!({"type": "object", "properties": properties});
        tool(json!({"description": format!("Finds a room. {sentence}"), "inputSchema": schema}))
    };
    let explained = [
        ("info", with_properties(json!({"status": {"type": "string", "enum": ["free", "taken"]}}))),
        ("info", with_properties(json!({"timeout_ms": {"type": "number"}}))),
        ("info", with_properties(json!({"headers": {"type": "object"}}))),
        ("info", told("Its status is free or taken.", hits[0].clone())),
        ("info", told("The timeout is in seconds.", hits[2].clone())),
    ];
    assert_rule("param-no-description", &explained, &[]);
    assert_rule("param-no-description", &hits.map(|it| ("medium", with_properties(it))), &[]);
}

#[test]
fn required_not_in_schema() {
    let door = json!({"door": text("A number.")});
    let hits = [
        with_schema(json!({"type": "object", "properties": door, "required": ["floor"]})),
        with_properties(json!({"place": {"properties": door, "required": ["floor"]}})),
    ];
    let misses = [
        with_schema(json!({"type": "object", "properties": door, "required": ["door"]})),
        with_properties(json!({"place": {"properties": door, "anyOf": [{"required": ["door"]}]}})),
        with_properties(json!({"place": {"allOf": [{"properties": door}], "required": ["door"]}})),
        with_properties(json!({"place": {"$ref": "other.json", "required": ["door"]}})),
    ];
    assert_rule("required-not-in-schema", &hits.map(|it| ("high", it)), &misses);
}

#[test]
fn large_enum() {
    let of = |count| {
        let values: Vec<_> = (0..count).map(|n| format!("wing{n}")).collect();
        with_properties(json!({"wing": {"enum": values}}))
    };
    assert_rule("large-enum", &[("info", of(31))], &[of(30)]);
}

#[test]
fn deep_nesting() {
    let nested = |levels| {
        let wrap = |inner, _| json!({"part": {"type": "object", "properties": inner}});
        with_properties((0..levels).fold(json!({"door": text("A number.")}), wrap))
    };
    let recursive = with_properties(json!({"next": {"$ref": "#"}}));
    assert_rule("deep-nesting", &[("info", nested(4))], &[nested(3), recursive]);
}

#[test]
fn format_without_example() {
    let hits = [
        ("medium", with_properties(json!({"start_date": {"type": "string"}}))),
        ("info", with_properties(json!({"createdAt": text("The moment of booking.")}))),
        ("medium", with_properties(json!({"since": text("The value, e.g. x.")}))),
        ("info", with_properties(json!({"guestId": text("The guest.")}))),
    ];
    let misses = [
        json!({"start_date": {"type": "string", "format": "date"}}),
        json!({"start_date": text("The first night, as YYYY-MM-DD.")}),
        json!({"guest_id": text("As returned by the front desk.")}),
        json!({"guest_id": {"type": "integer"}}),
        json!({"update": text("A note."), "paid": text("A sum.")}),
    ];
    assert_rule("format-without-example", &hits, &misses.map(with_properties));
}

#[test]
fn readonly_hint_missing() {
    let misses = [
        annotated("get_suite", "Gets a suite.", json!({"readOnlyHint": false})),
        annotated("book_room", "Books a room.", json!({})),
    ];
    assert_rule("readonly-hint-missing", &[("low", tool(json!({"annotations": null})))], &misses);
}

#[test]
fn destructive_hint_missing() {
    let hit = annotated("delete_room", "Deletes a room.", json!({"readOnlyHint": false}));
    let misses = [
        annotated("delete_suite", "Deletes a suite.", json!({"destructiveHint": true})),
        annotated("book_room", "Books a room.", json!({})),
    ];
    assert_rule("destructive-hint-missing", &[("low", hit)], &misses);
}

#[test]
fn hint_contradiction() {
    let (reads, keeps) = (json!({"readOnlyHint": true}), json!({"destructiveHint": false}));
    let hits = [
        ("high", annotated("delete_room", "Deletes a room.", reads.clone())),
        ("high", annotated("tidy", "Permanently removes old bookings.", keeps.clone())),
        ("medium", annotated("update_room", "Updates a room.", reads.clone())),
        ("medium", with_properties(json!({"mode": {"enum": ["read", "overwrite"]}}))),
    ];
    let misses = [
        annotated("list_deleted_rooms", "Lists deleted rooms.", reads.clone()),
        annotated("go_back", "Goes to the last page.", reads.clone()),
        annotated("update_room", "Updates a room.", keeps.clone()),
        annotated("get_delete_status", "Gets the state of a delete.", reads),
        annotated("terminate_app", "Terminates an app.", keeps.clone()),
        annotated("delete_note", "Moves a note to the trash.", keeps.clone()),
        annotated("remove_reaction", "Removes an emoji.", keeps),
    ];
    assert_rule("hint-contradiction", &hits, &misses);
}

#[test]
fn list_without_limit() {
    let taking = |name: &str, properties| {
        tool(json!({"name": name, "inputSchema": {"type": "object", "properties": properties}}))
    };
    let hits = [
        ("info", named("list_rooms")),
        ("info", named("findRooms")),
        ("info", taking("search", json!({"page_id": {}}))),
    ];
    let misses = [
        taking("list_suites", json!({"perPage": {}})),
        taking("search_suites", json!({"filter": {"properties": {"cursor": {}}}})),
        taking("list_wings", json!({})),
        named("find_room"),
        named("get_list_owner"),
        named("add_to_list"),
    ];
    assert_rule("list-without-limit", &hits, &misses);
}

#[test]
fn large_definition() {
    let of = |words| with_properties(json!({"door": text(&"room ".repeat(words))}));
    assert_rule("large-definition", &[("info", of(1500))], &[of(1400)]);
}

#[test]
fn long_description() {
    let of = |words| described(&"room ".repeat(words));
    assert_rule("long-description", &[("info", of(151))], &[of(150)]);
}

#[test]
fn vague_verb() {
    let hits =
        [("info", described("Handles rooms.")), ("info", described("This tool manages rooms."))];
    assert_rule("vague-verb", &hits, &[described("Lists the processes that handle rooms.")]);
}

#[test]
fn rules_that_read_english_are_skipped_with_a_note() {
    let report = lint([described("查询一个房间。返回床位和价格。客人询问时使用。")]);
    assert_eq!(report["findings"], json!([]));
    assert!(report["notes"][0].as_str().unwrap().contains("skipped for 1 description"));
}
