//! When servers start, and that nothing they started is left.

use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::json;

use super::{AUDIT, Bench, on};
use crate::support::{Machine, Run};

/// Only on Linux can a process be found that has left its group.
const FAMILY: usize = if cfg!(target_os = "linux") { 4 } else { 2 };

/// A server and its descendants, which all ignore SIGTERM and the end of stdin: a child, and on
/// Linux a child in a session of its own and another whose parent has gone. Once all are running,
/// the server goes on or hangs.
fn stubborn_family(hangs: bool) -> Bench {
    let meet = json!({"meet": FAMILY});
    let start = if hangs { json!([meet, "hang"]) } else { json!([meet]) };
    let mut bench = Bench::new();
    bench.behave("server", json!({"on": {"start": start, "eof": ["hang"]}}));
    bench.behave("child", on("start", json!([meet, "hang"])));
    bench.behave("runaway", on("start", json!(["new-session", meet, "hang"])));
    let runaways = if FAMILY > 2 { "@SERVER@ runaway & (@SERVER@ runaway &);" } else { "" };
    bench.shell(
        "family",
        &format!("trap '' TERM; @SERVER@ child & {runaways} exec @SERVER@ server"),
    );
    bench
}

#[track_caller]
fn assert_none_left(bench: &Bench, started: usize) {
    let contacts = bench.machine.lab().contacts();
    assert_eq!(contacts.len(), started);
    for contact in contacts {
        let id = Pid::from_raw(contact["pid"].as_i64().unwrap().try_into().unwrap()).unwrap();
        assert!(test_kill_process(id).is_err(), "{} is still there", contact["tag"]);
    }
}

fn wait_until(happened: impl Fn() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

fn send_signal(toolscore: Child, signal: Signal) -> Run {
    kill_process(Pid::from_child(&toolscore), signal).unwrap();
    toolscore.wait_with_output().unwrap().into()
}

#[test]
fn nothing_is_left_after_a_normal_end() {
    let bench = stubborn_family(false);
    assert_eq!(bench.audit().tools("family"), ["look"]);
    assert_none_left(&bench, FAMILY);
}

#[test]
fn nothing_is_left_after_a_timeout() {
    let bench = stubborn_family(true);
    bench.machine.env("MCP_TIMEOUT", "2000");
    bench.audit().assert_failed("family", "timed out");
    assert_none_left(&bench, FAMILY);
}

#[test]
fn nothing_is_left_after_a_signal_and_nothing_is_reported() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        let bench = stubborn_family(true);
        let toolscore = bench.machine.command(&AUDIT).spawn().unwrap();
        wait_until(|| bench.machine.lab().contacts().len() == FAMILY);
        assert_eq!(send_signal(toolscore, signal).exits(code).stdout, "");
        assert_none_left(&bench, FAMILY);
    }
}

#[test]
fn nothing_is_left_after_a_signal_that_comes_once_all_is_listed() {
    // The report is longer than a pipe holds, so toolscore is stuck writing it.
    let mut bench = stubborn_family(false);
    bench.stdio("long", json!({"pages": 900}));
    let mut toolscore = bench.machine.command(&AUDIT).spawn().unwrap();
    let mut unread = toolscore.stdout.take().unwrap();
    std::io::Read::read_exact(&mut unread, &mut [0]).unwrap();
    send_signal(toolscore, Signal::INT).exits(130);
    assert_none_left(&bench, FAMILY + 1);
}

#[test]
fn a_signal_leaves_no_temporary_folder_or_file() {
    let machine = Machine::new();
    machine
        .mkdir("/tmp")
        .env("TMPDIR", "@ROOT@/tmp")
        .catalogue("slow", on("start", json!(["hang"])));
    // OpenCode stores no trust, so its servers start in an empty folder.
    let server = json!({"type": "local", "command": ["@SERVER@", "slow"]});
    machine.write_json("@HOME@/.config/opencode/opencode.json", json!({"mcp": {"slow": server}}));
    let is_empty = || machine.path("/tmp").read_dir().unwrap().next().is_none();
    // The second waits for its input with the output half written.
    for args in [&["--launch"][..], &["fleet", "-", "--out", "@ROOT@/tmp/rows.ndjson"]] {
        let mut toolscore = machine.command(args).stdin(Stdio::piped()).spawn().unwrap();
        let _input = toolscore.stdin.take();
        wait_until(|| !is_empty() && !machine.started().is_empty());
        send_signal(toolscore, Signal::TERM).exits(143);
        assert!(is_empty(), "{args:?}");
    }
}

