//! The flags that say how and where a report goes.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource::CommandLine;
use clap::{ArgMatches, ValueEnum};

use crate::base::error::{Exit, Result};
use crate::base::output;
use crate::mcp;
use crate::render::doc::Doc;
use crate::render::{self, Detail, Format, Report, findings, no_such_format};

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
    #[arg(long, short, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(writable))]
    out: Option<PathBuf>,
    /// Show everything instead of a summary
    #[arg(long, short)]
    verbose: bool,
    #[arg(skip)]
    report: PhantomData<R>,
}

impl<R: Report> OutputArgs<R> {
    pub fn format(&self) -> Format {
        let named = self.format.or(self.json.then_some(Format::Json));
        named.or_else(|| by_ending(self.out.as_ref()?)).unwrap_or(Format::Text)
    }

    pub fn is_text_on_stdout(&self) -> bool {
        self.out.is_none() && self.format() == Format::Text
    }

    pub fn sink(&self) -> Result<output::Sink<'_>> {
        if self.out.is_some() {
            // Without this a signal would leave the half-written file behind.
            _ = mcp::handle_signals();
        }
        output::Sink::open(self.out.as_deref())
    }

    /// Writes the report, and returns the command's exit code.
    pub fn emit(&self, report: &impl Report) -> Result<Exit> {
        let mut sink = self.sink()?;
        render::write(&mut sink, report, self.format(), self.verbose)?;
        sink.finish()?;
        // A scheduled run stays quiet, but a log must say why a step failed.
        if self.out.is_some() && (report.exit() != Exit::Done || output::stderr_is_terminal()) {
            let mut headline = report.view(Detail::LEAST);
            headline.blocks.truncate(1);
            tell(&headline);
            tell_gates(report);
            output::tell(&"The report is in the --out file.".into());
        }
        Ok(report.exit())
    }
}

/// Refuses an `--out` whose ending names a format that `command` lacks. Call this before the command
/// runs, or it would change files and then have no report.
pub fn check_ending(command: &clap::Command, flags: &ArgMatches) -> Result<()> {
    let is_given =
        |id| flags.try_contains_id(id).is_ok() && flags.value_source(id) == Some(CommandLine);
    let out = flags.try_get_one::<PathBuf>("out").ok().flatten();
    let implied = out.and_then(|out| by_ending(out)?.to_possible_value());
    let offered = command.get_arguments().find(|flag| flag.get_id() == "format");
    let is_missing = implied
        .zip(offered)
        .is_some_and(|(implied, offered)| !offered.get_possible_values().contains(&implied));
    if is_missing && !is_given("format") && !is_given("json") {
        Err(no_such_format())
    } else {
        Ok(())
    }
}

fn by_ending(file: &Path) -> Option<Format> {
    Format::from_str(file.extension()?.to_str()?, true).ok()
}

pub fn tell_gates(report: &impl Report) {
    let mut gates = Doc::default();
    findings::gates(&mut gates, report.gates());
    tell(&gates);
}

fn tell(doc: &Doc) {
    render::unwrapped(doc).lines().for_each(|line| output::tell(&line));
}

/// This is checked while the arguments are parsed, so that a bad path fails before any launch.
fn writable(path: PathBuf) -> std::result::Result<PathBuf, &'static str> {
    if path.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        Err("its folder does not exist, so create that first")
    } else {
        Ok(path)
    }
}

fn formats(offered: &[Format]) -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(offered.iter().filter_map(Format::to_possible_value));
    names.try_map(|name| Format::from_str(&name, false))
}
