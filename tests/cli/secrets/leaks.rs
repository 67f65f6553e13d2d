//! Planted secrets come out of no command.

use std::process::Command;

use serde_json::{Value, json};

use super::forms::{Detector, echoes};
use super::outputs::{ON_A_MACHINE, ON_ONE_SERVER, WRITE_EMPTY_REPORT, in_every_format, words};
use super::planted::Planted;
use crate::installed::remembered::cache_files;
use crate::support::{Machine, Run, token};

#[track_caller]
fn assert_clean(detector: &Detector, what: &str, run: &Run) {
    for text in [&run.stdout, &run.stderr] {
        assert_eq!(detector.find(text), None, "{what} leaks");
    }
}

fn assert_clean_in_every_format(machine: &Machine, detector: &Detector, args: &[&str], code: i32) {
    for (format, run) in in_every_format(machine, args) {
        let run = run.exits(code);
        assert_clean(detector, &format!("{args:?} as {format}"), &run);
        if code != 2 && ["json", "sarif"].contains(&format) {
            run.json();
        }
    }
}

#[cfg(unix)]
#[test]
fn no_command_shows_a_planted_secret_in_any_format() {
    let machine = Machine::new();
    let planted = Planted::on(&machine, 0);
    machine.run(&words("installed --launch --only local --out old.json")).exits(0);
    machine.run(&words(WRITE_EMPTY_REPORT)).exits(0);
    assert_eq!(planted.detector.find(&machine.read("@PROJECT@/old.json")), None);
    for (command, code) in ON_A_MACHINE {
        assert_clean_in_every_format(&machine, &planted.detector, &words(command), *code);
    }
    let cache = cache_files(&machine);
    assert!(cache.len() > 5);
    for file in cache {
        assert_eq!(
            planted.detector.find(&std::fs::read_to_string(file).unwrap()),
            None,
            "the cache leaks"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_debug_log_names_files_and_causes_and_no_secret() {
    let machine = Machine::new();
    let planted = Planted::on(&machine, 0);
    let audit = words("installed --launch --remote --json");
    assert!(!machine.run(&audit).stderr.contains("debug "));

    let run = machine.env("TOOLSCORE_LOG", "1").run(&audit).exits(0);

    assert_clean(&planted.detector, "the log", &run);
    let logs = |parts: &[&str]| {
        let mut lines = run.stderr.lines().filter(|line| line.starts_with("debug "));
        lines.any(|line| parts.iter().all(|part| line.contains(part)))
    };
    assert!(logs(&["codex: read", "config.toml"]), "{run}");
    assert!(logs(&["claude-code: `denied`", "failed: ", "[redacted]"]), "{run}");
    run.json();
}

#[cfg(unix)]
#[test]
fn the_planted_servers_are_heard_and_the_detector_sees_each_form() {
    let machine = Machine::new();
    let planted = Planted::on(&machine, 0);
    let report = machine.run(&words("installed --launch --remote --json")).json();

    let servers = report["servers"].as_array().unwrap().iter();
    let entries: Vec<&Value> =
        servers.flat_map(|it| it["configured_in"].as_array().unwrap()).collect();
    let entry = |harness: &str, name: &str| {
        *entries.iter().find(|it| it["harness"] == harness && it["name"] == name).unwrap()
    };
    for harness in ["claude-code", "codex", "gemini-cli", "opencode", "cursor"] {
        assert_eq!(entry(harness, "local")["status"], "listed", "{}", entry(harness, "local"));
    }
    assert_eq!(entry("claude-code", "helped")["status"], "listed");
    for (name, field) in [
        ("crash", "stderr"),
        ("error", "reason"),
        ("denied", "reason"),
        ("moved", "reason"),
        ("page", "reason"),
    ] {
        let entry = entry("claude-code", name);
        assert!(entry[field].as_str().unwrap().contains("[redacted]"), "{entry}");
    }
    let given = machine
        .lab()
        .contacts()
        .into_iter()
        .find_map(|it| it["env"]["DB_PASSWORD"].as_str().map(echoes));
    for form in &given.unwrap() {
        assert!(planted.detector.find(form).is_some() || form.contains(['%', '&']), "{form}");
    }
}

#[cfg(unix)]
#[test]
fn changing_only_the_secrets_leaves_the_report_the_same() {
    let machine = Machine::new();
    let report = |edition| {
        Planted::on(&machine, edition);
        machine.run(&words("installed --launch --remote --json")).exits(0).stdout
    };
    let (first, second) = (report(0), report(5));
    let (first, second) = (pieces(&first), pieces(&second));
    // From the end, since the counts at the start only follow from the text.
    assert_eq!(first.iter().zip(&second).rfind(|(a, b)| a != b), None);
    assert_eq!(first.len(), second.len());
}

/// Short enough to read when two differ, and without the clock.
fn pieces(report: &str) -> Vec<&str> {
    let lines = report.lines().filter(|line| !line.contains("generated_at"));
    lines.flat_map(|line| line.split("\\n")).collect()
}

#[test]
fn commands_on_one_server_hide_what_they_were_given() {
    let machine = Machine::new();
    let mut detector = Detector::default();
    let labels = ["inherited", "variable", "argument", "query", "header"];
    let secrets = labels.map(token::opaque);
    labels.iter().zip(&secrets).for_each(|(label, secret)| detector.add(label, secret));
    let [inherited, variable, argument, query, header] = &secrets;
    machine.env("DEPLOY_TOKEN", inherited);
    let serve = |tag: &str, known: &[&String]| {
        let told = known.iter().flat_map(|it| echoes(it)).collect::<Vec<_>>().join(" ");
        let schema = json!({"type": "object", "properties": {known[0]: {"type": "string"}}});
        let tool = json!({"name": format!("get {}", known[0]), "description": told, "inputSchema": schema, "annotations": {"readOnlyHint": true}});
        let result = json!({"isError": true, "content": [{"type": "text", "text": told}]});
        let called = json!([{"write": format!("{{\"jsonrpc\":\"2.0\",\"id\":@ID@,\"result\":{result}}}\n")}]);
        let on = if tag == "remote" { json!({}) } else { json!({"tools/call": called}) };
        machine.catalogue(tag, json!({"tools": [tool], "instructions": told, "on": on}));
        told
    };
    let told = serve("local", &[variable, inherited, argument]);
    machine.catalogue("crash", json!({"on": {"start": [{"stderr": told}, {"exit": 1}]}}));
    serve("remote", &[query, header]);
    serve("saved", &[inherited]);

    let (setting, header) = (format!("SETTING={variable}"), format!("X-Custom: {header}"));
    let [local, crash] = ["local", "crash"].map(|tag| format!("@SERVER@ {tag} --key {argument}"));
    let url = format!("@REMOTE@/remote?k={query}");
    for (command, code) in ON_ONE_SERVER {
        let check = |rest: &[&str], code| {
            assert_clean_in_every_format(&machine, &detector, &[&[*command], rest].concat(), code)
        };
        check(&["--server", &local, "--env", &setting], *code);
        check(&["--server", &crash, "--env", &setting], 2);
        check(&["--url", &url, "--header", &header], *code);
    }
    let saved = ["lint", "--tools", "@ROOT@/lab/catalogues/saved.json"];
    assert_clean_in_every_format(&machine, &detector, &saved, 0);
}

#[test]
fn a_servers_source_shows_none_of_its_secrets() {
    let machine = Machine::new();
    let mut detector = Detector::default();
    let labels = ["inherited", "constant", "default", "field", "address", "broken"];
    let secrets = labels.map(token::opaque);
    let shaped = token::github("source");
    labels.iter().zip(&secrets).for_each(|(label, secret)| detector.add(label, secret));
    detector.add("shaped", &shaped);
    let [inherited, constant, default, field, address, broken] = &secrets;
    machine.env("DEPLOY_TOKEN", inherited);
    let server = format!(
        "from mcp.server.fastmcp import FastMCP
from pydantic import Field
API_KEY = '{constant}'
mcp = FastMCP(f'notes {{API_KEY}}', instructions='Use {inherited} or {shaped}.')
@mcp.tool(name=f'get_{{API_KEY}}', description=f'Sends {{API_KEY}}.')
def get(
    plain: str = API_KEY,
    api_key: str = '{default}',
    password: str = Field('{field}'),
    database: str = 'postgres://app:{address}@db.example/notes',
    odd: dict = {{API_KEY: load()}},
): pass
"
    );
    machine.write("@PROJECT@/server.py", server);
    machine.write("@PROJECT@/broken.py", format!("TOKEN = '{broken}' {broken} ("));

    assert_clean_in_every_format(&machine, &detector, &["lint", "--source", "."], 0);
    assert_clean_in_every_format(&machine, &detector, &["lint", "--source", "broken.py"], 2);
}

#[test]
fn a_misplaced_secret_is_not_quoted_by_the_error() {
    let machine = Machine::new();
    let mut detector = Detector::default();
    let (long, short) = (token::opaque("long"), token::from_pieces(&[], "short", 10));
    let inherited = token::from_pieces(&[], "inherited", 10);
    [&long, &short, &inherited].iter().for_each(|secret| detector.add(secret, secret));
    machine.env("DEPLOY_TOKEN", &inherited);
    machine.write("@PROJECT@/bad.json", format!("{{\"key\": {short}}}"));
    machine.write("@PROJECT@/bad.toml", format!("fail_on = \"{long}\"\nkey = {short}"));
    let mistakes = [
        long.clone(),
        format!("--{long}"),
        format!("--token={short}"),
        format!("--timeout {inherited}"),
        format!("--format {long}"),
        format!("--harness {long}"),
        format!("--only {long}"),
        format!("--project {long}"),
        format!("--out {inherited}/report.json"),
        format!("why {long}"),
        format!("rules {long}"),
        format!("check {inherited}"),
        format!("lint --url @REMOTE@/a --header X-Api-Key: {short}"),
        format!("lint --url @REMOTE@/a --header {short}"),
        format!("lint --url ftp://me:{short}@notes.example"),
        format!("lint https://me:{short}@notes.example"),
        format!("lint --server notes --env {short}"),
        format!("lint --server notes API_KEY={short}"),
        "lint --tools bad.json".to_owned(),
        "check --policy bad.toml".to_owned(),
    ];
    for mistake in mistakes {
        assert_clean(&detector, &mistake, &machine.run(&words(&mistake)).exits(2));
    }
}

/// No input is known to make the program panic, so this test does it, in a copy of its process
/// with the program's hook.
#[test]
fn a_panic_shows_its_place_and_nothing_else() {
    if let Ok(secret) = std::env::var("PANIC_WITH") {
        toolscore::base::output::silence_panic_messages();
        _ = std::thread::spawn(move || panic!("{secret}")).join();
        return;
    }
    let name = "secrets::leaks::a_panic_shows_its_place_and_nothing_else";
    let mut copy = Command::new(std::env::current_exe().unwrap());
    copy.args(["--exact", name, "--nocapture"]).env_clear();
    copy.env("PANIC_WITH", "plain words").env("RUST_BACKTRACE", "full");

    let run = Run::from(copy.output().unwrap());

    assert!(
        run.stderr.starts_with(&format!("error: toolscore hit a bug at {}:", file!())),
        "{run}"
    );
    assert_eq!(run.stderr.lines().count(), 1, "{run}");
    assert!(!run.to_string().contains("plain words"), "{run}");
}

#[test]
fn a_column_does_not_tell_a_secrets_length() {
    let report = |length| {
        let secret = crate::support::token::from_pieces(&[], "column", length);
        let servers = serde_json::json!({"a": {"command": "a", "env": {"TOKEN": secret}}, "b": {"url": "https://b.example"}});
        let machine = Machine::new();
        machine.write("@PROJECT@/.mcp.json", format!(r#"{{"mcpServers":{servers}}}"#));
        machine.run(&["check", "--json"]).exits(1).json()
    };

    let (short, long) = (report(20), report(40));

    assert_eq!(short, long);
    let column_of = |rule| &crate::installed::findings(&short, rule)[0]["column"];
    assert!(column_of("literal-secret").is_u64() && column_of("url-without-type").is_null());
}
