//! `toolscore diff`

use std::path::PathBuf;

use globset::GlobMatcher;

use super::Context;
use super::output_args::OutputArgs;
use crate::diff::{self, Ignores};
use crate::error::{Exit, Result};
use crate::report::diff::Diff;

const EXAMPLES: &str = "Exits with 1 on a change; else with 3 if a server listed in OLD was not \
listed in NEW; else with 0.

Examples:
  toolscore --launch --out approved.json
  toolscore --launch --json | toolscore diff approved.json -
  toolscore diff old.json new.json --ignore 'clock/*'";

/// Show what changed between two reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier JSON report, of `installed` or `lint`; - for stdin
    old: PathBuf,
    /// The later report, of the same command; - for stdin
    new: PathBuf,
    /// Pass over tools whose name, or SERVER/TOOL, matches; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = crate::glob::compile)]
    ignore: Vec<GlobMatcher>,
    #[command(flatten)]
    output: OutputArgs<Diff>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let ignores = Ignores::new(self.ignore, &context.mask);
        let (old, new) = diff::read_pair(&self.old, &self.new)?;
        let report = diff::compare(old, new, &ignores);
        self.output.emit(&report)
    }
}
