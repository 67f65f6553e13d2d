//! The changes themselves: files, steps and secrets.

use super::*;
use crate::support::native;
use crate::support::token;

#[test]
fn the_text_report_holds_each_snippet_whole_and_edits_nothing() {
    let machine = stocked();
    let settings = machine.read(GEMINI);
    let text = machine.run(&["trim", "--launch", "--read-only", "--verbose"]).exits(0).stdout;
    for harness in RECORDED {
        let changes = plan(&machine, harness, &["--read-only"])["changes"].take();
        assert_eq!(column(&changes, "kind"), ["merge"]);
        let lines = column(&changes, "snippet")[0].lines();
        let indented: String =
            lines.map(|it| format!("    {it}").trim_end().to_owned() + "\n").collect();
        assert!(text.contains(&indented), "{indented}\nis missing from\n{text}");
        let alone = machine.run(&["trim", "--launch", "--read-only", "--harness", harness]).stdout;
        assert!(alone.contains(&indented), "{indented}\nis missing from\n{alone}");
    }
    assert!(text.contains(&native("Merge into ~/.codex/config.toml:")), "{text}");
    assert_eq!(machine.read(GEMINI), settings);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_missing_linked_or_commented_is_predicted_too() {
    let machine = stocked();
    std::fs::remove_dir_all(machine.path("@HOME@/.claude")).unwrap();
    assert_ne!(round_trip(&machine, "claude-code", &["--read-only"])["hidden"], json!([]));

    let plain = plan(&machine, "gemini-cli", &["--read-only"]);
    machine.write("@HOME@/dotfiles/gemini.json", format!("// Mine\n{}", machine.read(GEMINI)));
    std::fs::remove_file(machine.path(GEMINI)).unwrap();
    machine.link(GEMINI, "@HOME@/dotfiles/gemini.json");
    assert_eq!(plan(&machine, "gemini-cli", &["--read-only"]), plain);
}

#[test]
fn a_harness_without_a_file_setting_gets_steps() {
    let machine = Machine::new();
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"a": server("a")}}));
    machine
        .catalogue("a", json!({"tools": [tool("get_x", "Get x."), tool("delete_x", "Delete x.")]}));
    let plan = plan(&machine, "cursor", &["--read-only"]);
    assert!(column(&plan["changes"], "step")[0].ends_with("switch off `delete_x`"));
    assert_eq!((column(&plan["load"], "tool"), &plan["verified"]), (vec!["get_x"], &json!(false)));
}

#[test]
fn no_snippet_holds_a_secret_and_a_masked_one_says_so() {
    let (in_entry, in_rule) = (token::opaque("entry"), token::opaque("rule"));
    let mut entry = server("a");
    entry["env"] = json!({"API_KEY": in_entry});
    let deny = [format!("Bash(deploy {in_entry})"), format!("Bash(PASSWORD={in_rule} psql)")];
    let machine = Machine::new();
    let trusted = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    machine.write_json(
        "@HOME@/.claude.json",
        json!({"mcpServers": {"a": entry}, "projects": trusted}),
    );
    machine.write_json("@HOME@/.claude/settings.json", json!({"permissions": {"deny": deny}}));
    for format in ["text", "markdown", "json", "html"] {
        let run = machine.run(&["trim", "--launch", "--read-only", "--format", format]).exits(0);
        let output = run.to_string();
        assert!(output.contains("Bash(deploy [redacted]"), "{output}");
        assert!(!output.contains(&in_entry) && !output.contains(&in_rule), "{output}");
    }
    assert_eq!(plan(&machine, "claude-code", &["--read-only"])["changes"][0]["masked"], true);
}

#[test]
fn what_does_not_fit_a_screen_is_left_out_whole_and_named() {
    let crowded = stocked().run(&["trim", "--launch", "--read-only"]).exits(0).stdout;
    assert!(crowded.contains("Merge into ~/.pi/agent/mcp.json:"), "{crowded}");
    assert!(crowded.contains("`--harness claude-code`"), "{crowded}");

    let machine = gemini(json!({"mcpServers": {"big": server("big")}}));
    let writers = (0..200).map(|n| tool(&format!("delete_record_of_kind_{n}"), "Deletes one."));
    let tools: Vec<Value> = writers.chain([tool("get_record", "Returns one.")]).collect();
    machine.catalogue("big", json!({"tools": tools}));
    let long = machine.run(&["trim", "--launch", "--read-only"]).exits(0).stdout;
    assert!(
        long.contains("`--verbose` shows the 108 lines") && !long.contains("exclude"),
        "{long}"
    );
    machine.run(&["trim", "--launch", "--read-only", "--out", "plan.txt"]).exits(0);
    assert!(machine.read("@PROJECT@/plan.txt").contains("\"delete_record_of_kind_199\""));
}
