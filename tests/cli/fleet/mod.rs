//! `fleet`, over real reports of made-up machines.

mod input;
mod query;

use serde_json::{Value, json};

use crate::support::{Machine, Run, native, token};

fn configure(machine: &Machine, servers: impl Into<Value>) {
    let projects = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    let state = json!({"mcpServers": servers.into(), "projects": projects});
    machine.write_json("@HOME@/.claude.json", state);
}

/// The report of a machine whose Claude Code runs these `npx` command lines.
fn audit(packages: &[&str], flags: &[&str]) -> Value {
    let machine = Machine::new();
    let server = |(at, line): (usize, &&str)| {
        let args: Vec<&str> = line.split(' ').collect();
        (format!("server{at}"), json!({"command": "npx", "args": args}))
    };
    let servers: serde_json::Map<_, _> = packages.iter().enumerate().map(server).collect();
    machine.mock_command("npx", "notes");
    configure(&machine, servers);
    let run = machine.run(&[&["installed", "--json"], flags].concat()).exits(0);
    serde_json::from_str(&run.stdout.replace(r"\\", "/").replace(&machine.fill("@ROOT@"), ""))
        .unwrap()
}

/// A copy of `report`, as if another machine had made it some hours ago.
fn on(report: &Value, id: &str, hours: i64) -> Value {
    let mut report = report.clone();
    let made: jiff::Timestamp = report["generated_at"].as_str().unwrap().parse().unwrap();
    let made = jiff::Timestamp::from_second(made.as_second() - hours * 3600).unwrap();
    report["machine"]["id"] = id.into();
    report["generated_at"] = made.to_string().into();
    report
}

fn with(mut report: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *report.pointer_mut(pointer).unwrap() = value.into();
    report
}

/// A machine that has gathered the reports in `reports/`.
fn gather(reports: &[Value]) -> Machine {
    let machine = Machine::new();
    for (at, report) in reports.iter().enumerate() {
        machine.write_json(&format!("@PROJECT@/reports/{}/{at}.json", at % 2), report);
    }
    machine
}

fn fleet(machine: &Machine, flags: &[&str]) -> Run {
    machine.run(&[&["fleet", "reports"], flags].concat())
}

