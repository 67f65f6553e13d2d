//! Every command's text fits a terminal.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::installed::{stdio, tool, with_gemini};
use crate::support::Machine;

/// Ten servers in three harnesses, with failures, switches and findings.
#[cfg(unix)]
fn busy_machine() -> Machine {
    let mut servers: serde_json::Map<_, _> =
        (0..7).map(|n| (format!("server-number-{n}"), stdio(&format!("s{n}")))).collect();
    servers
        .extend((0..3).map(|n| {
            (format!("broken-{n}"), json!({"command": "crash", "args": [n.to_string()]}))
        }));
    let machine = with_gemini(servers.clone().into());
    machine.script("@BIN@/crash", "for n in 1 2 3 4 5 6; do echo \"$1: a long line of a stack trace, number $n, which goes on past the edge of any narrow terminal\" >&2; done; exit 1");
    machine.write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": servers}));
    machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": servers}));
    let flawed = (0..40).map(|n| tool(&format!("delete_record_of_kind_{n}"), "Handles it."));
    machine.catalogue("s0", json!({"tools": flawed.collect::<Vec<Value>>()}));
    machine
}

#[track_caller]
fn assert_fits(text: &str, width: usize) {
    assert!(text.lines().all(|line| line.width() <= width), "wider than {width}:\n{text}");
}

#[cfg(unix)]
#[test]
fn a_report_on_ten_servers_fits_the_width_and_sixty_lines() {
    let machine = busy_machine();
    machine.run(&["--launch", "--only", "broken-0", "--out", "old.json"]);
    machine.run(&["--launch", "--out", "new.json"]);
    let commands: [&[&str]; 11] = [
        &[],
        &["--launch"],
        &["--all-projects"],
        &["why", "broken-0", "--launch"],
        &["check"],
        &["lint", "--server", "@SERVER@ s0"],
        &["trim", "--launch", "--read-only"],
        &["diff", "old.json", "new.json"],
        &["fleet", "new.json"],
        &["test", "--server", "@SERVER@ s0"],
        &["rules"],
    ];
    for (width, args) in [80, 160].into_iter().flat_map(|width| commands.map(|it| (width, it))) {
        let run = machine.env("COLUMNS", width.to_string()).run(args);

        assert!((1..=60).contains(&run.stdout.lines().count()), "{args:?}: {run}");
        assert_fits(&run.stdout, width);
        assert_fits(&run.stderr, width);
        let is_whole = matches!(args.first(), Some(&"why" | &"check"));
        assert!(is_whole || run.stdout.contains("--verbose"), "{args:?}: {run}");
    }
}

#[test]
fn errors_and_rule_examples_fit_too() {
    let machine = Machine::new();
    machine.env("COLUMNS", "80");

    assert_fits(&machine.run(&["--harness", "clod"]).exits(2).stderr, 80);
    assert_fits(&machine.run(&["diff", "old.json", "new.json"]).exits(2).stderr, 80);
    assert_fits(&machine.run(&["rules", "--verbose"]).exits(0).stdout, 80);
}

#[test]
fn every_help_fits_and_its_examples_are_real_command_lines() {
    let machine = Machine::new();
    machine.env("COLUMNS", "80");
    let commands =
        "installed why usage undo check lint trim diff fleet test name rules serve completions";
    let top = machine.run(&["--help"]).stdout;
    assert!(
        commands.split(' ').chain(["--launch"]).all(|name| top.contains(&format!("\n  {name} "))),
        "{top}"
    );
    for command in commands.split(' ').chain(["--help"]) {
        let help = machine.run(&[command, "--help"]).exits(0).stdout;
        assert_fits(&help, 80);
        let examples = help.split_once("Examples:\n").unwrap().1.replace("\\\n", "");
        for line in examples.lines() {
            assert!(line.starts_with("  "), "an example of {command} wraps:\n{help}");
            let typed = line.rsplit("toolscore ").next().unwrap().split("  ").next().unwrap();
            let words = shlex::split(typed.trim_end_matches(')')).unwrap();
            let args: Vec<&str> =
                words.iter().map(String::as_str).take_while(|it| *it != ">").collect();
            // clap checks each flag before it gets to this one, and then runs nothing.
            machine.run(&[&args[..], &["--help"]].concat()).exits(0);
        }
    }
}
