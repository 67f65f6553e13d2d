//! A failure or a kill at every step of a write, and a harness that writes at the same time.

use std::process::Child;

use super::*;
use crate::support::Run;

const TRIM: [&str; 4] = ["trim", "--drop=docs", "--drop=delete_*", "--apply"];

/// A machine whose tools are remembered, with its files before and after [`TRIM`].
fn prepared() -> (Machine, BTreeMap<PathBuf, String>, BTreeMap<PathBuf, String>) {
    let machine = three_harnesses();
    machine.run(&["--launch"]);
    let before = files(&machine);
    machine.run(&TRIM).exits(0);
    let after = files(&machine);
    machine.run(&["undo"]).exits(0);
    (machine, before, after)
}

/// `None` once `step` is past the last.
fn with_fault(machine: &Machine, kind: &str, step: usize, args: &[&str]) -> Option<Run> {
    let run = machine.env("TOOLSCORE_FAULT", format!("{kind}:{step}")).run(args);
    machine.unset("TOOLSCORE_FAULT");
    // A killed run leaves Claude Code's lock, which takes ten seconds to go stale.
    _ = fs::remove_dir(machine.path("@HOME@/.claude.json.lock"));
    assert!(run.code != 0 || step > 12, "only {step} steps");
    (run.code != 0).then_some(run)
}

#[cfg(debug_assertions)]
#[test]
fn a_failure_at_any_step_changes_no_file() {
    let (machine, before, after) = prepared();
    for run in (0..).map_while(|step| with_fault(&machine, "fail", step, &TRIM)) {
        assert!(run.exits(2).stderr.contains("no storage space"));
        assert_eq!(files(&machine), before);
        assert_eq!(fs::read_dir(machine.path(JOURNAL)).unwrap().count(), 0);
    }
    for _ in (0..).map_while(|step| with_fault(&machine, "fail", step, &["undo"])) {
        assert_eq!(files(&machine), after);
    }
    assert_eq!(files(&machine), before);
}

#[cfg(debug_assertions)]
#[test]
fn after_a_kill_at_any_step_each_file_is_whole_and_undo_finishes() {
    let (machine, before, after) = prepared();
    let assert_whole = || {
        let now = files(&machine);
        assert!(
            after.keys().all(|path| [before.get(path), after.get(path)].contains(&now.get(path)))
        );
    };
    for _ in (0..).map_while(|step| with_fault(&machine, "kill", step, &TRIM)) {
        assert_whole();
        machine.run(&["undo"]);
        assert_eq!(files(&machine), before);
    }
    for _ in (0..).map_while(|step| with_fault(&machine, "kill", step, &["undo"])) {
        assert_whole();
        machine.run(&["undo"]).exits(0);
        assert_eq!(files(&machine), before);
        machine.run(&TRIM).exits(0);
    }
}

/// Starts a trim while Claude Code holds its lock, and waits until the trim has read its files.
fn waiting_trim(machine: &Machine) -> Child {
    machine.mkdir("@HOME@/.claude.json.lock");
    let mut child = machine.command(&DROP).spawn().unwrap();
    while !machine.path("@HOME@/.claude.json.toolscore-draft").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child
}

#[test]
fn what_claude_code_saves_under_its_lock_is_kept() {
    let machine = three_harnesses();
    let trim = waiting_trim(&machine);

    edit_json(&machine, CLAUDE, |state| {
        state["projects"][machine.fill("@PROJECT@")]["disabledMcpServers"] = json!(["notes"])
    });
    fs::remove_dir(machine.path("@HOME@/.claude.json.lock")).unwrap();

    Run::from(trim.wait_with_output().unwrap()).exits(0);
    let off = || {
        parsed(&machine, CLAUDE)["projects"][machine.fill("@PROJECT@")]["disabledMcpServers"].take()
    };
    assert_eq!(off(), json!(["notes", "docs"]));
    machine.run(&["undo"]).exits(0);
    assert_eq!(off(), json!(["notes"]));
}

#[cfg(unix)]
#[test]
fn a_lock_that_a_crash_left_is_taken_over() {
    let machine = three_harnesses();
    let lock =
        fs::File::open(machine.mkdir("@HOME@/.claude.json.lock").path("@HOME@/.claude.json.lock"))
            .unwrap();
    lock.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    machine.run(&DROP).exits(0);
    assert!(!machine.path("@HOME@/.claude.json.lock").exists());
}
