//! The counts equal what the servers logged while the real harnesses ran.

use super::*;

#[test]
fn every_recorded_harness_is_counted_right() {
    for name in RECORDED {
        let (machine, truth) = recorded(name);
        let report = usage(&machine, &[]);

        let rows = |all: &Value, keys: &[&str], kind: &str| -> Vec<Vec<Value>> {
            let wanted = all.as_array().unwrap().iter().filter(|row| row[kind] != 0);
            wanted.map(|row| keys.iter().map(|key| row[key].clone()).collect()).collect()
        };
        let keys = ["server", "tool", "project", "calls", "errors"];
        assert_eq!(
            rows(&report["calls"], &keys, "calls"),
            rows(&truth["calls"], &keys, "calls"),
            "{name}"
        );
        assert_eq!(
            rows(&report["calls"], &keys[..3], "denied"),
            rows(&truth["denied"], &keys[..3], "denied"),
            "{name}"
        );
        assert_eq!(
            report["unused"],
            json!([{"harness": truth["harness"], "server": truth["never_called"][0]}])
        );
        let harness = &report["harnesses"][truth["harness"].as_str().unwrap()];
        let counts = ["sessions", "requests", "passed_over"].map(|key| &harness[key]);
        assert_eq!(counts, [&truth["sessions"], &truth["model_requests"], &json!(0)], "{name}");
    }
}

#[test]
fn no_output_quotes_a_conversation() {
    for name in RECORDED {
        let (machine, _) = recorded(name);
        machine.env("TOOLSCORE_LOG", "1");
        for command in [&["usage"][..], &["trim", "--unused"]] {
            for format in ["text", "markdown", "json", "html"] {
                let run =
                    machine.run(&[command, &["--verbose", "--format", format]].concat()).exits(0);
                assert!(!run.to_string().contains("PRIVATE-"), "{name}: {run}");
            }
        }
    }
}

#[test]
fn an_audit_is_the_same_without_the_records() {
    let (machine, _) = recorded("claude-code");
    let audit = || machine.run(&["--verbose"]).stdout;
    let before = audit();
    fs::remove_dir_all(machine.path("@HOME@/.claude/projects")).unwrap();
    assert_eq!(audit(), before);
}

#[test]
fn a_database_is_read_beside_its_writer_and_left_as_it_was() {
    let (machine, truth) = recorded("opencode");
    let file = machine.path("@HOME@/.local/share/opencode/opencode.db");
    let writer = rusqlite::Connection::open(&file).unwrap();
    writer
        .execute_batch("PRAGMA foreign_keys = OFF; PRAGMA journal_mode = WAL; DELETE FROM part")
        .unwrap();
    let before = fs::read(&file).unwrap();

    let report = usage(&machine, &[]);

    // The deletion is only in the log.
    assert_eq!(report["calls"], json!([]));
    assert_eq!(report["harnesses"]["opencode"]["sessions"], truth["sessions"]);
    assert_eq!(fs::read(&file).unwrap(), before);
}
