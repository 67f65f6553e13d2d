//! Every command, in every format that it has.

use crate::support::{Machine, Run};

pub const WRITE_EMPTY_REPORT: &str =
    "installed --home @ROOT@/lab --project @ROOT@/lab --out empty.json";

/// Each with the exit code that it has on the planted machine, so that none passes by not running.
/// They expect a server called `local`, the mock's tags `talker` and `crash`, `old.json` and
/// `empty.json`.
pub const ON_A_MACHINE: &[(&str, i32)] = &[
    ("installed", 0),
    ("installed --launch --remote", 0),
    ("installed --launch --remote --harness opencode", 0),
    // These two show what the launches above left in the cache.
    ("installed", 0),
    ("why local", 0),
    ("why local --launch", 0),
    ("lint local", 0),
    ("why joined", 0),
    ("usage", 0),
    ("trim", 0),
    ("check", 1),
    ("check --diff", 1),
    ("installed --diff", 0),
    ("trim --launch --remote --read-only", 0),
    ("fleet old.json", 0),
    ("diff empty.json old.json", 1),
];

/// These read no config, so they know only the secrets that they are given.
pub const ON_ONE_SERVER: &[(&str, i32)] = &[("lint", 0), ("test", 0)];

const FORMATS: [&str; 6] = ["text", "markdown", "json", "sarif", "html", "ndjson"];

/// The runs of a command, in full detail, with the format of each.
pub fn in_every_format(machine: &Machine, args: &[&str]) -> Vec<(&'static str, Run)> {
    let run = |format| (format, machine.run(&[args, &["--verbose", "--format", format]].concat()));
    let runs = FORMATS.into_iter().map(run);
    runs.filter(|(_, run)| !run.stderr.contains("for '--format")).collect()
}

pub fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}
