//! The layout of an `installed` report.

mod entries;
mod tables;

use crate::base::prose::{counted, listed};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Gate;
use crate::render::common::ESTIMATES;
use crate::render::doc::{Doc, Item, Tone};
use crate::render::page::Page;
use crate::render::{Detail, Format, Report, Sarif, findings};
use crate::report::installed::{HarnessRow, Installed};
use crate::report::rows::{self, Row};

/// With more tokens than this in every request, the report suggests `trim`.
const TRIM_HINT_TOKENS: usize = 4000;

impl Report for Installed {
    const FORMATS: &[Format] = &[
        Format::Text,
        Format::Markdown,
        Format::Json,
        Format::Sarif,
        Format::Html,
        Format::Ndjson,
    ];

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
        if !self.servers.is_empty() {
            tables::harnesses(&mut doc, self);
            doc.list(self.harnesses.values().flat_map(assumptions));
            tables::servers(&mut doc, self, detail);
            entries::sections(&mut doc, self, detail);
        }
        findings::section(&mut doc, &self.verdict.findings, &self.machine.folders, detail);
        if detail.is_all() {
            doc.section("What no file shows", self.harnesses.values().map(blind_spots));
        }
        if detail.is_all() || self.servers.is_empty() {
            let places = self.harnesses.values().filter_map(|row| searched(self, row));
            doc.section("Places searched", places);
        }
        footer(&mut doc, self, detail);
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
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

fn footer(doc: &mut Doc, report: &Installed, detail: Detail) {
    let in_empty_folder = report.harnesses.values().filter(|row| row.started_in_empty_folder);
    let in_empty_folder: Vec<Safe> = in_empty_folder.map(|row| row.name.clone()).collect();
    let explanation = "started in an empty folder, for lack of stored trust in this project \
                   (--allow-project lifts that).";
    let (launched, is_short) = (report.request.launch, !detail.is_all());
    let notes: usize = report.harnesses.values().map(|row| row.notes.len()).sum();
    let notes =
        if notes > 0 { safe!(", with {}", counted(notes, "note")) } else { Safe::default() };
    doc.note([
        launched.then(|| ESTIMATES.into()),
        (!launched && !report.gates().is_empty())
            .then(|| "Without --launch, no tool was checked.".into()),
        (!in_empty_folder.is_empty())
            .then(|| safe!("Servers of {} {}", listed(&in_empty_folder), explanation)),
        findings::ignored(report.verdict.ignored),
        is_short.then(|| "No file shows account connectors or command-line flags.".into()),
        (is_short && !report.servers.is_empty()).then(|| {
            safe!("`--verbose` shows the rest{}; `toolscore why NAME` explains one server.", notes)
        }),
        (is_short && report.harnesses.values().any(|row| row.tokens > Some(TRIM_HINT_TOKENS)))
            .then(|| "`toolscore trim --launch` says how to save tokens.".into()),
    ]);
}
