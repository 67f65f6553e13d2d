//! The layout of a scorecard.

mod behaviour;
mod readiness;

use super::findings;
use super::lint::grade;
use crate::policy::Gate;
use crate::prose::{counted, number};
use crate::redact::{Safe, safe};
use crate::render::doc::{Doc, Line, Tone};
use crate::render::{Report, Room};
use crate::report::test::{Failure, Scorecard};
use crate::scorecard::behaviour::percent;

impl Report for Scorecard {
    fn view(&self, room: Room) -> Doc {
        let verbose = room.is_all();
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        match &self.server.failure {
            Some(failure) => explain(&mut doc, failure),
            None if self.dry_run => behaviour::plan(&mut doc, self, verbose),
            None => behaviour::results(&mut doc, self, verbose),
        }
        for note in self.notes.iter().cloned().chain(findings::ignored(self.verdict.ignored)) {
            doc.paragraph(Tone::Warning.of(note));
        }
        if !self.dry_run {
            behaviour::fixes(&mut doc, &self.fixes, verbose);
            readiness::show(&mut doc, &self.readiness, verbose);
        }
        if !verbose && self.server.failure.is_none() {
            let rest = if self.dry_run { "every call" } else { "every case, fix and check" };
            doc.paragraph(Tone::Muted.of(safe!("Add `--verbose` for {}.", rest)));
        }
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
}

impl Scorecard {
    fn headline(&self) -> Line {
        let name = self.server.name.as_ref().filter(|name| !name.is_empty());
        let head = Tone::Strong.of(name.unwrap_or(&self.server.source).cut(100)).then(": ");
        let tools = counted(self.tools.len(), "tool");
        if self.dry_run && self.server.failure.is_none() {
            let planned = number(self.tools.iter().filter(|it| it.skipped.is_none()).count());
            let calls = counted(self.results.len(), "call");
            return head.then(safe!("a run would make {} to {} of {}.", calls, planned, tools));
        }
        let behaviour = match self.grade.zip(self.score) {
            Some((graded, score)) => {
                let called = number(self.tools.iter().filter(|tool| tool.called).count());
                let rest = safe!(" ({}/100) with {} of {} called", percent(score), called, tools);
                Line::from("behaviour ").then(grade(graded)).then(rest)
            }
            None if self.server.failure.is_some() => "not listed, so no behaviour score".into(),
            None => safe!("no behaviour score, with 0 of {} called", tools).into(),
        };
        let readiness = match self.readiness.grade.zip(self.readiness.score) {
            Some((graded, score)) => {
                let rest = safe!(" ({}/100){}.", score, self.readiness_caveat());
                Line::from("; readiness ").then(grade(graded)).then(rest)
            }
            None => "; no readiness score.".into(),
        };
        head.then(behaviour).then(readiness)
    }

    fn readiness_caveat(&self) -> Safe {
        let rows = || self.readiness.rows();
        let scored = rows().filter_map(|(_, part, _)| part?.score).count();
        if scored == rows().count() {
            return Safe::default();
        }
        safe!(" on {} of {} parts", scored, rows().count())
    }
}

fn explain(doc: &mut Doc, failure: &Failure) {
    doc.paragraph(safe!("The server {}.", failure.cause));
    if failure.needs_auth {
        doc.paragraph(
            "To assess the rest, pass a token with `--header 'Authorization: Bearer ${TOKEN}'`.",
        );
    }
}
