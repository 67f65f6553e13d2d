//! What is published stays true: the JSON Schemas, the rule reference and the README's sample.
//! `UPDATE=1 cargo test contract` rewrites them.

use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use toolscore::{commands, report};

use crate::installed::{stdio, with_gemini};
use crate::support::Machine;

fn published(path: &str, current: &str) -> String {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&file, current).unwrap();
    }
    let stored = std::fs::read_to_string(file).unwrap();
    assert!(stored == current, "{path} is out of date; run `UPDATE=1 cargo test contract`");
    stored
}

fn schema_of<T: JsonSchema>(name: &str) -> Value {
    let schema =
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    serde_json::from_str(&published(
        &format!("docs/schemas/{name}.json"),
        &format!("{:#}\n", schema.as_value()),
    ))
    .unwrap()
}

/// Strings that are neither masked text nor one of a fixed set of words.
fn free_strings(schema: &Value, at: &str) -> Vec<String> {
    let is_string = schema["type"] == "string"
        || schema["type"].as_array().is_some_and(|it| it.contains(&json!("string")));
    let is_free =
        is_string && schema.get("enum").or(schema.get("const")).is_none() && at != "/$defs/Text";
    let members = schema.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = schema
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, it)| (index.to_string(), it));
    let below =
        members.chain(items).flat_map(|(key, child)| free_strings(child, &format!("{at}/{key}")));
    is_free.then(|| at.to_owned()).into_iter().chain(below).collect()
}

fn machine() -> Machine {
    let machine =
        with_gemini(json!({"notes": stdio("a"), "memos": stdio("b"), "dead": {"command": "gone"}}));
    machine.write_json(
        "@PROJECT@/.mcp.json",
        json!({"mcpServers": {"far": {"url": "https://example.com/mcp"}}}),
    );
    machine.run(&["--out", "old.json"]).exits(0);
    machine.run(&["--launch", "--out", "new.json"]).exits(0);
    machine
}

#[test]
fn every_json_output_fits_its_schema_and_holds_only_masked_text() {
    let cases: Vec<(Value, &[&str])> = vec![
        (
            schema_of::<report::installed::Installed>("installed"),
            &["installed", "--launch", "--fail-under", "B"],
        ),
        (schema_of::<report::installed::Installed>("installed"), &["installed"]),
        (schema_of::<commands::usage::report::UsageReport>("usage"), &["usage"]),
        (
            schema_of::<commands::installed::survey::report::Survey>("survey"),
            &["installed", "--all-projects"],
        ),
        (schema_of::<commands::why::report::Why>("why"), &["why", "get_note", "--launch"]),
        (schema_of::<commands::check::report::Check>("check"), &["check"]),
        (schema_of::<report::lint::Lint>("lint"), &["lint", "--server", "@SERVER@ a"]),
        (schema_of::<commands::fleet::report::Fleet>("fleet"), &["fleet", "old.json", "new.json"]),
        (schema_of::<commands::trim::report::Trim>("trim"), &["trim", "--launch", "--read-only"]),
        (schema_of::<commands::diff::report::Diff>("diff"), &["diff", "old.json", "new.json"]),
        (
            schema_of::<commands::test::report::Scorecard>("test"),
            &["test", "--server", "@SERVER@ a", "--call", "get_note"],
        ),
        (schema_of::<commands::check::report::Check>("check"), &["check", "--fix"]),
        (schema_of::<commands::undo::Undo>("undo"), &["undo"]),
        (schema_of::<commands::name::report::Name>("name"), &["name", "gihtub"]),
        (schema_of::<commands::rules::report::Rules>("rules"), &["rules"]),
    ];
    let machine = machine();
    for (schema, args) in cases {
        let output = machine.run(&[args, &["--json"]].concat()).json();
        let validator = jsonschema::validator_for(&schema).unwrap();

        let errors: Vec<String> = validator.iter_errors(&output).map(|it| it.to_string()).collect();

        assert_eq!(errors, [""; 0], "{args:?}");
        assert_eq!(output["schema_version"], 1, "{args:?}");
        assert_eq!(free_strings(&schema, ""), [""; 0], "{args:?} has a field that skips the mask");
    }
}

#[test]
fn every_flat_row_fits_its_schema() {
    let schema = schema_of::<toolscore::report::rows::Row>("row");
    let validator = jsonschema::validator_for(&schema).unwrap();
    let machine = machine();
    machine.write("@PROJECT@/torn.json", "{");
    let of_machine = machine.run(&["--launch", "--format", "ndjson"]).stdout;
    let of_fleet = machine.run(&["fleet", "new.json", "torn.json", "--format", "ndjson"]).stdout;

    let mut kinds = std::collections::BTreeSet::new();
    for line in of_machine.lines().chain(of_fleet.lines()) {
        let row: Value = serde_json::from_str(line).unwrap();
        assert!(validator.is_valid(&row), "{row}");
        kinds.insert(row["kind"].to_string());
    }

    assert_eq!(kinds.len(), schema["oneOf"].as_array().unwrap().len(), "{kinds:?}");
    assert!(!validator.is_valid(&json!({"schema_version": 1, "kind": "entry"})));
    assert_eq!(free_strings(&schema, ""), [""; 0]);
}

