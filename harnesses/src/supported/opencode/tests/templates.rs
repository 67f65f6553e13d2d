use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use secrecy::ExposeSecret;
use serde_json::json;

use super::{HARNESS, PROJECT, USER, check, host, loaded, local, read};
use crate::model::entry::{Entry, State};
use crate::testing::{process, seeded};

fn written(entry: &Entry) -> Vec<(&str, u32, u32)> {
    entry.written.settings.iter().map(|it| (it.text(), it.at.line, it.at.column)).collect()
}

#[test]
fn an_entry_keeps_its_templates_at_the_places_of_the_file() {
    let config = r#"{"x": {env:LINES}, "mcp": {"{env:NAME}": {"type": "local",
"command": ["{env:LONG}", "-{file:{env:DIR}\key}-", {env:MORE}, "é"],
"environment": {env:VARS}}}}"#;
    let variables = [
        ("LINES", "[\n\n1]"),
        ("NAME", "notes"),
        ("LONG", "a-program-with-a-long-name"),
        ("DIR", "/keys"),
        ("MORE", r#""b", "c""#),
        ("VARS", r#"{"KEY": "from-json"}"#),
    ];
    let setup = read(&[(PROJECT, config), (r"/keys\key", "two\nlines\n")], &variables);

    let entry = loaded(&setup, "notes");
    assert_eq!((entry.at.line, entry.at.column), (1, 28));
    let expected = [
        ("{env:LONG}", 2, 13),
        (r"-{file:{env:DIR}\key}-", 2, 27),
        ("{env:MORE}", 2, 53),
        ("{env:MORE}", 2, 53),
        ("é", 2, 65),
        ("{env:VARS}", 3, 16),
    ];
    assert_eq!(written(entry), expected);
    assert_eq!(
        Vec::from_iter(process(entry).words()),
        ["a-program-with-a-long-name", "-two\nlines-", "b", "c", "é"]
    );
    assert!(setup.values.iter().any(|(_, value)| value.expose_secret() == "two\nlines"));
    let masked = setup.other_definitions.iter().flat_map(|it| &it.settings);
    assert_eq!(masked.filter(|it| it.name == "KEY" && it.text() == "from-json").count(), 1);
}

#[test]
fn entries_that_do_not_load_keep_their_templates_too() {
    let entry = r#"{"type": "local", "command": ["{env:KEY}"]}"#;
    for config in [
        format!(r#"{{"mcp": {{"a": {entry}, "a": {entry}}}}}"#),
        format!(r#"{{"mcpServers": {{"a": {entry}}}}}"#),
        format!(r#"{{"mcp": {{"a": {entry} "#),
    ] {
        let setup = read(&[(PROJECT, &config)], &[("KEY", "value")]);
        assert!(setup.entries.iter().any(|entry| !entry.loads()), "{config}");
        assert!(setup.entries.iter().all(|entry| written(entry)[0].0 == "{env:KEY}"), "{config}");
    }
}

#[test]
fn a_merged_entry_leaves_out_the_other_transport() {
    let remote = json!({"type": "remote", "url": "https://a.example"});
    let files = [(USER, json!({"mcp": {"a": local()}})), (PROJECT, json!({"mcp": {"a": remote}}))];
    assert_eq!(loaded(&read(&files, &[]), "a").written.command_line().count(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "its machine has Unix paths")]
fn whatever_the_project_decides_is_marked() {
    let with = |argument: &str| json!({"type": "local", "command": ["run", argument]});
    let servers = json!({
        "own": with("{file:key} {env:HOME}"), "switched": local(),
        "file": with("{file:/srv/project/key}"), "folder": with("{env:PWD}/server.js"),
    });
    let files = [
        (USER, json!({"mcp": servers})),
        (PROJECT, json!({"mcp": {"switched": {"enabled": true}}})),
        ("/home/dev/.config/opencode/key", json!(1)),
        ("/srv/project/key", json!(2)),
        ("/srv/project/extra.json", json!({"mcp": {"named": local()}})),
        ("/srv/project/profile/opencode.json", json!({"mcp": {"profile": local()}})),
    ];
    let variables = [
        ("HOME", "/home/dev"),
        ("PWD", "/srv/project"),
        ("OPENCODE_CONFIG", "extra.json"),
        ("OPENCODE_CONFIG_DIR", "profile"),
    ];
    let setup = read(&files, &variables);
    assert!(!setup.project_trusted && !loaded(&setup, "own").shaped_by_project);
    for name in ["switched", "file", "folder", "named", "profile"] {
        assert!(loaded(&setup, name).shaped_by_project, "{name}");
    }
    assert_eq!(loaded(&setup, "file").sources.len(), 2);
}

#[test]
fn a_global_folder_that_a_variable_moves_into_the_project_is_the_projects() {
    let files = [("/srv/project/.config/opencode/opencode.json", json!({"mcp": {"a": local()}}))];
    assert!(loaded(&read(&files, &[("XDG_CONFIG_HOME", ".config")]), "a").shaped_by_project);
}

#[test]
fn the_users_folders_stay_the_users_in_a_session_that_starts_there() {
    let files = [
        (USER, json!({"mcp": {"a": local()}})),
        ("/home/dev/.opencode/opencode.json", json!({"mcp": {"b": local()}})),
    ];
    for cwd in ["/home/dev", "/home/dev/.config/opencode"] {
        let mut host = host(&files, &[]);
        host.cwd = cwd.into();
        let (setup, _) = HARNESS.setup(&host);
        let seen: Vec<_> =
            setup.entries.iter().map(|it| (it.state(), it.shaped_by_project)).collect();
        assert_eq!(seen, [(State::Loaded, false); 2], "{cwd}");
    }
}

#[test]
fn a_file_that_is_inserted_over_and_over_is_unknown() {
    let config = json!({"mcp": {"a": local()}, "x": "{file:big}".repeat(1000)}).to_string();
    let setup = read(&[(PROJECT, config), ("/srv/project/big", "x".repeat(1 << 20))], &[]);
    assert!(setup.refusal.is_none());
    assert_eq!(setup.entries[0].state(), State::Unknown);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_value_of_a_variable_counts_as_written(
        pieces in vec(select(vec![
            "{env:A}", "{env:B}", "{env:", "{file:", "{file:f}", "}", "{", "\"", "\\", ",", "é", "//", "/*",
            "\n", "\", \"",
        ]), 0..8),
    ) {
        let config = format!(r#"{{"mcp": {{"a": {{"type": "local", "command": ["{}"]}}}}}}"#, pieces.concat());
        let files = [(PROJECT, config.as_str()), ("/srv/project/f", "secret")];
        let setups = [read(&files, &[("A", "secret"), ("B", "\",\n\"secret")]), check(&config)];
        for entry in setups.iter().flat_map(|setup| &setup.entries) {
            prop_assert!(written(entry).iter().all(|(text, ..)| !text.contains("secret")), "{}", config);
        }
    }
}
