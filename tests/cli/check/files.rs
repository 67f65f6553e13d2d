//! The projects of fixtures/check/files.txt and cases.json.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{findings, made_up};
use crate::support::{Machine, native};

const TABLE: &str = include_str!("../../../fixtures/check/files.txt");
const ONLY_IN_INSTALLED: [&str; 4] =
    ["unset-variable", "missing-command", "unmatched-switch", "loaded-twice"];

struct Case {
    title: &'static str,
    machine: Machine,
    /// Each as `PATH:LINE:COLUMN SEVERITY RULE`.
    expected: BTreeSet<String>,
    phrases: Vec<&'static str>,
    secrets: Vec<String>,
    only_check: bool,
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        TABLE.split("\n## ").skip(1).map(Self::parse)
    }

    fn parse(text: &'static str) -> Self {
        let (title, body) = text.split_once('\n').unwrap();
        let mut case = Self {
            title,
            machine: Machine::new(),
            expected: BTreeSet::new(),
            phrases: body.lines().filter_map(|line| line.strip_prefix("? ")).collect(),
            secrets: made_up::fill(body).1,
            only_check: body.contains("\n! "),
        };
        for file in format!("\n{}", made_up::fill(body).0).split("\n-- ").skip(1) {
            let mut lines = file.lines().filter(|line| !line.starts_with(['?', '!']));
            let path = lines.next().unwrap();
            let plain = (1..).zip(lines).map(|(number, line)| case.unmark(path, number, line));
            let content = plain.collect::<Vec<_>>().join("\n");
            case.machine.write_bytes(&format!("@PROJECT@/{path}"), content);
        }
        case
    }

    /// Takes the marks out of a line, and expects a finding at each.
    fn unmark(&mut self, path: &str, number: usize, line: &str) -> String {
        let mut pieces = line.split('«');
        let mut plain = pieces.next().unwrap().to_owned();
        let mut after_secret = false;
        for (finding, rest) in pieces.map(|piece| piece.split_once('»').unwrap()) {
            // A column would tell the length of a secret before it.
            let column = Value::from((!after_secret).then(|| plain.chars().count() + 1));
            after_secret |= finding.ends_with("literal-secret");
            self.expected.insert(format!("{path}:{number}:{column} {finding}"));
            plain += rest;
        }
        plain
    }

    fn disagreement<'r>(&self, findings: impl Iterator<Item = &'r Value>) -> Option<String> {
        let (mut found, mut said) = (BTreeSet::new(), String::new());
        for finding in findings {
            let text = |key: &str| finding[key].as_str().unwrap();
            let path = self.machine.unfill(text("path")).replace("@PROJECT@/", "");
            let place = format!("{path}:{}:{}", finding["line"], finding["column"]);
            found.insert(format!("{place} {} {}", text("severity"), text("rule")));
            said += &format!("    {}. {}.\n", text("message"), text("fix"));
        }
        let missed: Vec<_> = self.expected.difference(&found).collect();
        let extra: Vec<_> = found.difference(&self.expected).collect();
        let unsaid: Vec<_> = self.phrases.iter().filter(|it| !said.contains(**it)).collect();
        (missed.len() + extra.len() + unsaid.len() > 0).then(|| {
            format!("{}: missed {missed:?}, extra {extra:?}, unsaid {unsaid:?}\n{said}", self.title)
        })
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn check_finds_what_is_marked() {
    let mut wrong = String::new();
    for case in Case::all() {
        let run = case.machine.run(&["check", "--json"]);
        assert!(!made_up::shows_any(&run.stdout, &case.secrets), "{}: {run}", case.title);
        let fails = case.expected.iter().any(|finding| finding.contains(" high "));
        let disagreement = case.disagreement(findings(&run.json()).iter());
        assert!(disagreement.is_some() || run.code == i32::from(fails), "{}: {run}", case.title);
        wrong.extend(disagreement);
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn installed_finds_the_same() {
    let mut wrong = String::new();
    for case in Case::all().filter(|case| !case.only_check) {
        let report = case.machine.run(&["installed", "--include-unapproved", "--json"]).json();
        let shared = |finding: &&Value| !ONLY_IN_INSTALLED.iter().any(|it| finding["rule"] == *it);
        wrong.extend(case.disagreement(findings(&report).iter().filter(shared)));
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn named_files_get_their_exit_code_and_line() {
    let (text, secrets) = made_up::fill(include_str!("../../../fixtures/check/cases.json"));
    for case in serde_json::from_str::<Vec<Value>>(&text).unwrap() {
        let (machine, file) = (Machine::new(), case["file"].as_str().unwrap());
        machine.write_bytes(&format!("@PROJECT@/{file}"), case["content"].as_str().unwrap());

        let run = machine.run(&["check", file]);

        assert_eq!(run.code, case["exit"], "{}: {run}", case["name"]);
        let place = case.get("line").map(|line| native(&format!("{file}:{line}:")));
        assert!(place.is_none_or(|it| run.stdout.contains(&it)), "{}: {run}", case["name"]);
        assert!(!made_up::shows_any(&run.to_string(), &secrets), "{}", case["name"]);
    }
}
