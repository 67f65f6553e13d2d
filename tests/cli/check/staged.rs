//! `--staged` without a repository. tests/e2e/test_hooks.py runs it with git.

use crate::support::Machine;

#[cfg(unix)]
#[test]
fn a_failing_or_missing_git_is_exit_2() {
    let machine = Machine::new();
    machine.env("PATH", "@BIN@");
    assert!(machine.run(&["check", "--staged"]).exits(2).stderr.contains("cannot run git"));

    machine.script("@BIN@/git", "echo \"fatal: no index at $GIT_INDEX_FILE\" >&2; exit 128");
    let run = machine.env("GIT_INDEX_FILE", "index.lock").run(&["check", "--staged"]).exits(2);
    assert!(run.stderr.contains("git failed: fatal: no index at index.lock"), "{run}");
}
