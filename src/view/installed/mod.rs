//! The layout of an `installed` report.

mod entries;
mod tables;

use super::findings;
use crate::fleet::rows::{self, Row};
use crate::prose::{counted, listed};
use crate::redact::{Safe, safe};
use crate::render::doc::{Doc, Item, Tone};
use crate::render::{self, Format, Report, Sarif};
use crate::report::installed::{HarnessRow, Installed};

impl Report for Installed {
    const FORMATS: &[Format] = &[
        Format::Text,
        Format::Markdown,
        Format::Json,
        Format::Sarif,
        Format::Html,
        Format::Ndjson,
    ];

    fn page(&self) -> Doc {
        super::page::installed::layout(self)
    }

    fn rows(&self) -> Option<Vec<Row>> {
        Some(rows::of_installed(self))
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        let project = self.machine.folders.project.clone();
        Some(Sarif { verdict: &self.verdict, project, subfolder: self.subfolder.clone() })
    }

    fn view(&self, verbose: bool) -> Doc {
        if verbose {
            return layout(self, Room::ALL);
        }
        let mut layouts = Room::SHRINKING.into_iter().map(|room| layout(self, room));
        layouts.find(render::fits_a_screen).unwrap_or_else(|| layout(self, Room::LEAST))
    }
}

/// How much of each list a report shows.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Room {
    entries: usize,
    failures: usize,
    stderr_lines: usize,
    kinds_of_finding: usize,
}

impl Room {
    const ALL: Self = Self::of(usize::MAX, usize::MAX, usize::MAX, usize::MAX);
    const SHRINKING: [Self; 4] =
        [Self::of(20, 5, 3, 5), Self::of(10, 4, 2, 3), Self::of(10, 3, 1, 2), Self::of(6, 2, 1, 1)];
    const LEAST: Self = Self::of(3, 1, 1, 1);

    const fn of(
        entries: usize,
        failures: usize,
        stderr_lines: usize,
        kinds_of_finding: usize,
    ) -> Self {
        Self { entries, failures, stderr_lines, kinds_of_finding }
    }
}

fn layout(report: &Installed, room: Room) -> Doc {
    let verbose = room == Room::ALL;
    let mut doc = Doc::default();
    doc.paragraph(Tone::Strong.of(&report.headline));
    if !report.servers.is_empty() {
        tables::harnesses(&mut doc, report);
        tables::servers(&mut doc, report, verbose);
        entries::sections(&mut doc, report, room);
    }
    let kinds = (!verbose).then_some(room.kinds_of_finding);
    findings::section(&mut doc, &report.verdict.findings, &report.machine.folders, kinds);
    if verbose {
        doc.section("What no file shows", report.harnesses.values().map(blind_spots));
    }
    if verbose || report.servers.is_empty() {
        doc.section(
            "Places searched",
            report.harnesses.values().filter_map(|row| searched(report, row)),
        );
    }
    doc.paragraph(Tone::Muted.of(footer(report, verbose)));
    findings::gates(&mut doc, &report.verdict);
    doc
}

fn blind_spots(row: &HarnessRow) -> Item {
    Item::new(safe!("{}: {}.", row.name, listed(&row.blind_spots))).details(&row.notes)
}

fn searched(report: &Installed, row: &HarnessRow) -> Option<Item> {
    let paths = row.searched.iter().map(|place| {
        safe!(
            "{}{}",
            report.machine.folders.short(&place.path),
            if place.found { " (found)" } else { "" }
        )
    });
    (!row.searched.is_empty())
        .then(|| Item::new(safe!("{}: {}", row.name, Safe::join(paths, ", "))))
}

fn footer(report: &Installed, verbose: bool) -> Safe {
    let moved = report.harnesses.values().filter(|row| row.started_in_empty_folder);
    let moved: Vec<Safe> = moved.map(|row| row.name.clone()).collect();
    let notes: usize = report.harnesses.values().map(|row| row.notes.len()).sum();
    let sentences = [
        report.request.launch.then(|| "Tokens are o200k_base estimates.".into()),
        (!report.request.launch && !report.verdict.gates.is_empty()).then(|| "Without --launch, no tool was checked.".into()),
        (!moved.is_empty()).then(|| {
            safe!("Servers of {} started in an empty folder, for lack of stored trust in this project (--allow-project lifts that).", listed(&moved))
        }),
        findings::ignored(&report.verdict),
        (!verbose).then(|| "No file shows account connectors or command-line flags.".into()),
        (!verbose && !report.servers.is_empty()).then(|| {
            let notes = if notes > 0 { safe!(", with {}", counted(notes, "note")) } else { Safe::default() };
            safe!("`--verbose` shows the rest{}; `toolscore why NAME` explains one server.", notes)
        }),
    ];
    Safe::join(sentences.into_iter().flatten(), " ")
}
