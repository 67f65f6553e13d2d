//! The made-up machines of fixtures/cases, each with a script and what a right answer says.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use regex_lite::RegexBuilder;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Machine, Run, token};

const NOBODY: u32 = 65534;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    about: String,
    files: BTreeMap<String, Value>,
    links: BTreeMap<String, String>,
    executable: Vec<String>,
    git: Vec<String>,
    env: BTreeMap<String, String>,
    /// A shell script, with `toolscore` on its `PATH`.
    run: String,
    /// Patterns that the output must and must not match, in any letter case.
    says: Vec<String>,
    never: Vec<String>,
    /// Text that the output must not hold.
    hides: Vec<String>,
    exit: Option<i32>,
}

impl Case {
    fn machine(&self) -> Machine {
        let machine = Machine::new();
        for (path, content) in &self.files {
            match content.as_str() {
                Some(text) if self.executable.contains(path) => machine.script(path, text),
                Some(text) => machine.write(path, text),
                None => machine.write_json(path, content),
            };
        }
        self.links.iter().for_each(|(path, target)| _ = machine.link(path, target));
        self.env.iter().for_each(|(name, value)| _ = machine.env(name, value));
        for folder in &self.git {
            machine.git(folder);
            // Where there is no git to run `git add`, an index that cannot be read stands in for it.
            if machine.program("git").arg("--version").output().is_err() {
                machine.write(&format!("{folder}/.git/index"), "");
            }
        }
        machine.install_toolscore().env("COLUMNS", "400").env("GIT_CONFIG_NOSYSTEM", "1");
        machine
    }

    fn faults(&self) -> Option<String> {
        let machine = self.machine();
        let mut command = machine.program("/bin/sh");
        // No file is closed to root.
        if self.run.contains("chmod 0") && machine.path("/").metadata().unwrap().uid() == 0 {
            let mut chown = machine.program("chown");
            chown
                .args(["-R", &NOBODY.to_string()])
                .args(["/home", "/srv"].map(|it| machine.path(it)));
            assert!(chown.status().unwrap().success());
            assert!(
                machine
                    .program("chmod")
                    .arg("755")
                    .arg(machine.path("/"))
                    .status()
                    .unwrap()
                    .success()
            );
            command.uid(NOBODY).gid(NOBODY);
        }
        let run = Run::from(command.args(["-c", &machine.fill(&self.run)]).output().unwrap());
        let text = format!("{}{}", run.stdout, run.stderr);
        let matches = |pattern: &&String| {
            RegexBuilder::new(pattern).case_insensitive(true).build().unwrap().is_match(&text)
        };
        let unsaid = self.says.iter().filter(|it| !matches(it)).map(|it| format!("lacks /{it}/"));
        let said = self.never.iter().filter(matches).map(|it| format!("says /{it}/"));
        let shown =
            self.hides.iter().filter(|it| text.contains(*it)).map(|it| format!("shows {it}"));
        let code = self.exit.filter(|it| *it != run.code).map(|it| format!("not exit {it}"));
        let faults: Vec<String> = unsaid.chain(said).chain(shown).chain(code).collect();
        (!faults.is_empty()).then(|| format!("{}: {} {faults:?}\n{run}\n", self.name, self.about))
    }
}

fn all_are_right(cases: &str) {
    let cases: Vec<Case> =
        serde_json::from_str(&cases.replace("@TOKEN@", &token::github("case"))).unwrap();
    let wrong: String = cases.iter().filter_map(Case::faults).collect();
    assert!(!cases.is_empty() && wrong.is_empty(), "{wrong}");
}

#[test]
fn no_leak_no_false_pass_and_no_false_all_clear() {
    all_are_right(include_str!("../../fixtures/cases/promises.json"));
}

#[test]
fn check_blocks_what_cannot_work_and_nothing_else() {
    all_are_right(include_str!("../../fixtures/cases/gate.json"));
}

#[test]
fn policies_and_fleets_see_all_that_an_entry_runs() {
    all_are_right(include_str!("../../fixtures/cases/identity.json"));
}

#[test]
fn a_failure_gets_its_true_cause_and_a_fix() {
    all_are_right(include_str!("../../fixtures/cases/diagnosis.json"));
}

#[test]
fn failures_rebuilt_from_public_reports_get_their_cause() {
    all_are_right(include_str!("../../fixtures/cases/reports.json"));
}
