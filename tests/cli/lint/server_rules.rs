use serde_json::{Value, json};

use super::{distinct, findings, lint, numbered, tool};

fn messages(report: &Value, rule: &str) -> Vec<String> {
    findings(report, rule).iter().map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn duplicate_name() {
    let report = lint(distinct(["get_room", "get_room", "get_room", "get_rooms"]));
    assert_eq!(findings(&report, "duplicate-name").len(), 1);
    assert_eq!(findings(&report, "duplicate-name")[0]["tool"], "get_room");
    assert!(findings(&report, "near-duplicate").is_empty());
}

#[test]
fn near_duplicate_names_make_one_finding_for_each_cluster() {
    let alike = ["search_issues", "findIssues", "lookup-issues"];
    let unlike = ["get_user", "get_users", "html_to_markdown", "markdown_to_html"];
    let found = messages(&lint(distinct(alike.iter().chain(&unlike))), "near-duplicate");
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("`search_issues`, `findIssues` and `lookup-issues` have"));
}

#[test]
fn near_duplicate_descriptions_are_judged_without_their_sections() {
    let sections =
        "\nReturns:\n  A confirmation message, status code, request number or error text.";
    let tools = [
        ("vacancies", "Lists free hotel rooms with beds, floor, view and price.".to_owned()),
        ("openings", "Lists free hotel rooms with beds, floor, view and size.".to_owned()),
        ("wake", format!("Wakes a guest.{sections}")),
        ("bill", format!("Bills a guest.{sections}")),
    ];
    let report = lint(tools.map(|(name, text)| tool(json!({"name": name, "description": text}))));
    let found = messages(&report, "near-duplicate");
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("`vacancies` and `openings` have"));
}

#[test]
fn only_the_very_same_description_costs_points() {
    let listing = |name: &str, things: &str| {
        let description = format!("Lists free hotel {things} with floor, view, size and price.");
        tool(json!({"name": name, "description": description}))
    };
    for (things, severity) in [("suites", "info"), ("rooms", "medium")] {
        let report = lint([listing("openings", "rooms"), listing("vacancies", things)]);
        assert_eq!(findings(&report, "near-duplicate")[0]["severity"], severity);
    }
}

#[test]
fn inconsistent_naming() {
    let mixed = lint(distinct(["get_room", "get_suite", "getWing"]));
    let expected = "The names are in snake_case, except for `getWing`";
    assert_eq!(messages(&mixed, "inconsistent-naming"), [expected]);
    let uniform = lint(distinct(["get_room", "status", "spa.get_slot", "spa-get_price"]));
    assert!(findings(&uniform, "inconsistent-naming").is_empty());
}

#[test]
fn heavy_footprint_counts_the_instructions() {
    for (tokens, band, severity) in [
        (1500, "green", None),
        (4000, "yellow", None),
        (4001, "orange", Some("info")),
        (8001, "red", Some("low")),
        (16_001, "red", Some("medium")),
    ] {
        let report = lint(json!({"tools": [], "instructions": " room".repeat(tokens)}));
        assert_eq!(report["footprint"]["total"], tokens);
        assert_eq!(report["footprint"]["band"], band);
        let found = findings(&report, "heavy-footprint");
        assert_eq!(found.first().and_then(|it| it["severity"].as_str()), severity);
    }
}

#[test]
fn many_tools() {
    assert_eq!(findings(&lint(numbered(30)), "many-tools")[0]["severity"], "info");
    assert!(findings(&lint(numbered(29)), "many-tools").is_empty());
}

#[test]
fn tools_that_are_listed_twice_are_one_finding() {
    let mut tools = numbered(3);
    for mut alias in numbered(3) {
        alias["name"] = format!("hotel_{}", alias["name"].as_str().unwrap()).into();
        tools.push(alias);
    }
    let found = messages(&lint(tools), "near-duplicate");
    assert!(matches!(&found[..], [one] if one.contains("again under a second name")), "{found:?}");
}
