use proptest::prelude::*;
use secrecy::ExposeSecret;
use serde_json::json;

use super::*;
use crate::host::{Env, Os};
use crate::supported::gemini_cli::expansion;
use crate::testing::{process, seeded};

/// Which of the user's servers the project shapes, given some more files.
fn shaped(files: &[(&str, Value)]) -> Vec<String> {
    let definitions = json!({
        "local": {"command": "notes"},
        "fixed": {"url": "https://notes.invalid"},
        "variable": {"url": "https://${NOTES_HOST:-notes.invalid}"},
    });
    let (setup, _) = read(&[&[(USER, servers(definitions))], files].concat());
    let entries = setup.entries.into_iter().filter(|entry| entry.shaped_by_project);
    entries.map(|entry| entry.name).collect()
}

#[test]
fn the_project_shapes_what_its_files_reach() {
    let redaction = json!({"security": {"environmentVariableRedaction": {"allowed": ["KEY"]}}});
    let into_project = manifest(json!({"kit": {"command": "${workspacePath}/run"}}));
    assert_eq!(shaped(&[("/home/dev/.env", json!("NOTES_HOST=a"))]), [""; 0]);
    assert_eq!(shaped(&[("/srv/project/.env", json!("NOTES_HOST=a"))]), ["local", "variable"]);
    assert_eq!(shaped(&[("/srv/.gemini/.env", json!("OTHER=a"))]), ["local", "variable"]);
    assert_eq!(shaped(&[(PROJECT, redaction)]), ["local", "variable"]);
    assert_eq!(shaped(&[(EXTENSION, into_project)]), ["kit"]);
}

#[test]
fn a_project_that_lifts_the_users_allow_list_shapes_what_it_lets_in() {
    let definitions = json!({"in": {"command": "a"}, "out": {"command": "b"}});
    let (setup, _) = read(&[
        (USER, json!({"mcp": {"allowed": ["in"]}, "mcpServers": definitions})),
        (PROJECT, json!({"mcp": {"allowed": []}})),
    ]);
    assert!(!loaded(&setup, "in").shaped_by_project);
    assert!(loaded(&setup, "out").shaped_by_project);
}

#[test]
fn only_the_trust_file_is_stored_trust() {
    assert!(read(&[]).0.project_trusted);
    let waiver = json!({"security": {"folderTrust": {"enabled": false}}});
    assert!(!read(&[(TRUST, json!({})), (USER, waiver)]).0.project_trusted);

    let mut accepting =
        host(&[(TRUST, json!({})), (USER, servers(json!({"a": {"command": "a"}})))]);
    accepting.accept_prompts = true;
    let (setup, _) = GEMINI.setup(&accepting);
    assert!(setup.entries[0].loads() && !setup.project_trusted);

    let mut moved = host(&[("/srv/project/trust.json", json!({"/": "TRUST_FOLDER"}))]);
    moved.env.set("GEMINI_CLI_TRUSTED_FOLDERS_PATH", "trust.json");
    assert!(!GEMINI.setup(&moved).0.project_trusted);
}

#[test]
fn expanded_values_are_remembered_for_the_mask() {
    let definitions =
        json!({"a": {"command": "a", "args": ["$FIRST"], "env": {"B": "${SECOND-x}"}}});
    let mut host = host(&[(USER, servers(definitions)), ("/home/dev/.env", json!("THIRD=three"))]);
    host.env.extend([("FIRST", "one"), ("SECOND", "two")]);
    let (setup, _) = GEMINI.setup(&host);
    for value in ["one", "two", "three"] {
        assert!(setup.values.iter().any(|(_, it)| it.expose_secret() == value), "{value}");
    }
}

#[test]
fn values_shaped_like_credentials_are_not_inherited() {
    let mut host = host(&[(USER, servers(json!({"a": {"command": "a"}})))]);
    let removed = [
        ("A", ["gh", "p_", &"a".repeat(36)].concat()),
        ("B", ["AK", "IA", &"B".repeat(16)].concat()),
        ("C", ["ey", "Ja.b.c"].concat()),
        ("D", ["-----BEGIN ", "EC PRIVATE", " KEY-----"].concat()),
        ("DATABASE_URL", "sqlite:notes".to_owned()),
    ];
    host.env.extend(removed);
    host.env.extend([("E", "https://notes.invalid:8080/a"), ("GIT_CONFIG_KEY_0", "user.name")]);
    let (setup, _) = GEMINI.setup(&host);
    let names: Vec<&str> = process(loaded(&setup, "a")).env.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["E", "GEMINI_CLI", "GIT_CONFIG_KEY_0"]);
}

#[test]
fn percent_signs_expand_on_windows_only() {
    for (os, expected) in [(Os::Windows, "5% of north"), (Os::Linux, "5% of %REGION%")] {
        let mut env = Env::new(os);
        env.set("REGION", "north");
        assert_eq!(expansion::at_launch("5% of %REGION%", &env, os).unwrap().text, expected);
    }
}

#[test]
fn a_variable_that_feeds_itself_costs_only_its_server() {
    let definitions = json!({"a": {"command": "a", "env": {"X": "a$LOOP"}}, "b": {"command": "b"}});
    let (setup, _) = read(&[(USER, servers(definitions)), ("/srv/.env", json!("LOOP=b$LOOP"))]);
    assert!(matches!(loaded(&setup, "a").launch, Some(Err(_))));
    assert_eq!(process(loaded(&setup, "b")).program(), "b");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn unset_variables_leave_text_alone_and_never_lengthen_it(text in r"[$${}{}%:+\\Aé1]{0,24}") {
        prop_assert_eq!(&expansion::on_reading(&text, |_| None), &text);
        let again = expansion::at_launch(&text, &Env::new(Os::Windows), Os::Windows);
        prop_assert!(again.unwrap().text.len() <= text.len());
    }
}