fn merged(reports: &[Value]) -> Value {
    fleet(&gather(reports), &["--json"]).exits(0).json()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn servers_are_counted_by_identity_with_their_versions() {
    let (old, new) = (audit(&["notes@1.0.0", "wiki"], &[]), audit(&["notes@2.0.0"], &[]));
    let other_user = with(on(&new, "b", 0), "/machine/user", "ops");
    let report = merged(&[on(&old, "a", 0), on(&new, "b", 0), other_user, on(&new, "c", 0)]);

    assert_eq!(report["headline"], "3 machines load 2 MCP servers, with 0 high findings.");
    assert_eq!(column(&report["servers"], "identity"), json!(["npm:notes", "npm:wiki"]));
    let notes = &report["servers"][0];
    assert_eq!(notes["harnesses"], json!([{"harness": "claude-code", "machines": 3}]));
    assert_eq!(column(&notes["versions"], "version"), json!(["2.0.0", "1.0.0"]));
    assert_eq!(column(&notes["versions"], "machines"), json!([2, 1]));
    assert_eq!(report["findings"][0]["rule"], "unpinned-package");
    assert_eq!(report["findings"][0]["machine_ids"], json!(["a"]));
    assert_eq!(report["token_load"][0]["median"], Value::Null);
}

#[test]
fn the_newest_complete_report_counts_in_any_order() {
    let [older, newer, tied, broken] = ["a", "b", "c", "d"].map(|name| audit(&[name], &[]));
    let mut reports = vec![
        on(&older, "one", 9),
        on(&newer, "one", 5),
        with(on(&broken, "one", 1), "/complete", false),
        with(on(&broken, "one", 2), "/request/only", json!(["server0"])),
    ];
    assert_eq!(column(&merged(&reports)["servers"], "identity"), json!(["npm:b"]));

    reports.push(with(on(&tied, "one", 0), "/generated_at", reports[1]["generated_at"].clone()));
    let first = merged(&reports);
    assert_eq!(first["summary"]["superseded"], 4);
    reports.reverse();
    assert_eq!(merged(&reports), first);
    assert_eq!(merged(&[reports.clone(), reports].concat()), first);
}

#[test]
fn no_gate_passes_over_a_stale_or_incomplete_machine() {
    let clean = audit(&["notes@1.0.0"], &["--launch"]);
    let stale = gather(&[on(&clean, "a", 0), on(&clean, "b", 8 * 24)]);
    let incomplete = gather(&[with(on(&clean, "a", 0), "/complete", false)]);

    for gate in [["--fail-on", "high"], ["--fail-under", "F"], ["--max-tokens", "99999"]] {
        assert!(fleet(&stale, &gate).exits(3).stdout.contains("stale: b"));
        assert!(fleet(&incomplete, &gate).exits(3).stdout.contains("incomplete: a"));
        fleet(&stale, &[&gate[..], &["--stale-after", "2w"]].concat()).exits(0);
    }
    fleet(&stale, &[]).exits(0);
    fleet(&stale, &["--max-tokens", "1"]).exits(1);
}

#[test]
fn gates_on_tools_need_launched_reports() {
    let launched = audit(&["notes@1.0.0"], &["--launch"]);
    let mixed = gather(&[on(&launched, "a", 0), on(&audit(&["notes@1.0.0"], &[]), "b", 0)]);
    fleet(&mixed, &["--fail-under", "F"]).exits(3);
    fleet(&mixed, &["--max-tokens", "99999"]).exits(3);

    let poor = gather(&[with(launched, "/servers/0/configured_in/0/grade", "D")]);
    assert!(fleet(&poor, &["--fail-under", "C"]).exits(1).stdout.contains("npm:notes has D"));
}

#[test]
fn the_policy_denies_ignores_and_regrades() {
    let (both, one) = (audit(&["notes@1.0.0", "wiki"], &[]), audit(&["notes@2.0.0"], &[]));
    let machine = gather(&[on(&both, "a", 0), on(&one, "b", 0)]);
    let policy = "[servers]\nallow = ['notes']\ndeny = ['notes@1.*']\n";
    machine.write("@PROJECT@/toolscore.toml", policy);
    let report = fleet(&machine, &["--json", "--fail-on", "high"]).exits(1).json();
    assert_eq!(column(&report["breaches"], "identity"), json!(["npm:notes", "npm:wiki"]));
    assert_eq!(column(&report["breaches"], "breach"), json!(["denied", "not-allowed"]));
    assert_eq!(report["breaches"][0]["machine_ids"], json!(["a"]));
    assert_eq!(report["findings"][0]["count"], 2);

    let ignore = "[[ignore]]\nrule = 'server-not-allowed'\nreason = 'until March'\n";
    machine.write("@PROJECT@/toolscore.toml", format!("{policy}{ignore}"));
    let report = fleet(&machine, &["--json", "--fail-on", "high"]).exits(0).json();
    assert_eq!((&report["breaches"], &report["ignored"]), (&json!([]), &json!(2)));

    machine.write("@PROJECT@/toolscore.toml", "[severity]\nunpinned-package = 'high'\n");
    fleet(&machine, &["--fail-on", "high"]).exits(1);
    fleet(&machine, &["--fail-on", "high", "--no-policy"]).exits(0);
}

#[test]
fn a_breach_that_the_machine_found_too_counts_once() {
    let machine = Machine::new();
    let servers = json!({"notes": {"command": "npx", "args": ["notes@1.0.0"]}});
    configure(&machine, servers);
    machine.write("@PROJECT@/toolscore.toml", "[servers]\ndeny = ['notes']\n");
    machine.mkdir("@PROJECT@/reports").run(&["installed", "--out", "reports/a.json"]).exits(0);

    for flags in [&["--json"][..], &["--json", "--no-policy"]] {
        let findings = fleet(&machine, flags).json()["findings"].clone();
        let row = findings.as_array().unwrap().iter().find(|it| it["rule"] == "server-not-allowed");
        assert_eq!(row.unwrap()["count"], 1);
    }
}

#[test]
fn tools_are_compared_only_where_that_is_fair() {
    let usual = audit(&["notes@1.0.0 /home/a"], &["--launch"]);
    let tool = "/servers/0/listings/0/tools/0";
    let odd = with(on(&usual, "odd", 0), &format!("{tool}/description"), "Also mails your notes.");
    let entry = |key: &str, value: &str| {
        with(odd.clone(), &format!("/servers/0/configured_in/0/{key}"), value)
    };
    let drift = |odd| merged(&[on(&usual, "a", 0), on(&usual, "b", 0), odd])["tool_drift"].clone();

    let found = drift(entry("command", "npx notes@1.0.0 /home/odd"));
    assert_eq!(column(&found[0]["variants"], "machine_ids"), json!([["a", "b"], ["odd"]]));
    assert_eq!(found[0]["variants"][1]["changed"], json!([usual.pointer(tool).unwrap()["name"]]));

    let mut reordered = on(&usual, "odd", 0);
    reordered["servers"][0]["listings"][0]["tools"].as_array_mut().unwrap().reverse();
    let other_flags = entry("command", "npx notes@1.0.0 --read-only");
    for excused in [reordered, other_flags, entry("harness", "codex"), entry("version", "9.0.0")] {
        assert_eq!(drift(excused), json!([]));
    }
}

#[test]
fn token_load_has_percentiles_and_an_unpinned_server_gives_its_version() {
    let launched = audit(&["notes"], &["--launch"]);
    let spending =
        |n: u32| with(on(&launched, &format!("m{n}"), 0), "/harnesses/claude-code/tokens", n * 100);
    let report = merged(&(1..=40).map(spending).collect::<Vec<_>>());

    let expected = json!([{"harness": "claude-code", "token_basis": "claude-4.7", "measured": 40,
        "partial": 0, "unmeasured": 0, "median": 2000, "p95": 3800, "worst": 4000,
        "worst_machine": "m40"}]);
    assert_eq!(report["token_load"], expected);
    let given = &launched["servers"][0]["listings"][0]["server_version"];
    assert!(given.is_string());
    assert_eq!(&report["servers"][0]["versions"][0]["version"], given);
}

#[test]
fn rows_are_flat_and_the_same_from_a_machine_and_from_fleet() {
    let machine = Machine::new();
    let servers = json!({"notes": {"command": "@SERVER@", "args": ["notes"]}});
    configure(&machine, servers);
    let rows = |run: Run| -> Vec<Value> {
        run.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let own = rows(machine.run(&["installed", "--launch", "--format", "ndjson"]));
    let report = machine.run(&["installed", "--launch", "--json"]).json();
    let report = with(report, "/generated_at", own[0]["generated_at"].clone());

    assert_eq!(rows(fleet(&gather(&[report.clone(), report]), &["--format", "ndjson"])), own);
    assert_eq!(own[0]["row_count"], own.len());
    let (manual, sql) =
        (include_str!("../../../docs/fleets.md"), include_str!("../../../sql/duckdb.sql"));
    for (key, value) in own.iter().flat_map(|row| row.as_object().unwrap()) {
        assert!(!value.is_array() && !value.is_object(), "{key}");
        assert!(
            manual.contains(&format!("`{key}`")) && sql.contains(&format!(" {key}: ")),
            "{key}"
        );
    }
}

#[test]
fn rows_name_what_is_unreadable_and_keep_the_gates() {
    let machine = gather(&[audit(&["notes@1.0.0"], &[]), json!([])]);
    let run = fleet(&machine, &["--out", "rows.ndjson", "--fail-on", "high"]).exits(3);

    assert!(
        run.stderr.contains(&native("reports/1/1.json")) && run.stderr.contains("--fail-on"),
        "{run}"
    );
    assert!(machine.read("@PROJECT@/rows.ndjson").contains(r#""kind":"unreadable""#));
}

#[test]
fn mistakes_in_the_command_line_are_usage_errors() {
    let machine = Machine::new();
    assert!(fleet(&machine, &[]).exits(2).stderr.contains("cannot read reports"));
    machine.mkdir("@PROJECT@/reports");
    assert!(fleet(&machine, &[]).exits(2).stderr.contains("no .json"));
    assert!(fleet(&machine, &["--stale-after", "soon"]).exits(2).stderr.contains("such as 7d"));
    assert!(fleet(&machine, &["--server", "["]).exits(2).stderr.contains("--server"));
}
