//! The flags that say how and where a report goes.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::{Error, Exit, Result};
use crate::output;
use crate::render::{Format, Report, render};

/// `R` is the command's report, which decides the formats on offer.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs<R: Report> {
    /// The report's format [default: by the ending of --out, else text]
    #[arg(long, value_parser = formats(R::FORMATS))]
    format: Option<Format>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the report to FILE, readable by you alone
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show everything instead of a summary
    #[arg(long, short)]
    verbose: bool,
    #[arg(skip)]
    report: PhantomData<R>,
}

impl<R: Report> OutputArgs<R> {
    pub fn format(&self) -> Format {
        let by_ending = || match self.out.as_ref()?.extension()?.to_str()?.to_lowercase().as_str() {
            "md" => Some(Format::Markdown),
            ending => Format::from_str(ending, true).ok(),
        };
        self.format.or(self.json.then_some(Format::Json)).or_else(by_ending).unwrap_or(Format::Text)
    }

    pub fn sink(&self) -> Result<output::Sink<'_>> {
        output::Sink::open(self.out.as_deref())
    }

    /// Writes the report, and gives the code that the command ends with.
    pub fn emit(&self, report: &impl Report) -> Result<Exit> {
        let screen = if self.out.is_some() { output::FILE_SCREEN } else { output::stdout_screen() };
        let text = render(report, self.format(), self.verbose, screen).ok_or_else(|| {
            let message = "this command has no report in the format that --out implies";
            Error::new(message, "Choose one with --format")
        })?;
        let mut sink = self.sink()?;
        sink.write(&text)?;
        sink.finish().map(|()| report.exit())
    }
}

fn formats(offered: &[Format]) -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(offered.iter().filter_map(Format::to_possible_value));
    names.try_map(|name| Format::from_str(&name, false))
}
