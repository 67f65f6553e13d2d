//! Turns a report into one of the output formats.

pub mod doc;
mod html;
mod markdown;
mod sarif;
mod text;

use clap::ValueEnum;
use serde::Serialize;

use crate::fleet::rows::Row;
use crate::output::Screen;
use crate::redact::Safe;
use doc::Doc;
pub use sarif::Sarif;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Sarif,
    Html,
    Ndjson,
}

impl Format {
    pub const BASIC: &[Self] = &[Self::Text, Self::Markdown, Self::Json, Self::Html];
    pub const WITH_FINDINGS: &[Self] =
        &[Self::Text, Self::Markdown, Self::Json, Self::Sarif, Self::Html];
}

/// A command's result. Its fields hold no text but [`Safe`].
pub trait Report: Serialize {
    const FORMATS: &[Format] = Format::BASIC;

    /// The layout for people. Without `verbose` it is short, and says how to see the rest.
    fn view(&self, verbose: bool) -> Doc;

    /// The layout for HTML, which has room for everything.
    fn page(&self) -> Doc {
        self.view(true)
    }

    /// The rows of the flat format.
    fn rows(&self) -> Option<Vec<Row>> {
        None
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        None
    }
}

/// `None` if the report has no such format.
#[allow(clippy::disallowed_methods, reason = "a renderer adds only its own markup to a report")]
pub fn render(report: &impl Report, format: Format, verbose: bool, screen: Screen) -> Option<Safe> {
    Some(Safe::assembled(match format {
        Format::Text => text::render(&report.view(verbose), screen),
        Format::Markdown => markdown::render(&report.view(verbose)),
        Format::Json => serde_json::to_string_pretty(report).ok()? + "\n",
        Format::Html => html::render(&report.page()),
        Format::Ndjson => return Some(ndjson(&report.rows()?)),
        Format::Sarif => format!("{:#}\n", report.sarif()?.to_json()),
    }))
}

#[allow(clippy::disallowed_methods, reason = "a renderer adds only its own markup to a report")]
pub fn ndjson(rows: &[Row]) -> Safe {
    let lines = rows.iter().filter_map(|row| Some(serde_json::to_string(row).ok()? + "\n"));
    Safe::assembled(lines.collect())
}

/// Plain text with long lines, since wrapping only costs a model tokens.
#[allow(clippy::disallowed_methods, reason = "a renderer adds only its own markup to a report")]
pub fn for_model(doc: &Doc) -> Safe {
    Safe::assembled(text::render(doc, Screen { width: 400, color: false }))
}

/// Whether it takes at most 60 lines in a narrow terminal.
pub fn fits_a_screen(doc: &Doc) -> bool {
    text::render(doc, Screen { width: 80, color: false }).lines().count() <= 60
}
