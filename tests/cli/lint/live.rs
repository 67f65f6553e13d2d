//! Servers that `lint` starts or contacts.

use serde_json::json;

use super::{described, findings, numbered};
use crate::support::{Machine, token};

#[test]
fn starts_a_server_in_its_folder_with_its_variables_and_calls_no_tool() {
    let machine = Machine::new();
    machine.mkdir("/srv/other").env("INHERITED", "yes");
    let command = "@SERVER@ notes 'a | b'";
    let args = ["--server", command, "--cwd", "@ROOT@/srv/other", "--env", "MODE=a=b"];
    let report = machine.run(&[&["lint", "--json"], &args[..]].concat()).exits(0).json();
    assert_eq!(report["summary"]["tools"], 3);
    for rule in ["stdout-noise", "cursor-loop", "pages-ignored"] {
        assert!(findings(&report, rule).is_empty(), "{rule}");
    }
    let contact = machine.lab().contact("notes");
    assert_eq!(contact["args"], json!(["a | b"]));
    assert_eq!(machine.path("/srv/other"), std::path::Path::new(contact["cwd"].as_str().unwrap()));
    assert_eq!(
        (&contact["env"]["MODE"], &contact["env"]["INHERITED"]),
        (&json!("a=b"), &json!("yes"))
    );
    assert!(!machine.lab().methods("notes").contains(&"tools/call".to_owned()));
}

#[test]
fn a_secret_of_the_run_in_a_definition_is_found_and_masked() {
    let (machine, secret) = (Machine::new(), token::opaque("given"));
    machine.catalogue("echo", json!({"tools": [described(&format!("Signs in with {secret}."))]}));
    let variable = format!("HOTEL_KEY={secret}");
    let run = machine.run(&["lint", "--json", "--server", "@SERVER@ echo", "--env", &variable]);
    assert_eq!(findings(&run.json(), "secret-in-definition").len(), 1);
    assert!(!run.to_string().contains(&secret));
}

#[test]
fn a_header_takes_its_value_from_a_variable() {
    let (machine, secret) = (Machine::new(), token::opaque("header"));
    let args = ["lint", "--url", "@REMOTE@/notes", "--header", "Authorization: Bearer ${PASS}"];
    assert!(machine.run(&args).exits(2).stderr.contains("variable that is not set"));
    assert!(machine.started().is_empty());

    machine.env("PASS", &secret);
    machine.catalogue("notes", json!({"tools": [described(&secret)]}));
    let run = machine.run(&[&args[..], &["--json"]].concat()).exits(0);
    assert_eq!(
        machine.lab().contact("notes")["headers"]["authorization"],
        format!("Bearer {secret}")
    );
    assert!(!run.to_string().contains(&secret));
}

#[test]
fn stdout_noise() {
    let machine = Machine::new();
    let script = json!({"tools/list": [{"write": "ready\n"}, "answer"]});
    machine.catalogue("noisy", json!({"tools": numbered(1), "on": script}));
    let report = machine.run(&["lint", "--json", "--server", "@SERVER@ noisy"]).json();
    assert_eq!(findings(&report, "stdout-noise").len(), 1);
    assert_eq!(report["summary"]["score"], 89);
}

#[test]
fn cursor_loop() {
    let machine = Machine::new();
    machine.catalogue("loop", json!({"tools": numbered(1), "pages": 2, "last_cursor": ">"}));
    let report = machine.run(&["lint", "--json", "--server", "@SERVER@ loop"]).json();
    assert_eq!(findings(&report, "cursor-loop").len(), 1);
}

#[test]
fn pages_ignored() {
    let machine = Machine::new();
    machine.catalogue("paged", json!({"tools": numbered(1), "pages": 3}));
    let report = machine.run(&["lint", "--json", "--server", "@SERVER@ paged"]).json();
    assert_eq!(report["summary"]["tools"], 3);
    assert!(!findings(&report, "pages-ignored").is_empty());
    assert!(findings(&report, "cursor-loop").is_empty());
}

#[test]
fn a_server_that_fails_is_an_error_with_its_cause_and_log() {
    let (machine, secret) = (Machine::new(), token::opaque("log"));
    let script = json!({"start": [{"stderr": format!("bad key {secret}\n")}, {"exit": 3}]});
    machine.catalogue("broken", json!({"on": script})).env("API_KEY", &secret);
    let args = ["lint", "--server", "@SERVER@ broken"];
    let stderr = machine.run(&args).exits(2).stderr;
    assert!(stderr.contains("code 3") && stderr.contains("bad key [redacted]"), "{stderr}");
    machine.run(&[&args[..], &["--fail-under", "B"]].concat()).exits(3);
}

#[test]
fn bad_arguments_are_refused_with_advice_and_start_nothing() {
    let machine = Machine::new();
    let cases: [(&[&str], &str); 11] = [
        (&["--server", "cd app && @SERVER@ a"], "--cwd"),
        (&["--server", "@SERVER@ a | tee log"], "shell syntax"),
        (&["--server", "@SERVER@ \"$HOME\""], "shell syntax"),
        (&["--server", "MODE=x @SERVER@ a"], "--env NAME=VALUE"),
        (&["--server", "@SERVER@ 'a"], "not closed"),
        (&["--server", " "], "is empty"),
        (&["--server", "@SERVER@ a", "--env", "MODE"], "NAME=VALUE"),
        (&["--server", "@SERVER@ a", "--header", "A: b"], "only with --url"),
        (&["--server", "@SERVER@ a", "--tools", "-"], "cannot be used with"),
        (&["--url", "notes"], "not an http"),
        (&[], "--tools"),
    ];
    for (args, advice) in cases {
        let refusal = machine.run(&[&["lint"], args].concat()).exits(2);
        assert!(refusal.stderr.contains(advice), "{refusal}");
    }
    assert!(machine.started().is_empty());
}

#[cfg(unix)]
#[test]
fn an_installed_server_is_graded_by_its_name() {
    use crate::installed::{stdio, with_gemini};
    let machine = with_gemini(
        json!({"notes": stdio("notes"), "other": stdio("other"), "gone": {"command": "gone"}}),
    );
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": {"notes": stdio("notes")}}));

    let report = machine.run(&["lint", "notes", "--json"]).exits(0).json();

    assert_eq!(machine.lab().contacts().len(), 1);
    let direct =
        machine.run(&["lint", "--server", "@SERVER@ notes", "--name", "notes", "--json"]).json();
    assert_eq!((&report["grade"], &report["tools"]), (&direct["grade"], &direct["tools"]));
    assert!(machine.run(&["lint", "ntoes"]).exits(2).stderr.contains("`notes`"));
    assert!(
        machine.run(&["lint", "gone", "--fail-under", "A"]).exits(3).stderr.contains("cannot list")
    );
}

#[test]
fn a_fresh_clones_server_is_not_started_by_its_name_alone() {
    let machine = Machine::new();
    machine.write_json(
        "@PROJECT@/opencode.json",
        json!({"mcp": {"notes": {"type": "local", "command": ["@SERVER@", "notes"]}}}),
    );

    assert!(machine.run(&["lint", "notes"]).exits(2).stderr.contains("--allow-project"));
    assert_eq!(machine.started(), [""; 0]);
    machine.run(&["lint", "notes", "--allow-project"]).exits(0);
}
