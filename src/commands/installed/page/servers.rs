//! Servers by harness, those that were not listed, and every entry.

use indexmap::IndexMap;

use crate::base::prose::estimate;
use crate::base::prose::{counted, harness_name, listed, number};
use crate::base::redact::{Safe, safe};
use crate::commands::lint::view::grade;
use crate::render::doc::{Column, Item, Line, Tone};
use crate::render::page::{Fold, Page, Part};
use crate::report::installed::{EntryRow, Installed, ServerRow, State, Status};

pub fn matrix(page: &mut Page, report: &Installed) {
    page.heading("Servers");
    page.paragraph(Tone::Muted.of(match report.request.launch {
        true => "Each server's tokens with all its tools loaded. A dash means not configured.",
        false => "What becomes of each server in each harness. A dash means not configured.",
    }));
    let is_used = |id: &Safe| report.entries().any(|entry| entry.harness == *id);
    let harnesses: IndexMap<_, _> = report.harnesses.iter().filter(|(id, _)| is_used(id)).collect();
    let columns = ["Server", "Grade"].map(Column::text).into_iter();
    let row = |server: &ServerRow| {
        let identity = server.identity.iter().map(|identity| safe!("\n{}", identity.cut(60)));
        let name = Tone::Strong.of(&server.name).then(Tone::Muted.of(Safe::join(identity, "")));
        let graded = match server.grade.zip(server.score) {
            Some((letter, score)) => grade(letter).then(Tone::Muted.of(safe!("\u{a0}{}", score))),
            None => Tone::Muted.of("?"),
        };
        [name, graded].into_iter().chain(harnesses.keys().map(|id| cell(server, id))).collect()
    };
    let columns = columns.chain(harnesses.values().map(|row| Column::number(&row.name))).collect();
    page.table(columns, report.servers.iter().map(row));
}

fn cell(server: &ServerRow, harness: &Safe) -> Line {
    let here = server.configured_in.iter().filter(|entry| entry.harness == *harness);
    let loading: Vec<&EntryRow> = here.clone().filter(|entry| entry.enabled).collect();
    let Some(worst) =
        loading.iter().copied().max_by_key(|entry| entry.status).or(here.clone().next())
    else {
        return Tone::Muted.of("–");
    };
    let sum = |count: fn(&EntryRow) -> Option<usize>| {
        loading.iter().map(|entry| count(entry)).sum::<Option<usize>>().filter(|_| worst.enabled)
    };
    let line = match sum(|entry| entry.tokens_if_all_loaded).zip(sum(|entry| entry.tools)) {
        Some((tokens, tools)) => Tone::Strong
            .of(estimate(tokens))
            .then(Tone::Muted.of(safe!("\n{}", counted(tools, "tool")))),
        None => status_label(worst),
    };
    match loading.len() {
        0 | 1 => line,
        copies => line.then(Tone::Warning.of(safe!("\n{} copies", number(copies)))),
    }
}

fn status_label(entry: &EntryRow) -> Line {
    match (entry.state, entry.status) {
        (State::Invalid | State::Unread, _) => Tone::Bad.of(entry.state.word()),
        (State::Pending | State::Blocked | State::Unknown, _) if !entry.enabled => {
            Tone::Warning.of(entry.state.word())
        }
        _ if !entry.enabled => Tone::Muted.of(entry.state.word()),
        _ if entry.fails() => Tone::Bad.of("fails"),
        (_, Status::NeedsAuth) => Tone::Warning.of("needs authentication"),
        (_, Status::Skipped) => Tone::Warning.of("skipped"),
        (_, Status::NotLaunched) if entry.reason.is_some() => Tone::Warning.of("would be skipped"),
        _ => Tone::Good.of("loads"),
    }
}

/// What failed or does not load, and why. Entries with the same problem share an item.
pub fn not_listed(page: &mut Page, report: &Installed) {
    let mut alike: IndexMap<_, Vec<&EntryRow>> = IndexMap::new();
    let has_problem = |entry: &&EntryRow| entry.failure().is_some() && entry.state != State::Merged;
    for entry in report.entries().filter(has_problem) {
        let key = (!entry.enabled, entry.status, &entry.name, entry.failure(), &entry.stderr);
        alike.entry(key).or_default().push(entry);
    }
    alike.sort_by_key(|&(is_unloaded, status, ..), _| (is_unloaded, status));
    let item = |entries: Vec<&EntryRow>| {
        let first = entries[0];
        let places: Vec<Safe> = entries.iter().map(|entry| place(report, entry)).collect();
        let head = Tone::Strong.of(&first.name).then(" ").then(status_label(first));
        let fix = first.fix.as_ref().map(|fix| Tone::Good.of("Fix: ").then(safe!("{}.", fix)));
        Item::new(head.then(Tone::Muted.of(safe!(" in {}", listed(&places)))))
            .details(first.failure().map(|reason| safe!("{}.", reason.capitalized())))
            .details(fix)
            .verbatim(first.log())
    };
    page.section("Failed or not loaded", alike.into_values().map(item));
}

pub fn entries(page: &mut Page, report: &Installed) {
    if report.servers.is_empty() {
        return;
    }
    let item = |entry: &EntryRow| {
        let about = safe!(" in {}, {} scope", place(report, entry), entry.scope.word());
        let head = Tone::Strong.of(&entry.name).then(" ").then(status_label(entry));
        Item::new(head.then(Tone::Muted.of(about))).verbatim(entry.command.clone())
    };
    let fold = |server: &ServerRow| {
        let count = safe!(" · {}", counted(server.configured_in.len(), "entry"));
        Fold {
            head: Tone::Strong.of(listed(&server.names)).then(Tone::Muted.of(count)),
            open: false,
            items: server.configured_in.iter().map(item).collect(),
        }
    };
    page.heading("Configuration");
    page.paragraph(Tone::Muted.of("Where each server is defined, and what it runs or contacts."));
    page.blocks.push(Part::Folds(report.servers.iter().map(fold).collect()));
}

fn place(report: &Installed, entry: &EntryRow) -> Safe {
    let file = report.machine.folders.line(&entry.config_path, entry.line);
    safe!("{} ({})", harness_name(&entry.harness), file)
}
