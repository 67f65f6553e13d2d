//! Servers by harness, those that were not listed, and every entry.

use indexmap::IndexSet;

use crate::base::group::grouped_by;
use crate::base::prose::{counted, harness_name, listed};
use crate::base::redact::{Safe, safe};
use crate::commands::installed::matrix::{label, table};
use crate::commands::lint::view::grade;
use crate::render::doc::{Item, Line, Tone};
use crate::render::page::{Fold, Page, Part};
use crate::report::installed::matrix::{Matrix, Row, Standing};
use crate::report::installed::{EntryRow, Installed, ServerRow, State};

pub fn matrix(page: &mut Page, report: &Installed, matrix: &Matrix) {
    let name = |row: &Row| {
        let identities: IndexSet<Safe> = row
            .servers
            .iter()
            .filter_map(|server| Some(server.identity.as_ref()?.cut(60)))
            .collect();
        let name = Tone::Strong.of(Safe::join(&row.names, ", "));
        let graded = row.servers.iter().filter_map(|server| server.grade).min();
        let graded = graded.map(|letter| Line::from(" ").then(grade(letter))).unwrap_or_default();
        let identities = identities.iter().map(|identity| safe!("\n{}", identity));
        name.then(graded).then(Tone::Muted.of(Safe::join(identities, "")))
    };
    page.heading("Servers");
    table(page, report, matrix, usize::MAX, name);
}

fn status_label(entry: &EntryRow) -> Line {
    label(Standing::of(entry))
}

/// What failed or does not load, and why. Entries with the same problem share an item.
pub fn not_listed(page: &mut Page, report: &Installed) {
    let has_problem = |entry: &&EntryRow| entry.failure().is_some() && entry.state != State::Merged;
    let mut alike = grouped_by(report.entries().filter(has_problem), |entry| {
        (!entry.enabled, entry.status, &entry.name, entry.failure(), &entry.stderr)
    });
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
