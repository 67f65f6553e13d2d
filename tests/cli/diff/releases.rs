//! Reports that toolscore 0.1.0 made, against those of today on the same machine.

use serde_json::Value;

use crate::support::{Machine, token};

const MACHINE: &str = include_str!("../../../fixtures/formats/upgrade/claude.json");
const REPORT: &str = include_str!("../../../fixtures/formats/upgrade/installed-0.1.0.json");
const TOOLS: &str = include_str!("../../../fixtures/formats/upgrade/tools.json");

fn machine_with(edit: impl Fn(&str) -> String) -> Machine {
    let machine = Machine::new();
    machine.write("@HOME@/.claude.json", edit(MACHINE).replace("@KEY@", &token::opaque("key")));
    machine.catalogue("airflow", serde_json::from_str::<Value>(TOOLS).unwrap());
    machine.write("@PROJECT@/old.json", REPORT);
    machine
        .run(&["--launch", "--machine-id", "laptop", "--only", "airflow", "--out", "launched.json"])
        .exits(0);
    machine.run(&["--machine-id", "laptop", "--out", "new.json"]).exits(0);
    machine
}

#[test]
fn an_upgrade_alone_is_no_change_and_shows_no_old_password() {
    let machine = machine_with(str::to_owned);
    for pair in [["old.json", "new.json"], ["new.json", "old.json"]] {
        let run = machine.run(&["diff", pair[0], pair[1], "--json"]).exits(0);
        assert_eq!(run.json()["changes"], Value::Array(Vec::new()));
    }
}

#[test]
fn nor_is_it_for_tools_that_the_old_release_masked() {
    let machine = machine_with(str::to_owned);
    machine.write(
        "@PROJECT@/old.json",
        include_str!("../../../fixtures/formats/upgrade/launched-0.1.0.json"),
    );
    let report = machine.run(&["diff", "old.json", "launched.json", "--json"]).exits(0).json();
    assert_eq!(report["servers_compared"], 1);
}

#[test]
fn a_real_change_is_still_one() {
    let machine = machine_with(|text| {
        text.replace("db.example.com", "db.example.net").replace("@v1.2.0", "@v1.3.0")
    });
    let run = machine.run(&["diff", "old.json", "new.json", "--json"]).exits(1);
    let changes = run.json()["changes"].as_array().unwrap().clone();
    let changed =
        changes.iter().filter(|it| it["kind"] == "command-changed").map(|it| &it["server"]);
    assert_eq!(changed.collect::<Vec<_>>(), ["from-git", "odbc"]);
    assert!(REPORT.contains("Winter2024") && !run.stdout.contains("Winter2024"));
}

#[test]
fn a_fleet_finds_in_an_old_report_what_it_did_not_name() {
    let machine = machine_with(str::to_owned);
    for pattern in ["npm:mcp-remote@0.1.10", "git:git.example.com/acme/*"] {
        let report = machine.run(&["fleet", "old.json", "--server", pattern, "--json"]).json();
        assert_eq!(report["matches"].as_array().unwrap().len(), 1, "{pattern}");
    }
    machine.write_bytes("@PROJECT@/old.json", REPORT);
    let rows = machine.run(&["fleet", "old.json", "--format", "ndjson"]).stdout;
    assert!(
        rows.contains(r#""report_id":"a87ece66a8300f3c""#) && !rows.contains("Winter2024"),
        "{rows}"
    );
}
