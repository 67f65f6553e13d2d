//! What `diff` accepts as a report, and what it says of the rest.

use serde_json::{Value, json};

use super::{diff, save, save_lint, tool};
use crate::support::{Machine, token};

const NEW: &str = "@PROJECT@/new.json";

/// A machine with old.json, and that report's text.
fn with_report() -> (Machine, String) {
    let machine = Machine::new();
    save_lint(&machine, "old.json", json!([tool("read_note", "Reads a note, café.")]));
    let text = machine.read("@PROJECT@/old.json");
    (machine, text)
}

fn with_field(report: &str, key: &str, value: Value) -> String {
    let mut report: Value = serde_json::from_str(report).unwrap();
    report[key] = value;
    report.to_string()
}

#[test]
fn other_encodings_unknown_fields_and_stdin_are_read() {
    let (machine, text) = with_report();
    let marked = format!("\u{feff}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let extended = with_field(&text, "from_a_later_release", json!({"a": [1]}));
    for bytes in [marked.into_bytes(), utf16, extended.into_bytes()] {
        machine.write_bytes(NEW, bytes);
        diff(&machine, &[]).exits(0);
    }
    machine.run_with_input(&["diff", "old.json", "-"], &text).exits(0);
    machine.run(&["diff", "-", "-"]).exits(2);
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_never_quoted() {
    let (machine, text) = with_report();
    let secret = token::opaque("stored");
    let mut tool = serde_json::from_str::<serde_json::Value>(&text).unwrap()["tools"][0].take();
    tool.as_object_mut().unwrap().remove("definition");
    for (content, cause) in [
        (String::new(), "is empty"),
        (text[..text.floor_char_boundary(text.len() / 2)].to_owned(), "is cut short"),
        (text.repeat(2), "is not valid JSON"),
        (secret.clone(), "is not a JSON report"),
        (json!({"mcpServers": {}}).to_string(), "is not a toolscore report"),
        (
            json!({"schema_version": 1, "findings": []}).to_string(),
            "is not a report of `installed`",
        ),
        (json!({"schema_version": 2}).to_string(), "has the newer schema version 2"),
        (with_field(&text, "tools", json!(secret)), "is damaged: the value at line 1"),
        (with_field(&text, "tools", json!([tool])), "is damaged: missing field `definition`"),
        ("{\"a\":".repeat(100_000), "is nested deeper"),
    ] {
        machine.write(NEW, content);
        let run = diff(&machine, &[]).exits(2);
        assert!(run.stderr.contains(&format!("new.json {cause}")), "{run}");
        assert!(run.stdout.is_empty() && !run.stderr.contains(&secret), "{run}");
    }
}

#[test]
fn missing_mismatched_and_survey_reports_are_refused() {
    let (machine, _) = with_report();
    assert!(diff(&machine, &[]).exits(2).stderr.contains("cannot read new.json"));
    save(&machine, "new.json", &["installed"]);
    assert!(diff(&machine, &[]).exits(2).stderr.contains("but new.json is one of `installed`"));
    save(&machine, "new.json", &["installed", "--all-projects"]);
    assert!(diff(&machine, &[]).exits(2).stderr.contains("new.json is a survey"));
}

#[test]
fn a_stored_report_is_masked_again() {
    let (machine, text) = with_report();
    let secret = token::github("edited in");
    machine.write(NEW, text.replace("café", &format!("{secret} \\u001b[2J")));
    for format in ["text", "markdown", "json", "html"] {
        let run = diff(&machine, &["--format", format]).exits(1);
        assert!(run.stdout.contains("redacted"), "{run}");
        assert!(!run.stdout.contains(&secret) && !run.stdout.contains('\u{1b}'), "{run}");
    }
}
