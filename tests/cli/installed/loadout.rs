//! Grouping, costs, grades, and the rules over a loadout.

use serde_json::{Value, json};

use super::{findings, server, stdio, tool, with_gemini};
use crate::support::Machine;

const SEARCH: &str =
    "Searches open issues by label, author, milestone and free text, newest first.";
const WEATHER: &str =
    "Returns tomorrow's forecast for one city: temperature, wind, rain and pollen.";

fn launched(machine: &Machine) -> Value {
    machine.run(&["installed", "--launch", "--json"]).exits(0).json()
}

fn two_servers(first: Value, second: Value) -> Value {
    let machine = with_gemini(json!({"a": stdio("a"), "b": stdio("b")}));
    machine.catalogue("a", json!({"tools": [first]})).catalogue("b", json!({"tools": [second]}));
    launched(&machine)
}

fn npx(spec: &str) -> Value {
    json!({"command": "npx", "args": ["-y", spec]})
}

#[test]
fn one_package_is_one_server_across_harnesses_names_and_versions() {
    let machine =
        with_gemini(json!({"notes": npx("notes-mcp@1.0.0"), "other": npx("other-mcp@1.0.0")}));
    machine.write_json(
        "@HOME@/.cursor/mcp.json",
        json!({"mcpServers": {"jot": npx("notes-mcp@1.2.0"), "other": npx("other-mcp@1.0.0")}}),
    );

    let report = machine.run(&["installed", "--json"]).json();

    let notes = server(&report, "notes");
    assert_eq!(
        (&notes["names"], &notes["identity"]),
        (&json!(["notes", "jot"]), &json!("npm:notes-mcp"))
    );
    assert_eq!(report["servers"].as_array().unwrap().len(), 2);
    let drift = findings(&report, "version-drift");
    assert_eq!(drift.iter().map(|it| &it["server"]).collect::<Vec<_>>(), ["jot"]);
}

#[test]
fn what_was_not_listed_is_null_and_what_does_not_exist_is_zero() {
    let report = with_gemini(json!({"notes": stdio("notes")})).run(&["installed", "--json"]).json();

    let (gemini, codex) = (&report["harnesses"]["gemini-cli"], &report["harnesses"]["codex"]);
    assert_eq!(
        [&gemini["servers"], &gemini["tools"], &gemini["tokens"]],
        [&json!(1), &Value::Null, &Value::Null]
    );
    assert_eq!(gemini["load"], json!([]));
    assert_eq!([&codex["servers"], &codex["tools"]], [0, 0]);
}

#[test]
fn deferred_tools_cost_less_up_front_than_if_loaded() {
    let machine = with_gemini(json!({"notes": stdio("notes")}));
    machine.write_json(
        "@HOME@/.claude.json",
        json!({
            "mcpServers": {"notes": stdio("notes")},
            "projects": {"@PROJECT@": {"hasTrustDialogAccepted": true}},
        }),
    );

    let report = launched(&machine);

    let (claude, gemini) =
        (&report["harnesses"]["claude-code"], &report["harnesses"]["gemini-cli"]);
    assert_eq!(claude["definition_tokens"], 0);
    assert!(
        claude["tokens"].as_u64() > Some(0)
            && claude["tokens"].as_u64() < claude["tokens_if_all_loaded"].as_u64()
    );
    assert_eq!(gemini["tokens"], gemini["tokens_if_all_loaded"]);
}

#[test]
fn a_server_loaded_twice_is_one_finding_and_one_launch() {
    let machine = with_gemini(json!({"issues": stdio("a"), "copy": stdio("a")}));
    machine.catalogue("a", json!({"tools": [tool("search", SEARCH), tool("forecast", WEATHER)]}));

    let report = launched(&machine);

    let wasted = &server(&report, "issues")["configured_in"][1]["tokens"];
    let twice = findings(&report, "loaded-twice");
    assert_eq!(twice.len(), 1);
    assert!(
        twice[0]["message"].as_str().unwrap().contains(&format!("wastes about {wasted} tokens"))
    );
    assert_eq!(report["collisions"], json!([]));
    assert_eq!(machine.lab().contacts().len(), 1);
}

#[test]
fn one_package_with_other_settings_is_not_loaded_twice_until_its_tools_say_so() {
    let with_data =
        |path: &str| json!({"command": "npx", "args": ["db-mcp@1.0.0"], "env": {"DATA": path}});
    let machine =
        with_gemini(json!({"live": with_data("/live"), "staging": with_data("/staging")}));
    machine.mock_command("npx", "db");

    assert!(findings(&machine.run(&["installed", "--json"]).json(), "loaded-twice").is_empty());
    assert!(
        findings(&launched(&machine), "loaded-twice")[0]["fix"]
            .as_str()
            .unwrap()
            .contains("settings differ")
    );
}

