//! Findings and gates, alike in every command.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::place::Folders;
use crate::policy::{Finding, Gate, GateKind, Outcome};
use crate::prose::{counted, number};
use crate::redact::{Safe, safe};
use crate::render::Room;
use crate::render::doc::{Block, Doc, Item, Line, Tone};
use crate::rules::Severity;

/// One finding of each of the first few rules, or with room for all, every finding.
pub fn section(doc: &mut Doc, all: &[Finding], folders: &Folders, room: Room) {
    if room.is_all() {
        return doc.section("Findings", all.iter().map(|finding| item(finding, 0, folders)));
    }
    let first = ranked(all).into_iter().take(room.limit(5));
    doc.section(
        safe!("Fix first ({})", tally(all)),
        first.map(|it| item(it[0], it.len() - 1, folders)),
    );
}

pub fn severity(severity: Severity) -> Line {
    let tone = match severity {
        Severity::High => Tone::Bad,
        Severity::Medium => Tone::Warning,
        Severity::Low | Severity::Info => Tone::Muted,
    };
    tone.of(severity.word())
}

/// One finding: severity, rule and place, then the message and the fix. `alike` counts the others
/// that it stands for.
pub fn item(finding: &Finding, alike: usize, folders: &Folders) -> Item {
    let place = finding.path.as_ref().map(|path| match (finding.line, finding.column) {
        (Some(line), Some(column)) => safe!("{}:{}:{}", folders.short(path), line, column),
        (line, _) => folders.line(path, line),
    });
    let subject =
        Safe::join(finding.server.iter().chain(&finding.tool).map(|name| name.cut(60)), "/");
    let more = (alike > 0).then(|| safe!("and {} more", number(alike)));
    let about = Some(subject).filter(|it| !it.is_empty()).into_iter().chain(place).chain(more);
    let head = severity(finding.severity).then(" ").then(Tone::Strong.of(&finding.rule));
    Item::new(head.then(" ").then(Tone::Muted.of(Safe::join(about, ", ")))).detail(safe!(
        "{}. Fix: {}.",
        finding.message.capitalized(),
        finding.fix
    ))
}

/// The findings of each rule and severity together: the most severe first, then in the order given.
pub fn ranked(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in findings {
        groups.entry((&finding.rule, finding.severity)).or_default().push(finding);
    }
    groups.sort_by_key(|(_, severity), _| Reverse(*severity));
    groups.into_values().collect()
}

/// "2 high, 1 low".
pub fn tally(findings: &[Finding]) -> Safe {
    let levels = [Severity::High, Severity::Medium, Severity::Low, Severity::Info];
    let counts =
        levels.map(|level| (findings.iter().filter(|it| it.severity == level).count(), level));
    let present = counts.into_iter().filter(|(count, _)| *count > 0);
    Safe::join(present.map(|(count, level)| safe!("{} {}", number(count), level.word())), ", ")
}

/// "The policy ignored 2 findings.", if it did.
pub fn ignored(count: usize) -> Option<Safe> {
    (count > 0).then(|| safe!("The policy ignored {}.", counted(count, "finding")))
}

pub fn gates(doc: &mut Doc<impl From<Block>>, gates: &[Gate]) {
    doc.list(gates.iter().map(|gate| {
        let flag = match gate.gate {
            GateKind::FailOn => "--fail-on",
            GateKind::FailUnder => "--fail-under",
            GateKind::MaxTokens => "--max-tokens",
        };
        let outcome = match gate.outcome {
            Outcome::Passed => Tone::Good.of("passed"),
            Outcome::Unjudged => Tone::Warning.of("could not be judged"),
            Outcome::Failed => Tone::Bad.of("failed"),
        };
        Item::new(
            Line::from(safe!("Gate {} ", flag)).then(outcome).then(safe!(": {}.", gate.detail)),
        )
    }));
}
