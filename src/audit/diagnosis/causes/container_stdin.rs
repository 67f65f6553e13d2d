//! A container is started so that it cannot talk on stdin and stdout.

use harnesses::document::{Fix, Operation, Patch};

use crate::audit::diagnosis::container::ContainerRun;
use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let run = ContainerRun::of(evidence)?;
    let (first, key) = (run.options.first()?, evidence.arguments_key());
    let (message, at, fix) = if let Some(word) = run.switch("--detach", 'd') {
        let fix = format!("Remove `-d` from `{key}`, and have `-i` there");
        ("its container runs in the background, cut off from stdin and stdout", word, fix.into())
    } else if let Some(word) = run.switch("--tty", 't') {
        let has_other = run.switch("--interactive", 'i').is_some_and(|other| other.at != word.at);
        let operation = if has_other { Operation::Remove } else { Operation::Set("-i".into()) };
        let is_alone = ["-t", "-it", "-ti", "--tty"].contains(&word.text());
        let text = format!("Remove `-t` from `{key}`, and have only `-i` there");
        let fix = Fix::with(text, is_alone.then(|| Patch::at(&word.at, operation)));
        ("its container asks for a terminal, which a harness does not give it", word, fix)
    } else if run.switch("--interactive", 'i').is_none() {
        let patch = Patch::at(&first.at, Operation::Insert("-i".into()));
        let fix = Fix::with(format!("Add `-i` after `run` in `{key}`"), [patch]);
        ("its container gets no stdin, so the server ends at once", *first, fix)
    } else {
        return None;
    };
    Some(Diagnosis::fails(message, fix).kind(Kind::ContainerStdin).at(&at.at))
}
