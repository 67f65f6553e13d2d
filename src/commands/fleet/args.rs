//! `toolscore fleet`

use std::path::{Path, PathBuf};

use super::digest::{Digest, Options, Subject};
use super::latest::LatestReports;
use super::query::Query;
use super::read::read;
use super::report::{Fleet, Unreadable};
use super::sources::Sources;
use super::summarize::summarize;
use crate::base::error::{Error, Exit, Result};
use crate::base::output::{self, Sink};
use crate::base::redact::safe;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::{OutputArgs, tell_gates};
use crate::commands::flags::policy::GateArgs;
use crate::render::{Format, Report, ndjson};
use crate::report::rows;

const EXAMPLES: &str = "The newest complete report of each machine, user and project counts. \
While one is stale, incomplete or unreadable, no gate passes.

Examples:
  toolscore fleet reports/                      What runs where, what is wrong
  toolscore fleet reports/ --server '*github*'  Who runs this?
  toolscore fleet reports/ --fail-on high       Fail on a high finding
  toolscore fleet reports/ --out rows.ndjson    Flat rows, for DuckDB or Spark
  zcat reports/*.gz | toolscore fleet -         Reports one after another";

/// Merge the reports of many machines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Reports of `installed --json`, folders that hold them as .json or .jsonl, or - for stdin
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Show who has the servers that match, by name, package or package@version
    #[arg(long, value_name = "GLOB", value_parser = Query::parse)]
    server: Option<Query>,
    /// A report older than this is stale, such as 36h, 7d or 2w
    #[arg(long, value_name = "AGE", default_value = "7d", value_parser = crate::commands::flags::values::age)]
    stale_after: i64,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    output: OutputArgs<Fleet>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let as_rows = self.output.format() == Format::Ndjson;
        if as_rows && self.server.is_some() {
            let advice = "Filter the rows by `identity`, or use --json";
            return Err(Error::new("--server does not apply to ndjson rows", advice));
        }
        let policy = self.gates.load(&context.host.host(Path::new("."))?)?;
        let options = Options { policy: &policy, query: self.server.as_ref() };
        let sources = Sources::find(&self.paths)?;
        let now = jiff::Timestamp::now().as_second();
        let row_sink = as_rows.then(|| self.output.sink()).transpose()?;
        let latest = merge(&sources, now, &options, row_sink)?;
        let stale_before = now.saturating_sub(self.stale_after);
        let report = summarize(&latest, &options, stale_before, sources.skipped);
        if !as_rows {
            return self.output.emit(&report);
        }
        tell_gates(&report);
        Ok(report.exit())
    }
}

/// With a `row_sink`, it also writes each report's rows there as soon as the report is read.
fn merge(
    sources: &Sources,
    now: i64,
    options: &Options,
    mut row_sink: Option<Sink>,
) -> Result<LatestReports> {
    let mut latest = LatestReports::default();
    let as_rows = row_sink.is_some();
    let digest = |report| {
        let rows = as_rows.then(|| ndjson(&rows::of_installed(&report)));
        (Subject::of(&report), Digest::new(&report, options), rows)
    };
    read(sources, now, digest, |outcome| {
        let rows = match outcome {
            Ok((subject, digest, rows)) => {
                let is_new = latest.add(subject, digest);
                rows.filter(|_| is_new)
            }
            Err(unreadable) => {
                if latest.add_unreadable(&unreadable) && as_rows {
                    output::tell(&safe!("unreadable: {}", unreadable.describe()));
                }
                let Unreadable { path, line, cause, .. } = unreadable;
                as_rows.then(|| ndjson(&[rows::of_unreadable(path, line, cause)]))
            }
        };
        row_sink.as_mut().zip(rows).map_or(Ok(()), |(sink, rows)| sink.write(&rows))
    })?;
    latest.refuse_if_nothing_was_read()?;
    row_sink.map(Sink::finish).transpose()?;
    Ok(latest)
}