#[test]
fn the_rule_reference_is_the_registry() {
    let machine = Machine::new();
    let markdown = |flags: &[&str]| {
        machine.run(&[&["rules", "--format", "markdown"], flags].concat()).exits(0).stdout
    };
    let intro = "# Rules\n\nGenerated from the registry, as `toolscore rules` is. A [policy](policy.md) can change a severity or\nignore a finding; [grades](grades.md) says which rules count towards a grade.\n\n";

    published("docs/rules.md", &format!("{intro}{}\n{}", markdown(&[]), markdown(&["--verbose"])));
}

#[test]
fn every_rule_is_explained_once() {
    let report = Machine::new().run(&["rules", "--json"]).json();
    let mut ids = std::collections::HashSet::new();
    for rule in report["rules"].as_array().unwrap() {
        assert!(ids.insert(&rule["id"]), "{} is listed twice", rule["id"]);
        assert!(
            ["what", "why", "fix"].iter().all(|key| rule[key].as_str().unwrap().ends_with('.')),
            "{rule}"
        );
        assert_ne!(rule["example"], "", "{rule}");
    }
    assert!(
        Machine::new()
            .run(&["rules", "literal-secrets"])
            .exits(2)
            .stderr
            .contains("`literal-secret`")
    );
}

#[test]
fn every_command_has_examples_a_man_section_and_completions() {
    let machine = Machine::new();
    let [help, manual, completions] = [&["--help"][..], &["manual"], &["completions", "bash"]]
        .map(|it| machine.run(it).exits(0).stdout);
    let listing = help
        .lines()
        .skip_while(|line| !line.starts_with("Usage:"))
        .take_while(|line| !line.ends_with("options:"));
    let commands: Vec<&str> = listing
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|it| !["", "help"].contains(it))
        .collect();

    assert_eq!(commands.len(), 14, "{commands:?}");
    for command in commands {
        assert!(
            machine.run(&[command, "--help"]).exits(0).stdout.contains("Examples:"),
            "{command}"
        );
        assert!(
            manual.contains(&format!("TOOLSCORE {}", command.to_uppercase()))
                && completions.contains(command),
            "{command}"
        );
    }
}

/// Lays the sample out as `fixtures/sample/audit.sh` does, which would build again.
#[test]
#[cfg_attr(windows, ignore = "it runs a Unix program")]
fn the_readme_shows_the_samples_real_output() {
    let (repository, machine) = (Path::new(env!("CARGO_MANIFEST_DIR")), Machine::new());
    let sample = repository.join("fixtures/sample/machine/.");
    assert!(
        machine
            .program("cp")
            .arg("-R")
            .arg(sample)
            .arg(machine.path("/"))
            .status()
            .unwrap()
            .success()
    );
    for file in [".claude.json", ".codex/config.toml", ".gemini/trustedFolders.json"]
        .map(|it| format!("@HOME@/{it}"))
    {
        machine.write(&file, machine.read(&file));
    }
    machine.cwd("@HOME@/code/shop").env("ALERTS_API_KEY", "made-up-for-the-sample");

    let output = machine.run(&["--launch"]).exits(0).stdout;

    let readme = std::fs::read_to_string(repository.join("README.md")).unwrap();
    let (before, rest) = readme.split_once("```text\n").unwrap();
    published(
        "README.md",
        &format!("{before}```text\n{output}```{}", rest.split_once("```").unwrap().1),
    );
}

/// These are never rewritten: they stand for what users have stored.
#[test]
fn stored_reports_of_each_format_version_still_open() {
    let stored = |name| format!("{}/fixtures/formats/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let [installed, survey, lint] = ["installed-1", "survey-1", "lint-1"].map(stored);
    let machine = Machine::new();

    for report in [&installed, &lint] {
        assert_eq!(
            machine.run(&["diff", report, report, "--json"]).exits(0).json()["changes"],
            json!([])
        );
    }
    let fleet =
        machine.run(&["fleet", &installed, &survey, "--stale-after", "36500d", "--json"]).json();
    assert_eq!([&fleet["summary"]["machines"], &fleet["summary"]["unreadable"]], [2, 0]);
    assert!(fleet["servers"].to_string().contains("npm:@toolscore-sample/forge"));
}
