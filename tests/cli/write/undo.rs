//! `undo`, also after the files have changed again.

use super::*;

#[test]
fn writes_are_taken_back_from_the_last() {
    let machine = three_harnesses();
    let mut states = Vec::new();
    for server in ["docs", "notes"] {
        states.push(files(&machine));
        machine.run(&["trim", "--drop", server, "--apply"]).exits(0);
    }
    for state in states.iter().rev() {
        machine.run(&["undo"]).exits(0);
        assert_eq!(files(&machine), *state);
    }
}

#[test]
fn nothing_is_written_if_the_report_cannot_be() {
    let machine = three_harnesses();
    machine.run(&DROP).exits(0);
    let before = files(&machine);
    for command in [&["undo"][..], &["trim", "--drop=notes", "--apply"]] {
        let run = machine.run(&[command, &["--out", "@ROOT@/report.sarif"]].concat()).exits(2);
        assert!(run.stderr.contains("Choose one with --format"), "{run}");
        assert_eq!(files(&machine), before);
    }
    machine.run(&["undo", "--json", "--out", "@ROOT@/report.sarif"]).exits(0);
}

#[test]
fn later_changes_to_other_keys_and_items_stay() {
    let (machine, settings) = (three_harnesses(), "@HOME@/.claude/settings.json");
    machine.run(&["trim", "--launch", "--drop=docs", "--drop=delete_*", "--apply"]).exits(0);
    edit_json(&machine, CLAUDE, |state| state["numStartups"] = json!(7));
    edit_json(&machine, settings, |settings| {
        settings["permissions"]["deny"].as_array_mut().unwrap().push(json!("Bash(rm *)"))
    });

    let run = machine.run(&["undo"]).exits(0);

    assert!(
        run.stdout.contains(&native("~/.claude.json keeps the changes made to it since.")),
        "{run}"
    );
    let state = parsed(&machine, CLAUDE);
    assert_eq!(
        (&state["numStartups"], state.to_string().contains("disabledMcpServers")),
        (&json!(7), false)
    );
    assert_eq!(parsed(&machine, settings), json!({"permissions": {"deny": ["Bash(rm *)"]}}));
}

#[test]
fn a_renamed_key_gets_its_name_back_with_its_later_content() {
    let machine = Machine::new();
    machine
        .write(MCP_JSON, r#"{"servers": {"a": {"command": "a"}}}"#)
        .run(&["check", "--fix"])
        .exits(0);
    machine.write(MCP_JSON, machine.read(MCP_JSON).replace(r#""a"}"#, r#""b"}"#));
    machine.run(&["undo"]).exits(0);
    assert_eq!(machine.read(MCP_JSON), r#"{"servers": {"a": {"command": "b"}}}"#);
}

#[test]
fn a_later_change_to_the_same_key_is_never_overwritten() {
    let machine = Machine::new();
    machine.write(MCP_JSON, UNTYPED).run(&["check", "--fix"]).exits(0);
    machine.write(MCP_JSON, machine.read(MCP_JSON).replace("\"http\"", "\"sse\""));
    let before = files(&machine);

    let run = machine.run(&["undo"]).exits(2);

    assert!(run.stderr.contains("a newer value of `mcpServers.docs.type`"), "{run}");
    assert_eq!(files(&machine), before);
}

#[test]
fn old_records_are_pruned() {
    let machine = Machine::new();
    for _ in 0..22 {
        machine.write(MCP_JSON, UNTYPED).run(&["check", "--fix"]).exits(0);
    }
    assert_eq!(fs::read_dir(machine.path(JOURNAL)).unwrap().count(), 20);
}

#[test]
fn a_record_of_version_1_opens_and_a_newer_one_is_refused() {
    let (machine, record) = (Machine::new(), format!("{JOURNAL}/0000000001.json"));
    let sample =
        include_str!("../../../fixtures/formats/undo-1.json").replace("/srv/project", "@PROJECT@");
    machine.write(MCP_JSON, UNTYPED.replace("\"}", "\", \"type\": \"http\"}"));
    machine.write(&record, sample.replace("\"version\": 1", "\"version\": 2"));
    assert!(machine.run(&["undo"]).exits(2).stderr.contains("newer toolscore"));

    machine.write(&record, sample).run(&["undo"]).exits(0);

    assert_eq!(machine.read(MCP_JSON), UNTYPED);
}
