//! toolscore.toml, the gates and the exit codes.

use serde_json::{Value, json};

use crate::check::{findings, rules};
use crate::support::{Machine, token};

const POLICY: &str = "@PROJECT@/toolscore.toml";
const AUDIT: [&str; 4] = ["installed", "--harness", "claude-code", "--include-unapproved"];

/// A project with two unpinned packages, a pinned image and a remote server.
fn project(policy: &str) -> Machine {
    let machine = Machine::new();
    let servers = json!({
        "nightly-notes": {"command": "npx", "args": ["@acme/notes"]},
        "wiki": {"command": "uvx", "args": ["wiki-mcp"]},
        "forge": {"command": "docker", "args": ["run", "-i", "acme/forge:1.4"]},
        "docs": {"type": "http", "url": "https://docs.example.com/mcp"},
    });
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": servers})).write(POLICY, policy);
    for program in ["npx", "uvx", "docker"] {
        machine.mock_command(program, "notes");
    }
    machine
}

/// A user with one server of three tools in Codex.
fn user(policy: &str) -> Machine {
    let machine = Machine::new();
    let config = "model = 'other'\n[mcp_servers.notes]\ncommand = '@SERVER@'\nargs = ['notes']";
    machine.write("@HOME@/.codex/config.toml", config).write(POLICY, policy);
    machine
}

/// The reports of `check` and of `installed`.
fn reports(machine: &Machine) -> [Value; 2] {
    [&["check"], &AUDIT[..]].map(|command| machine.run(&[command, &["--json"]].concat()).json())
}

fn servers<'r>(report: &'r Value, rule: &str) -> Vec<&'r str> {
    let found = findings(report).iter().filter(|finding| finding["rule"] == rule);
    found.map(|finding| finding["server"].as_str().unwrap()).collect()
}

fn ignore(scope: &str) -> String {
    format!("[[ignore]]\nrule = 'unpinned-package'\nreason = 'Ours.'\n{scope}")
}

#[test]
fn a_policy_in_format_1_still_opens() {
    let machine = project(include_str!("../../fixtures/formats/toolscore-1.toml"));

    let report = machine.run(&["check", "--json"]).exits(1).json();

    assert_eq!(report["ignored"], 1);
    assert_eq!(report["policy"], "toolscore.toml");
    assert_eq!(rules(&report), ["server-not-allowed", "server-not-allowed", "unpinned-package"]);
    assert_eq!(findings(&report)[2]["severity"], "medium");
}

#[test]
fn a_severity_decides_the_gate() {
    let machine = project("[severity]\nunpinned-package = 'high'");

    machine.run(&["check"]).exits(1);
    machine.run(&AUDIT).exits(0);
    machine.run(&[&AUDIT[..], &["--fail-on", "high"]].concat()).exits(1);
}

#[test]
fn an_ignore_covers_what_all_its_keys_match() {
    for (scope, left) in [
        ("", &[][..]),
        ("server = 'nightly-*'", &["wiki"]),
        ("server = 'nightly'", &["nightly-notes", "wiki"]),
        ("harness = 'claude-code'\npath = '.mcp.json'", &[]),
        ("harness = 'codex'\npath = '.mcp.json'", &["nightly-notes", "wiki"]),
        ("path = 'web/*'", &["nightly-notes", "wiki"]),
        ("tool = '*'", &["nightly-notes", "wiki"]),
    ] {
        for report in reports(&project(&ignore(scope))) {
            assert_eq!(servers(&report, "unpinned-package"), left, "{scope}");
            assert_eq!(report["ignored"], 2 - left.len(), "{scope}");
        }
    }
    let text = project(&ignore("")).run(&["check"]).stdout;
    assert!(text.contains("The policy ignored 2 findings."), "{text}");
}

#[test]
fn an_unused_ignore_is_a_finding_only_in_a_run_over_everything() {
    let machine = project(&format!("{}\n{}", ignore(""), ignore("server = 'gone'")));

    for command in [&["check"][..], &["installed", "--include-unapproved"]] {
        let report = machine.run(&[command, &["--json"]].concat()).json();
        assert_eq!(rules(&report), ["unused-ignore"]);
        assert_eq!(findings(&report)[0]["line"], 5);
    }
    for command in [&["check", ".mcp.json"][..], &AUDIT, &["installed", "--only", "wiki"]] {
        assert!(rules(&machine.run(&[command, &["--json"]].concat()).json()).is_empty());
    }
}

#[test]
fn servers_are_allowed_and_denied_by_identity() {
    for (lists, refused) in [
        ("deny = ['npm:@acme/*']", &["nightly-notes"][..]),
        ("deny = ['wiki-mcp', 'host:*.example.com']", &["wiki", "docs"]),
        ("deny = ['pypi:Wiki._mcp']", &["wiki"]),
        ("deny = ['npm:@acme/notes.*', 'host:docs-example-com']", &[]),
        ("deny = ['image:acme/forge@1.4']", &["forge"]),
        ("deny = ['image:acme/forge@1.3', 'npm:wiki-mcp', 'wiki']", &[]),
        ("allow = ['npm:*', 'pypi:*']", &["forge", "docs"]),
        ("allow = ['*']\ndeny = ['pypi:*']", &["wiki"]),
        ("allow = []", &["nightly-notes", "wiki", "forge", "docs"]),
    ] {
        for report in reports(&project(&format!("[servers]\n{lists}"))) {
            assert_eq!(servers(&report, "server-not-allowed"), refused, "{lists}");
        }
    }
}

