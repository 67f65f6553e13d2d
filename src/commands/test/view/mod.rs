//! The layout of a scorecard.

mod behaviour;
mod readiness;

use super::behaviour::percent;
use super::report::Scorecard;
use crate::base::prose::{counted, number};
use crate::base::redact::safe;
use crate::commands::lint::view::grade;
use crate::judge::grade::Grade;
use crate::judge::policy::Gate;
use crate::render::common::see_the_rest;
use crate::render::doc::{Doc, Item, Line, Tone};
use crate::render::{Detail, Report, findings};

const SHORT_NOTES: usize = 5;

impl Report for Scorecard {
    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        match &self.server.failure {
            Some(failure) => doc.paragraph(safe!("The server {}. {}.", failure.cause, failure.fix)),
            None if self.dry_run => behaviour::plan(&mut doc, self, detail),
            None => behaviour::results(&mut doc, self, detail),
        }
        let notes = self.notes.iter().cloned().chain(findings::ignored(self.verdict.ignored));
        doc.list(detail.items(SHORT_NOTES, notes.map(|note| Item::new(Tone::Warning.of(note)))));
        if !self.dry_run {
            behaviour::fixes(&mut doc, &self.fixes, detail);
            readiness::show(&mut doc, &self.readiness, detail);
        }
        if let Some(hint) = see_the_rest(detail) {
            doc.paragraph(Tone::Muted.of(hint));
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
            let planned = number(self.tools.iter().filter(|tool| tool.skipped.is_none()).count());
            let calls = counted(self.results.len(), "call");
            return head.then(safe!("a run would make {} to {} of {}.", calls, planned, tools));
        }
        let called = number(self.tools.iter().filter(|tool| tool.called).count());
        let behaviour = match (&self.server.failure, self.grade.zip(self.score)) {
            (Some(failure), _) if failure.needs_auth => {
                "needs authentication, so no behaviour grade".into()
            }
            (Some(_), _) => "failed, so no behaviour grade".into(),
            (None, score) => {
                let score = score.map(|(graded, score)| (graded, percent(score)));
                graded("behaviour", score).then(safe!(" with {} of {} called", called, tools))
            }
        };
        let readiness = &self.readiness;
        let (assessed, parts) = (readiness.marks().count(), readiness.rows().count());
        let coverage = safe!(" with {} of {} parts assessed.", assessed, parts);
        let readiness = graded("readiness", readiness.grade.zip(readiness.score)).then(coverage);
        head.then(behaviour).then("; ").then(readiness)
    }
}

fn graded(what: &'static str, result: Option<(Grade, u32)>) -> Line {
    match result {
        Some((letter, score)) => {
            Line::from(safe!("{} ", what)).then(grade(letter)).then(safe!(" ({}/100)", score))
        }
        None => safe!("no {} grade,", what).into(),
    }
}
