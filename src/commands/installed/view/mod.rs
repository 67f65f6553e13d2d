//! The layout of an `installed` report: the matrix and what to do next, and with `--verbose` the rest.

mod entries;
mod tables;

use super::matrix::short_name;
use super::next_steps;
use crate::base::prose::listed;
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Gate;
use crate::render::doc::{Doc, Item, Tone};
use crate::render::page::Page;
use crate::render::{Detail, Format, Report, Sarif, findings, fixes};
use crate::report::installed::matrix::Matrix;
use crate::report::installed::{HarnessRow, Installed};
use crate::report::rows::{self, Row};

/// A short report shows at most this many rows of the matrix.
const MAX_ROWS: usize = 30;

impl Report for Installed {
    const FORMATS: &[Format] = &[
        Format::Text,
        Format::Markdown,
        Format::Json,
        Format::Sarif,
        Format::Html,
        Format::Ndjson,
    ];

    /// With ten servers, that makes 32 lines.
    const PROSE_LINES: usize = 17;

    fn appendix(&self) -> Doc {
        fixes::section(self.fixes.as_ref(), &self.machine.folders)
    }

    fn page(&self) -> Page {
        super::page::layout(self)
    }

    fn rows(&self) -> Option<Vec<Row>> {
        Some(rows::of_installed(self))
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        let project = self.machine.folders.project.clone();
        Some(Sarif { verdict: &self.verdict, project, subfolder: self.subfolder.clone() })
    }

    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        let matrix = Matrix::of(self);
        // The rows give way last, and only to keep the report on one screen.
        let rows = if detail.is_all() { usize::MAX } else { detail.limit(100).min(MAX_ROWS) };
        super::matrix::table(&mut doc, self, &matrix, rows, |row| short_name(row).into());
        let mut steps = next_steps::all(self, &matrix);
        steps.truncate(detail.limit(next_steps::SHOWN).min(next_steps::SHOWN));
        doc.steps("Do next", steps);
        if detail.is_all() {
            details(&mut doc, self);
        }
        if detail.is_all() || self.servers.is_empty() {
            let places = self.harnesses.values().filter_map(|row| searched(self, row));
            doc.section("Places searched", places);
        }
        footer(&mut doc, self, &matrix, detail);
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
}

/// All that only `--verbose` shows.
fn details(doc: &mut Doc, report: &Installed) {
    if !report.servers.is_empty() {
        tables::harnesses(doc, report);
        doc.list(report.harnesses.values().flat_map(assumptions));
        tables::servers(doc, report);
        entries::sections(doc, report);
    }
    findings::section(doc, &report.verdict.findings, &report.machine.folders, Detail::All);
    doc.section("What no file shows", report.harnesses.values().map(blind_spots));
    let in_empty_folder = report.harnesses.values().filter(|row| row.started_in_empty_folder);
    let in_empty_folder: Vec<Safe> = in_empty_folder.map(|row| row.name.clone()).collect();
    let cause = "for lack of stored trust in this project (--allow-project lifts that)";
    doc.note([(!in_empty_folder.is_empty()).then(|| {
        safe!("Servers of {} started in an empty folder, {}.", listed(&in_empty_folder), cause)
    })]);
}

fn assumptions(row: &HarnessRow) -> impl Iterator<Item = Item> {
    row.assumptions
        .iter()
        .map(|sentence| Item::new(Tone::Muted.of(safe!("{}: {}", row.name, sentence))))
}

fn blind_spots(row: &HarnessRow) -> Item {
    Item::new(safe!("{}: {}.", row.name, listed(&row.blind_spots))).details(&row.notes)
}

fn searched(report: &Installed, row: &HarnessRow) -> Option<Item> {
    let paths = row.searched.iter().map(|place| {
        let found = if place.found { " (found)" } else { "" };
        safe!("{}{}", report.machine.folders.short(&place.path), found)
    });
    (!row.searched.is_empty())
        .then(|| Item::new(safe!("{}: {}", row.name, Safe::join(paths, ", "))))
}

fn footer(doc: &mut Doc, report: &Installed, matrix: &Matrix, detail: Detail) {
    let is_short = !detail.is_all();
    let doubts = matrix.columns.iter().map(|column| column.harness).flat_map(|harness| {
        let sentences = harness.unusual_assumptions.iter().filter(move |_| is_short);
        sentences.map(|sentence| Some(safe!("{}: {}", harness.name, sentence)))
    });
    doc.note(
        doubts.chain([
            (!report.request.launch && !report.gates().is_empty())
                .then(|| "Without --launch, no tool was checked.".into()),
            findings::ignored(report.verdict.ignored),
            fixes::hint(report.fixes.as_ref()),
            (is_short && !report.servers.is_empty()).then(|| {
                "`toolscore why NAME` explains one server; `--verbose` shows the rest.".into()
            }),
        ]),
    );
}