#[test]
fn a_fault_in_the_policy_is_exit_2_with_its_place() {
    for (policy, expected) in [
        ("[gate]", ":1:2: unknown key `gate`"),
        ("[gates]\nfail_on = 'low'", "Did you mean `fail-on`?"),
        ("[gates]\nfail-on = 'hihg'", "Did you mean `high`?"),
        ("[gates]\nmax-tokens = -1", "a whole number"),
        ("[severity]\nunpined-package = 'low'", "Did you mean `unpinned-package`?"),
        ("[budget]\nclaude = 1", "Did you mean `claude-code`"),
        ("[[ignore]]\nrule = 'home-path'", "has no `reason`"),
        ("[[ignore]]\nrule = 'home-path'\nreason = ' '", "has no `reason`"),
        ("[ignore]\nrule = 'home-path'", "a list"),
        ("[servers]\ndeny = ['[']", "bad pattern"),
        ("version = 2", "upgrade toolscore"),
        ("\n[gates", "toolscore.toml:2:"),
    ] {
        for command in ["check", "installed"] {
            let run = project(policy).run(&[command]).exits(2);
            let said = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(said.contains(expected) && run.stdout.is_empty(), "{policy}: {run}");
        }
    }
}

#[test]
fn flags_beat_the_file() {
    let machine = project("[gates]\nfail-on = 'low'");
    machine.write("@HOME@/team.toml", ignore("") + "[gates]\nfail-on = 'low'");

    for command in [&["check"], &AUDIT[..]] {
        let run = |flags: &[&str]| machine.run(&[command, flags].concat());
        run(&[]).exits(1);
        run(&["--fail-on", "high"]).exits(0);
        run(&["--no-policy"]).exits(0);
        run(&["--policy", "@HOME@/team.toml"]).exits(0);
        run(&["--policy", "@HOME@/none.toml"]).exits(2);
    }
}

#[test]
fn the_policy_is_looked_for_up_to_the_repositorys_root() {
    let machine = Machine::new();
    machine.write(POLICY, ignore("path = 'web/*'")).cwd("@PROJECT@/web");
    let config = json!({"mcpServers": {"a": {"command": "npx", "args": ["notes-mcp"]}}});
    machine.write_json("@PROJECT@/web/.mcp.json", config);
    let ignored = || machine.run(&["check", "--json"]).json()["ignored"].clone();

    assert_eq!(ignored(), 0);
    machine.git("@PROJECT@");
    assert_eq!(ignored(), 1);
    machine.git("@PROJECT@/web");
    assert_eq!(ignored(), 0);
}

#[test]
fn a_gate_on_tools_is_not_judged_without_a_launch_and_causes_none() {
    for policy in
        ["[gates]\nfail-under = 'F'", "[gates]\nmax-tokens = 9000", "[budget]\ncodex = 9000"]
    {
        let machine = user(policy);

        let report = machine.run(&["installed", "--json"]).exits(3).json();
        assert_eq!(report["gates"][0]["outcome"], "unjudged");
        machine.run(&["check"]).exits(0);
        assert!(machine.started().is_empty());

        machine.run(&["installed", "--launch"]).exits(0);
    }
    user("launch = true").run(&["installed"]).exits(2);
}

#[test]
fn a_budget_takes_the_place_of_max_tokens_and_a_flag_of_both() {
    let exit = |policy: &str, flags: &[&str]| {
        user(policy).run(&[&["installed", "--launch"], flags].concat()).code
    };

    assert_eq!(exit("[gates]\nmax-tokens = 9000\n[budget]\ncodex = 10", &[]), 1);
    assert_eq!(exit("[gates]\nmax-tokens = 10\n[budget]\ncodex = 9000", &[]), 0);
    assert_eq!(exit("[budget]\ncodex = 10", &["--max-tokens", "9000"]), 0);
}

#[test]
fn a_failed_gate_beats_one_that_was_not_judged() {
    let machine = user("");
    let config = machine.read("@HOME@/.codex/config.toml");
    machine.write("@HOME@/.codex/config.toml", config + "\n[mcp_servers.dead]\ncommand = 'false'");
    let run = |flags: &[&str]| machine.run(&[&["installed", "--launch"], flags].concat());

    run(&[]).exits(0);
    run(&["--fail-under", "F"]).exits(3);
    run(&["--fail-on", "high"]).exits(3);
    run(&["--fail-under", "F", "--max-tokens", "10"]).exits(1);

    let undescribed = json!({"name": "act", "inputSchema": {"type": "object"}});
    machine.catalogue("notes", json!({"tools": [undescribed]}));
    run(&["--fail-under", "D"]).exits(1);
}

#[test]
fn a_policy_can_neither_show_nor_probe_a_secret() {
    let (machine, secret) = (Machine::new(), token::github("policy"));
    let entry = json!({"command": "npx", "args": ["notes-mcp"], "env": {"TOKEN": secret}});
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": {&secret: entry}}));
    let guess = ignore(&format!("server = '{}*'", &secret[..12]));
    machine.write(POLICY, guess + "\n[[ignore]]\nrule = 'literal-secret'\nreason = 'Known.'");

    for report in reports(&machine) {
        assert!(rules(&report).contains(&"unpinned-package"), "{report}");
        assert!(!rules(&report).contains(&"literal-secret"), "{report}");
        assert!(!report.to_string().contains(&secret[4..]), "{report}");
    }
}
