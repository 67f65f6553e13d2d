//! A bad record costs only itself, and one that cannot be read is never taken for no calls.

use super::*;

const DATABASE: &str = "@HOME@/.local/share/opencode/opencode.db";

#[test]
fn torn_huge_and_unknown_lines_are_counted_and_cost_nothing_else() {
    let (machine, _) = recorded("claude-code");
    let before = usage(&machine, &[]);
    let file = fs::read_dir(machine.path("@HOME@/.claude/projects/-srv-blog"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let huge = format!("{{\"type\":\"user\",\"text\":\"{}\"}}\n", "PRIVATE-".repeat(5 << 20));
    let own = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
    fs::write(
        &file,
        ["\u{feff}{\"type\":\"next-year\"}\n", &huge, &own, "\n{\"type\":\"assistant\",\"mess"]
            .concat(),
    )
    .unwrap();

    let after = usage(&machine, &[]);

    assert_eq!((&after["calls"], &after["unused"]), (&before["calls"], &before["unused"]));
    assert_eq!(after["harnesses"]["claude-code"]["passed_over"], 3);
    assert!(machine.env("COLUMNS", "400").run(&["usage"]).stdout.contains("unknown: 3 records."));
}

#[track_caller]
fn assert_unknown(machine: &Machine, harness: &str, cause: &str) {
    let report = usage(machine, &[]);
    let row = &report["harnesses"][harness];
    assert_eq!((&row["sessions"], &report["unused"]), (&Value::Null, &json!([])));
    assert!(row["unreadable"][0]["cause"].as_str().unwrap().contains(cause), "{row}");
    let plan = machine.run(&["trim", "--unused", "--json"]).json();
    assert_eq!(plan["harnesses"][harness]["changes"], json!([]));
}

#[test]
fn a_newer_format_is_unknown() {
    let (machine, _) = recorded("codex");
    fs::remove_dir_all(machine.path("@HOME@/.codex/sessions")).unwrap();
    machine.write("@HOME@/.codex/sessions/new.jsonl", "{\"v\":9,\"event\":\"PRIVATE-call\"}\n");
    assert_unknown(&machine, "codex", "format that this release does not know");
}

#[test]
fn a_locked_or_damaged_database_is_unknown() {
    let (machine, _) = recorded("opencode");
    let writer = rusqlite::Connection::open(machine.path(DATABASE)).unwrap();
    writer.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA journal_mode = WAL; DELETE FROM part; PRAGMA locking_mode = EXCLUSIVE; DELETE FROM message").unwrap();
    assert_unknown(&machine, "opencode", "locked");
    drop(writer);
    machine
        .write(DATABASE, "no database, but long enough to be taken for the start of one".repeat(9));
    assert_unknown(&machine, "opencode", "not a SQLite database");
}

#[test]
fn no_server_is_unused_while_much_of_the_records_cannot_be_read() {
    let (machine, _) = recorded("codex");
    machine.write("@HOME@/.codex/sessions/new.jsonl", "{\"v\":9}\n");
    let report = usage(&machine, &[]);
    assert_eq!((calls(&report).len(), &report["unused"]), (6, &json!([])));
}
