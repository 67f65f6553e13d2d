use std::collections::HashSet;

use harnesses::document::{Code, Location};
use harnesses::model::entry::Entry;
use harnesses::model::placeholder;

use super::command_line::Expanders;
use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unset-variable",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "An entry refers to an environment variable that is not set. Only `installed` reports \
        this.",
    why: "The server gets an empty value or the placeholder's own text, or does not start.",
    example: r#""env": {"API_KEY": "${NOTES_API_KEY}"}"#,
    fix: "Set the variable where the harness is started.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let filled_later: HashSet<&Location> = subject.live_entries().flat_map(filled_later).collect();
    let mut findings = subject.problems(Code::UnsetVariable, &RULE);
    findings.retain(|finding| finding.at.as_ref().is_none_or(|at| !filled_later.contains(at)));
    findings
}

/// The arguments whose placeholders the harness leaves for a shell or a bridge, which has their
/// values from the entry's own variables.
fn filled_later(entry: &Entry) -> Vec<&Location> {
    let Some(process) = entry.process() else { return Vec::new() };
    let words: Vec<&str> = process.words().collect();
    let is_filled = |word: &str, later: Expanders| {
        let left = placeholder::find_all(word);
        !left.is_empty()
            && left
                .iter()
                .all(|found| later.expand(found.form) && process.env.get(found.name).is_some())
    };
    let placed = entry.written.command_line().zip(&words).zip(Expanders::of(&words));
    placed
        .filter(|((_, word), later)| is_filled(word, *later))
        .map(|((setting, _), _)| &setting.at)
        .collect()
}
