//! `toolscore fleet`

use std::path::{Path, PathBuf};

use super::report::Fleet;
use super::{Digest, LatestReports, Options, Query, Sources};
use crate::base::error::{Error, Exit, Result};
use crate::base::output;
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
        let options = Options { policy: &policy, server: self.server.as_ref() };
        let sources = Sources::find(&self.paths)?;
        let now = jiff::Timestamp::now().as_second();
        let latest = match as_rows {
            true => self.write_rows(&sources, now, &options)?,
            false => merge(&sources, now, &options)?,
        };
        let stale_before = now.saturating_sub(self.stale_after);
        let report = super::summarize(&latest, &options, stale_before, sources.skipped);
        if !as_rows {
            return self.output.emit(&report);
        }
        tell_gates(&report);
        Ok(report.exit())
    }

    /// Writes each report's rows as it is read, and merges it too, for the gates.
    fn write_rows(&self, sources: &Sources, now: i64, options: &Options) -> Result<LatestReports> {
        let mut sink = self.output.sink()?;
        let mut latest = LatestReports::default();
        let digest = |report| (Digest::new(&report, options), ndjson(&rows::of_installed(&report)));
        super::read(sources, now, digest, |outcome| match outcome {
            Ok((digest, rows)) => match latest.add(digest) {
                true => sink.write(&rows),
                false => Ok(()),
            },
            Err(unreadable) => {
                if latest.add_unreadable(&unreadable) {
                    output::tell(&safe!("unreadable: {}", unreadable.describe()));
                }
                sink.write(&ndjson(&[rows::of_unreadable(
                    unreadable.path,
                    unreadable.line,
                    unreadable.cause,
                )]))
            }
        })?;
        latest.refuse_if_nothing_was_read()?;
        sink.finish()?;
        Ok(latest)
    }
}

fn merge(sources: &Sources, now: i64, options: &Options) -> Result<LatestReports> {
    let mut latest = LatestReports::default();
    let digest = |report| Digest::new(&report, options);
    super::read(sources, now, digest, |outcome| {
        match outcome {
            Ok(digest) => latest.add(digest),
            Err(unreadable) => latest.add_unreadable(&unreadable),
        };
        Ok(())
    })?;
    latest.refuse_if_nothing_was_read()?;
    Ok(latest)
}
