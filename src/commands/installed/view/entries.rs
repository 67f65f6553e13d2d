//! The entries without a tool list: those that a launch would start, that were not listed, and
//! that do not load.

use indexmap::IndexSet;

use crate::base::group::grouped_by;
use crate::base::prose::{harness_name, some_of};
use crate::base::redact::{Safe, safe};
use crate::render::doc::{Doc, Item, Tone};
use crate::report::installed::{EntryRow, Installed, State, Status, Transport};

pub fn sections(doc: &mut Doc, report: &Installed) {
    let waiting = |entry: &EntryRow| {
        entry.enabled && entry.status == Status::NotLaunched && entry.reason.is_none()
    };
    let local = |entry: &EntryRow| entry.transport == Some(Transport::Stdio);
    let starts = would_start(report, |entry| waiting(entry) && local(entry));
    doc.section("`--launch` would start", starts);
    let contacts = would_start(report, |entry| waiting(entry) && !local(entry));
    doc.section("`--launch --remote` would contact", contacts);
    doc.section("Failed or skipped", not_listed(report));
    doc.section("Configured but not loaded", not_loaded(report));
}

/// One item for each command, however many files name it.
fn would_start(report: &Installed, wanted: impl Fn(&EntryRow) -> bool) -> Vec<Item> {
    let item = |entries: Vec<&EntryRow>| {
        let first = entries[0];
        let files: IndexSet<Safe> =
            entries.iter().map(|entry| report.machine.folders.short(&entry.config_path)).collect();
        let command = first.command.clone().unwrap_or_default().cut(120);
        let head = Tone::Strong.of(first.name.cut(60)).then(safe!(": `{}` ", command));
        Item::new(head.then(Tone::Muted.of(safe!("from {}", Safe::join(files, ", ")))))
    };
    let by_command =
        grouped_by(report.entries().filter(|entry| wanted(entry)), |entry| &entry.command);
    by_command.into_values().map(item).collect()
}

/// Entries with the same problem share an item.
fn not_listed(report: &Installed) -> Vec<Item> {
    let failing = report.entries().filter(|entry| entry.enabled && entry.failure().is_some());
    let mut alike = grouped_by(failing, |entry| {
        let server =
            matches!(entry.status, Status::Failed | Status::NeedsAuth).then_some(&entry.name);
        (entry.status, server, entry.failure(), &entry.evidence)
    });
    alike.sort_by_key(|&(status, ..), _| status);
    let item = |entries: Vec<&EntryRow>| {
        let first = entries[0];
        let distinct = |part: fn(&EntryRow) -> Safe| {
            let parts: IndexSet<Safe> = entries.iter().copied().map(part).collect();
            some_of(&Vec::from_iter(parts), 10)
        };
        let what = match first.status {
            _ if first.fails() => Tone::Bad.of("fails"),
            Status::Failed => Tone::Bad.of("failed"),
            Status::NeedsAuth => Tone::Warning.of("needs authentication"),
            Status::NotLaunched => Tone::Warning.of("would be skipped by toolscore"),
            Status::Skipped | Status::Listed => Tone::Warning.of("skipped by toolscore"),
        };
        let place = report.machine.folders.line(&first.config_path, first.line);
        let head = Tone::Strong.of(distinct(|entry| entry.name.cut(60))).then(" ").then(what);
        let harnesses = distinct(|entry| harness_name(&entry.harness));
        let stderr = first.evidence.clone().or(first.stderr.clone());
        Item::new(head.then(safe!(" in {} ({}): {}", harnesses, place, explanation(first))))
            .verbatim(stderr)
    };
    alike.into_values().map(item).collect()
}

fn explanation(entry: &EntryRow) -> Safe {
    let reason = entry.failure().into_iter().map(|reason| safe!("{}.", reason));
    Safe::join(reason.chain(entry.fix.iter().map(|fix| safe!("Fix: {}.", fix))), " ")
}

fn not_loaded(report: &Installed) -> Vec<Item> {
    let item = |entry: &EntryRow| {
        let place = report.machine.folders.line(&entry.config_path, entry.line);
        let harness = harness_name(&entry.harness);
        let state = entry.state.word();
        let rest = safe!(" in {} ({}) is {}: {}", harness, place, state, explanation(entry));
        Item::new(Tone::Strong.of(&entry.name).then(rest))
    };
    let unloaded = report.entries().filter(|entry| !entry.enabled && entry.state != State::Merged);
    unloaded.map(item).collect()
}