#[test]
fn nothing_is_left_after_a_closed_pipe() {
    let bench = stubborn_family(false);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut toolscore = bench.machine.command(&AUDIT);
    toolscore.stdout(writer.try_clone().unwrap()).stderr(writer);
    assert_eq!(toolscore.status().unwrap().code(), Some(0));
    assert_none_left(&bench, FAMILY);
}

#[test]
fn nothing_is_left_of_a_header_helper() {
    let mut bench = Bench::new();
    bench.behave("child", on("start", json!([{"meet": 2}, "hang"])));
    bench.behave("helper", on("start", json!([{"meet": 2}, {"write": "{}"}])));
    let helper = "@SERVER@ child & @SERVER@ helper";
    bench.machine.catalogue("helped", json!({}));
    bench.entry(
        "helped",
        json!({"type": "http", "url": "@REMOTE@/helped", "headersHelper": helper}),
    );
    assert!(bench.audit().tools("helped").is_empty());
    assert_none_left(&bench, 2);
}

#[test]
fn a_child_that_toolscore_came_with_is_left_alone() {
    let mut bench = Bench::new();
    bench.stdio("fine", json!({}));
    let audit = bench.machine.command(&AUDIT);
    // As with `toolscore > >(tee log)`, the reader of the report is toolscore's own child.
    let script = "mkfifo pipe; (cat pipe; echo survived >&2) & exec \"$@\" >pipe";
    let mut shell = bench.machine.program("/bin/sh");
    shell.args(["-c", script, "sh"]).arg(audit.get_program()).args(audit.get_args());
    let run = Run::from(shell.output().unwrap()).exits(0);
    assert!(run.stderr.ends_with("survived\n"), "{run}");
}

#[test]
fn a_server_is_asked_to_stop_before_it_is_made_to() {
    let mut bench = Bench::new();
    bench.shell("polite", "trap '' TERM; @SERVER@ polite; echo stdin >@ROOT@/polite");
    bench
        .shell("slow", "trap 'echo term >@ROOT@/slow; exit' TERM; @SERVER@ slow; sleep 170 & wait");
    bench.audit();
    assert_eq!(bench.machine.read("/polite"), "stdin\n");
    assert_eq!(bench.machine.read("/slow"), "term\n");
}

#[test]
fn twelve_servers_start_at_once() {
    let names: Vec<_> = (1..=12).map(|number| format!("server-{number}")).collect();
    let mut bench = Bench::new();
    for name in &names {
        bench.stdio(name, on("start", json!([{"meet": 12}])));
    }
    let report = bench.audit();
    for name in &names {
        assert_eq!(report.tools(name), ["look"]);
    }
}

#[test]
fn the_first_copy_of_a_command_runs_alone() {
    let mut bench = Bench::new();
    bench.behave("solo", json!({"on": {"start": ["exclusive"], "eof": ["hang"]}}));
    for name in ["first", "second"] {
        bench.entry(name, json!({"command": "@SERVER@", "args": ["solo"], "env": {"COPY": name}}));
    }
    bench.audit();
    assert_eq!(bench.methods("solo").iter().filter(|it| *it == "tools/list").count(), 2);
    assert_none_left(&bench, 2);
}

fn copies(behaviour: serde_json::Value) -> Bench {
    let mut bench = Bench::new();
    bench.behave("copy", json!({"on": behaviour}));
    for name in ["a", "b", "c", "d"] {
        bench.entry(name, json!({"command": "@SERVER@", "args": ["copy"], "env": {"COPY": name}}));
    }
    bench
}

#[test]
fn the_other_copies_run_together() {
    let report = copies(json!({"start": [{"at-first": [1, []]}, {"meet": 3}]})).audit();
    assert_eq!(report.0["harnesses"]["claude-code"]["tools"], 4);
}

#[test]
fn a_copy_that_fails_in_company_is_tried_again_alone() {
    let report = copies(json!({"start": ["exclusive", {"sleep-ms": 300}]})).audit();
    assert_eq!(report.0["harnesses"]["claude-code"]["tools"], 4);
}

#[test]
fn copies_that_fail_as_the_first_did_are_not_tried_again() {
    let bench = copies(json!({"tools/list": [{"exit": 3}]}));
    bench.audit();
    assert_none_left(&bench, 4);
}

#[test]
fn one_job_means_one_server_at_a_time() {
    let solo = json!({"on": {"start": ["exclusive"], "eof": [{"sleep-ms": 300}]}});
    let mut bench = Bench::new();
    let report = bench.stdio("a", solo.clone()).stdio("b", solo).audit_with(&["--jobs", "1"]);
    assert_eq!([report.tools("a"), report.tools("b")], [["look"], ["look"]]);
    assert_none_left(&bench, 2);
}
