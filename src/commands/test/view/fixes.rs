//! What to fix, on a scorecard.

use super::behaviour::NAME_CHARACTERS;
use super::readiness;
use crate::base::prose::number;
use crate::base::redact::{Safe, safe};
use crate::commands::test::report::{Fix, FixKind, Scorecard};
use crate::judge::rule::Severity;
use crate::render::common::last_lines;
use crate::render::doc::{Doc, Item, Tone};
use crate::render::{Detail, findings};

const SHORT_FIXES: usize = 6;
const SHORT_LOG_LINES: usize = 2;

/// Failed checks of readiness come after failed calls and high findings, and before the rest.
pub fn show(doc: &mut Doc, card: &Scorecard, detail: Detail) {
    let is_pressing = |fix: &Fix| fix.severity.is_none_or(|severity| severity == Severity::High);
    let (pressing, lesser) = card.fixes.split_at(card.fixes.partition_point(is_pressing));
    let items = |fixes: &[Fix]| Vec::from_iter(fixes.iter().map(|entry| fix(entry, detail)));
    let mut all = items(pressing);
    all.extend(readiness::failed_checks(&card.readiness).map(readiness::item));
    all.extend(items(lesser));
    let limit = detail.limit(SHORT_FIXES);
    let heading = match limit < all.len() {
        true => safe!("Fix first ({} of {})", limit, number(all.len())),
        false => "Fix first".into(),
    };
    doc.section(heading, all.into_iter().take(limit));
}

/// One fix, in the same layout as a finding.
fn fix(fix: &Fix, detail: Detail) -> Item {
    let label = match fix.kind {
        FixKind::FailsOnValidInput => Tone::Bad.of("fails on valid input"),
        FixKind::CrashesOnBadInput => Tone::Bad.of("crashes or hangs on bad input"),
        FixKind::Untestable => Tone::Warning.of("cannot be tested"),
        FixKind::Lint => fix.severity.map(findings::severity).unwrap_or_default(),
    };
    let rule = fix.rule.as_ref().map_or(":".into(), |rule| safe!(" {}", rule));
    let tool = fix.tool.as_ref().map(|name| name.cut(NAME_CHARACTERS));
    let more = (fix.count > 1).then(|| safe!("and {} more", number(fix.count - 1)));
    let about = Tone::Muted.of(Safe::join(tool.into_iter().chain(more), ", "));
    Item::new(label.then(Tone::Strong.of(rule)).then(" ").then(about))
        .detail(safe!("{}. Fix: {}.", fix.message.capitalized(), fix.fix.capitalized()))
        .verbatim(fix.stderr.as_ref().map(|log| last_lines(log, detail.limit(SHORT_LOG_LINES))))
}
