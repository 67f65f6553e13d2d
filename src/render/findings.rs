//! Findings and gates, alike in every command.

use super::Detail;
use super::doc::{Block, Doc, Item, Line, Tone};
use crate::base::group::grouped_by;
use crate::base::place::Folders;
use crate::base::prose::{counted, number};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::{Finding, Gate, GateKind, Outcome};
use crate::judge::rule::Severity;
use crate::judge::rules;

/// Lists one finding of each of the first few rules or, in full detail, every finding.
pub fn section(doc: &mut Doc, all: &[Finding], folders: &Folders, detail: Detail) {
    if detail.is_all() {
        return doc.section("Findings", all.iter().map(|finding| item(finding, 0, folders)));
    }
    let groups = to_fix_first(all);
    let high = groups.iter().filter(|group| group[0].severity == Severity::High).count();
    let first = groups.into_iter().take(detail.limit(high.clamp(5, 10)));
    let items = first.map(|group| item(group[0], group.len() - 1, folders));
    doc.section(safe!("Fix first ({})", tally(all)), items);
}

/// Groups the findings by rule, and orders the groups. High findings come first, and are split
/// where their fixes differ. Then comes what the reader can fix in a config, and last what only a
/// server's author can fix.
pub fn to_fix_first(all: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups = Vec::new();
    for group in Finding::ranked(all) {
        let is_high = group[0].severity == Severity::High;
        let is_authors = rules::group_of(group[0].rule.as_str()).is_some_and(|set| set.for_authors);
        // The registry lists the rules that stop a harness first, so its order is used.
        let place =
            is_high.then(|| rules::all().position(|rule| rule.id == group[0].rule.as_str()));
        let by_fix = grouped_by(group, |finding| is_high.then_some(&finding.fix));
        let rank = |turn| (!is_high, is_authors && !is_high, turn, place);
        groups.extend(by_fix.into_values().enumerate().map(|(turn, same)| (rank(turn), same)));
    }
    groups.sort_by_key(|(rank, _)| *rank);
    groups.into_iter().map(|(_, group)| group).collect()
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
    let shared = (!finding.also_in.is_empty())
        .then(|| safe!("also in {}", counted(finding.also_in.len(), "other tool")));
    let more = (alike > 0).then(|| safe!("and {} more like it", number(alike)));
    let about = Some(subject)
        .filter(|it| !it.is_empty())
        .into_iter()
        .chain(place)
        .chain(shared)
        .chain(more);
    let head = severity(finding.severity).then(" ").then(Tone::Strong.of(&finding.rule));
    Item::new(head.then(" ").then(Tone::Muted.of(Safe::join(about, ", ")))).detail(advice(finding))
}

/// What is wrong, and the fix.
pub fn advice(finding: &Finding) -> Safe {
    safe!("{}. Fix: {}.", finding.message.capitalized(), finding.fix)
}

/// "2 high, 1 low".
pub fn tally(findings: &[Finding]) -> Safe {
    let levels = [Severity::High, Severity::Medium, Severity::Low, Severity::Info];
    let counts = levels
        .map(|level| (findings.iter().filter(|found| found.severity == level).count(), level));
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
        let head = Line::from(safe!("Gate {} ", flag)).then(outcome);
        Item::new(head.then(safe!(": {}.", gate.detail)))
    }));
}