#[test]
fn similar_descriptions_and_unclear_namesakes_collide() {
    let similar =
        two_servers(tool("search", SEARCH), tool("look_up", &SEARCH.replace("newest", "oldest")));
    let expected = json!([{
        "a": {"server": "a", "tool": "search"},
        "b": {"server": "b", "tool": "look_up"},
        "reason": "similar-description",
        "harnesses": ["gemini-cli"],
    }]);
    assert_eq!(similar["collisions"], expected);
    assert_eq!(findings(&similar, "tool-collision").len(), 1);

    let unclear = two_servers(tool("search_issues", SEARCH), tool("findIssues", "Find issues."));
    assert_eq!(unclear["collisions"][0]["reason"], "similar-name");
}

#[test]
fn namesakes_that_are_both_clear_do_not_collide() {
    let issues =
        "Searches issues by label and author. Returns their numbers. Use it to find a ticket.";
    let report = two_servers(tool("search", issues), tool("search", WEATHER));

    assert_eq!(report["collisions"], json!([]));
    assert!(findings(&report, "exposed-name-clash").is_empty());
}

#[test]
fn of_two_tools_with_one_exposed_name_one_vanishes() {
    let machine = with_gemini(json!({"git": stdio("a"), "git_hub": stdio("b")}));
    machine.catalogue("a", json!({"tools": [tool("hub_search", SEARCH)]}));
    machine.catalogue("b", json!({"tools": [tool("search", WEATHER)]}));

    let report = launched(&machine);

    assert_eq!(report["harnesses"]["gemini-cli"]["tools"], 1);
    assert_eq!(findings(&report, "exposed-name-clash")[0]["severity"], "high");
    assert_eq!(report["collisions"][0]["reason"], "same-exposed-name");
}

#[test]
fn only_pre_approved_tools_that_write_are_findings() {
    let trusted = json!({"command": "@SERVER@", "args": ["a"], "trust": true});
    let report = launched(&with_gemini(json!({"trusted": trusted, "asks": stdio("b")})));

    let found: Vec<_> = findings(&report, "pre-approved-write")
        .iter()
        .map(|it| json!([it["server"], it["tool"]]))
        .collect();
    assert_eq!(found, [json!(["trusted", "add_note"]), json!(["trusted", "delete_note"])]);
}

#[test]
fn a_filter_that_matches_nothing_is_a_finding() {
    let filtered = |name: &str| {
        let report = launched(&with_gemini(
            json!({"notes": {"command": "@SERVER@", "args": ["a"], "excludeTools": [name]}}),
        ));
        findings(&report, "unmatched-filter").len()
    };

    assert_eq!((filtered("delete_notes"), filtered("delete_note")), (1, 0));
}

#[test]
fn the_grade_is_lints_and_covers_only_what_the_harness_exposes() {
    let tools = json!({"tools": [tool("forecast", WEATHER), tool("blank", "")]});
    let machine = with_gemini(
        json!({"all": stdio("a"), "some": {"command": "@SERVER@", "args": ["b"], "excludeTools": ["blank"]}}),
    );
    machine
        .catalogue("a", &tools)
        .catalogue("b", &tools)
        .write_json("@PROJECT@/tools.json", &tools);

    let (report, lint) =
        (launched(&machine), machine.run(&["lint", "--tools", "tools.json", "--json"]).json());

    assert_eq!(server(&report, "all")["score"], lint["summary"]["score"]);
    assert_eq!(server(&report, "some")["score"], lint["tools"][0]["score"]);
    assert_eq!(
        findings(&report, "missing-description").iter().map(|it| &it["server"]).collect::<Vec<_>>(),
        ["all"]
    );
}

#[cfg(unix)]
#[test]
fn a_broken_file_or_server_costs_only_itself() {
    let machine = with_gemini(json!({"good": stdio("good"), "bad": {"command": "crash"}}));
    machine.script("@BIN@/crash", "echo 'no database' >&2; exit 3");
    machine.write("@HOME@/.codex/config.toml", "[mcp_servers.lost]\ncommand = oops\n");

    let report = launched(&machine);

    let bad = &server(&report, "bad")["configured_in"][0];
    assert_eq!([&bad["status"], &bad["stderr"]], ["failed", "no database"]);
    assert_eq!(report["harnesses"]["gemini-cli"]["tools"], 3);
    assert_eq!(report["harnesses"]["codex"]["refuses_to_start"], true);
    assert_eq!(findings(&report, "refuses-to-start")[0]["line"], 2);
    assert_eq!(server(&report, "lost")["configured_in"][0]["state"], "invalid");
}

#[test]
fn a_required_server_that_fails_stops_its_harness() {
    for (required, refuses, tools) in [(true, true, 0), (false, false, 3)] {
        let machine = Machine::new();
        let config = format!(
            "[projects.'@PROJECT@']\ntrust_level = 'trusted'\n\
             [mcp_servers.good]\ncommand = '@SERVER@'\nargs = ['good']\n\
             [mcp_servers.bad]\ncommand = 'false'\nrequired = {required}\n"
        );

        let report = launched(machine.write("@HOME@/.codex/config.toml", config));

        let codex = &report["harnesses"]["codex"];
        assert_eq!([&codex["refuses_to_start"], &codex["tools"]], [&json!(refuses), &json!(tools)]);
    }
}
