//! Turns a report's layout into one of the output formats.

pub mod common;
mod detail;
pub mod doc;
pub mod findings;
pub mod fixes;
mod html;
mod markdown;
pub mod page;
mod sarif;
mod text;

use clap::ValueEnum;
use serde::Serialize;

pub use detail::Detail;
pub use sarif::Sarif;

use self::doc::Block;
use crate::base::error::{Error, Exit, Result};
use crate::base::output::{FILE_SCREEN, Screen, Sink};
use crate::base::redact::Safe;
use crate::judge::policy::Gate;
use crate::report::rows::Row;
use doc::Doc;
use page::Page;

const WIDE_SCREEN: Screen = Screen { width: 400, ..FILE_SCREEN };

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "md")]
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
    /// The most lines on a terminal beside its tables, where a screen's worth would be too many.
    const PROSE_LINES: usize = usize::MAX;

    /// The layout for people. If it leaves something out, it says how to see the rest.
    fn view(&self, detail: Detail) -> Doc;

    /// What follows every layout for people, and is never shortened.
    fn appendix(&self) -> Doc {
        Doc::default()
    }

    /// The layout for HTML, which shows everything.
    fn page(&self) -> Page {
        Page::default().followed_by(self.view(Detail::All))
    }

    /// The rows for NDJSON, if the report has that format.
    fn rows(&self) -> Option<Vec<Row>> {
        None
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        None
    }

    fn gates(&self) -> &[Gate] {
        &[]
    }

    fn exit(&self) -> Exit {
        Gate::exit(self.gates())
    }
}

pub fn write(sink: &mut Sink, report: &impl Report, format: Format, verbose: bool) -> Result<()> {
    if format == Format::Json {
        #[allow(clippy::disallowed_methods, reason = "this is a report")]
        return sink.write_json(report);
    }
    sink.write(&render(report, format, verbose, sink.screen()).ok_or_else(no_such_format)?)
}

/// `None` if the report has no such format, and for JSON, which only [`write`] gives.
pub fn render(report: &impl Report, format: Format, verbose: bool, screen: Screen) -> Option<Safe> {
    let detail = if verbose { Detail::All } else { Detail::USUAL };
    let appendix = report.appendix();
    Some(marked_up(match format {
        Format::Text if verbose => text::render(&report.view(detail).followed_by(appendix), screen),
        Format::Text if appendix.blocks.is_empty() => one_screen(report, screen),
        Format::Text => one_screen(report, screen) + "\n" + &text::render(&appendix, screen),
        Format::Markdown => markdown::render(&report.view(detail).followed_by(appendix)),
        Format::Json => return None,
        Format::Html => html::render(&report.page().followed_by(appendix)),
        Format::Ndjson => return Some(ndjson(&report.rows()?)),
        Format::Sarif => format!("{:#}\n", report.sarif()?.to_json()),
    }))
}

pub fn no_such_format() -> Error {
    Error::new(
        "this command has no report in the format that --out implies",
        "Choose one with --format",
    )
}

/// The fullest layout that fits.
fn one_screen<R: Report>(report: &R, screen: Screen) -> String {
    let fitting = |detail| {
        let doc = report.view(detail);
        let prose = doc.blocks.iter().filter(|block| !matches!(block, Block::Table(_)));
        let is_short = screen.lines == FILE_SCREEN.lines
            || R::PROSE_LINES >= screen.lines
            || text::render_blocks(prose, screen).lines().count() <= R::PROSE_LINES;
        let text = is_short.then(|| text::render(&doc, screen));
        text.filter(|text| text.lines().count() <= screen.lines)
    };
    let fullest = [10, 8, 6, 4, 2, 1].map(Detail::Tenths).into_iter().find_map(fitting);
    fullest.unwrap_or_else(|| text::render(&report.view(Detail::LEAST), screen))
}

pub fn ndjson(rows: &[Row]) -> Safe {
    let lines = rows.iter().filter_map(|row| Some(serde_json::to_string(row).ok()? + "\n"));
    marked_up(lines.collect())
}

/// Plain text with long lines, for a model or a log.
pub fn unwrapped(doc: &Doc) -> Safe {
    marked_up(text::render(doc, WIDE_SCREEN))
}

#[allow(clippy::disallowed_methods, reason = "a renderer adds only its own markup to a report")]
fn marked_up(text: String) -> Safe {
    Safe::assembled(text)
}
