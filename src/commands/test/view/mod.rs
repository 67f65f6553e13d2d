//! The layout of a scorecard.

mod behaviour;
mod fixes;
mod readiness;

use std::collections::HashSet;

use super::behaviour::percent;
use super::cases::CaseKind;
use super::outcome::CaseOutcome;
use super::report::{CaseResult, Scorecard};
use crate::base::prose::{counted, number};
use crate::base::redact::{Safe, safe};
use crate::commands::lint::view::grade;
use crate::judge::policy::Gate;
use crate::judge::rule::Severity;
use crate::render::common::see_the_rest;
use crate::render::doc::{Doc, Item, Line, Tone};
use crate::render::{Detail, Report, findings};

const SHORT_NOTES: usize = 5;

impl Report for Scorecard {
    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        if let Some(failure) = &self.server.failure {
            doc.paragraph(safe!("The server {}. {}.", failure.cause, failure.fix));
        }
        let notes = self.notes.iter().cloned().chain(findings::ignored(self.verdict.ignored));
        doc.list(detail.items(SHORT_NOTES, notes.map(|note| Item::new(Tone::Warning.of(note)))));
        if self.dry_run {
            behaviour::plan(&mut doc, self, detail);
        } else {
            fixes::show(&mut doc, self, detail);
            behaviour::results(&mut doc, self, detail);
            readiness::show(&mut doc, &self.readiness, detail);
        }
        doc.note([see_the_rest(detail)]);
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
        let graded = self.grade.zip(self.score).map(|(letter, score)| {
            let coverage = safe!(" ({}/100), with {} of {} called.", percent(score), called, tools);
            Line::from(" Grade ").then(grade(letter)).then(coverage)
        });
        head.then(self.verdict_in_words()).then(".").then(graded.unwrap_or_default())
    }

    /// The worst that was found.
    fn verdict_in_words(&self) -> Line {
        let tools_with = |is_wanted: &dyn Fn(&CaseResult) -> bool| {
            let failed =
                self.results.iter().filter(|result| result.has_failed() && is_wanted(result));
            HashSet::<&Safe>::from_iter(failed.map(|result| &result.tool)).len()
        };
        let too_large = tools_with(&|result| result.judged.outcome == CaseOutcome::TooLarge);
        let failing = tools_with(&|result| {
            result.kind == CaseKind::Valid && result.judged.outcome != CaseOutcome::TooLarge
        });
        let fragile = tools_with(&|result| result.kind == CaseKind::Edge);
        let open = self.fixes.len() + readiness::failed_checks(&self.readiness).count();
        let not_ready = |what: &'static str, count: usize| {
            Tone::Bad.of("not ready").then(safe!(", with {} {}", counted(count, "tool"), what))
        };
        match &self.server.failure {
            Some(failure) if failure.needs_auth => {
                Tone::Warning.of("not tested").then(", since it needs authentication")
            }
            Some(_) => Tone::Bad.of("does not work"),
            None if failing > 0 => not_ready("failing on valid input", failing),
            None if too_large > 0 => not_ready("returning more than harnesses pass on", too_large),
            None if fragile > 0 => not_ready("crashing or hanging on bad input", fragile),
            None if self.fixes.iter().any(|fix| fix.severity == Some(Severity::High)) => {
                Tone::Bad.of("not ready").then(", with a high finding")
            }
            None if self.grade.is_none() => {
                Tone::Warning.of("not tested").then(", since no tool was called")
            }
            None if open > 0 => {
                Tone::Good.of("works").then(safe!(", with {} to fix", counted(open, "thing")))
            }
            None => Tone::Good.of("works"),
        }
    }
}
