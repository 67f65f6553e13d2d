//! The parts of readiness on a scorecard, and the checks behind them.

use crate::base::redact::{Safe, safe};
use crate::commands::test::part::{Check, CheckOutcome, Part};
use crate::commands::test::readiness::{PartRow, Readiness};
use crate::render::Detail;
use crate::render::doc::{Column, Doc, Item, Line, Tone};

const SHORT_CHECKS: usize = 10;

pub fn show(doc: &mut Doc, readiness: &Readiness, detail: Detail) {
    let assessed = || readiness.rows().filter_map(|row| Some((row.name, row.part?)));
    if assessed().next().is_none() {
        return;
    }
    doc.heading(match readiness.grade.zip(readiness.score) {
        Some((grade, score)) => safe!("Readiness: {} ({}/100)", grade.letter(), score),
        None => "Readiness".into(),
    });
    let numbers = ["Score", "Weight"].map(Column::number);
    let columns = [Column::text("Part")].into_iter().chain(numbers).chain([Column::text("Checks")]);
    doc.table(columns.collect(), readiness.rows().map(row));
    if readiness.grade.is_none() {
        doc.paragraph("Under half of the weight was assessed. A grade needs the server's tools.");
    }
    if detail.is_all() {
        return assessed().for_each(|(name, part)| doc.section(name, part.checks.iter().map(item)));
    }
    let with = |outcome| assessed().flat_map(move |(_, part)| part.with(outcome));
    doc.list(detail.items(SHORT_CHECKS, with(CheckOutcome::NotRun).map(item)));
    let facts = with(CheckOutcome::ShownOnly).filter(|check| check.id.as_str() != "lint-grade");
    let facts = Safe::join(facts.map(|check| safe!("{}: {}", check.id, check.detail)), "; ");
    if !facts.is_empty() && detail != Detail::LEAST {
        doc.paragraph(Tone::Muted.of(safe!("Not scored: {}.", facts)));
    }
}

pub fn failed_checks(readiness: &Readiness) -> impl Iterator<Item = &Check> {
    readiness.rows().filter_map(|row| row.part).flat_map(|part| part.with(CheckOutcome::Failed))
}

fn row(PartRow { name, part, weight }: PartRow) -> Vec<Line> {
    let Some((part, score)) = part.and_then(|part| Some((part, part.score?))) else {
        let hint = if name == "Support" && part.is_none() { "; add `--repo`" } else { "" };
        let why = Tone::Muted.of(safe!("not assessed, so left out{}", hint));
        return vec![name.into(), "-".into(), safe!("{}", weight).into(), why];
    };
    vec![name.into(), safe!("{}", score).into(), safe!("{}", weight).into(), summary(part).into()]
}

fn summary(part: &Part) -> Safe {
    let passed = part.with(CheckOutcome::Passed).count();
    match passed + part.with(CheckOutcome::Failed).count() {
        0 => Safe::join(part.checks.iter().map(|check| &check.detail), "; "),
        scored => safe!("{} of {} passed", passed, scored),
    }
}

pub fn item(check: &Check) -> Item {
    let outcome = match check.outcome {
        CheckOutcome::Passed => Tone::Good.of("passed"),
        CheckOutcome::Failed => Tone::Bad.of("failed"),
        CheckOutcome::NotRun => Tone::Warning.of("not run"),
        CheckOutcome::ShownOnly => Tone::Muted.of("not scored"),
    };
    let fix =
        check.fix.as_ref().map(|fix| safe!(" Fix: {}.", fix.capitalized())).unwrap_or_default();
    let head = outcome.then(" ").then(Tone::Strong.of(&check.id));
    Item::new(head.then(safe!(": {}.{}", check.detail, fix)))
}
