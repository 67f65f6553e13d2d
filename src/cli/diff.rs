//! `toolscore diff`

use std::path::PathBuf;

use super::Context;
use super::output_args::OutputArgs;
use crate::diff::{self, Ignores};
use crate::error::{Exit, Result};
use crate::report::diff::Diff;

const EXAMPLES: &str = "Examples:
  toolscore --launch --out approved.json                  Save what you reviewed
  toolscore --launch --json | toolscore diff approved.json -
  toolscore diff old.json new.json --ignore 'clock/*'     Pass over one server's tools

Exits with 1 on a change; else with 3 if a server listed in OLD was not listed in NEW; else with 0.";

/// Show what changed between two reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier JSON report, of `installed` or `lint`; - for stdin
    old: PathBuf,
    /// The later report, of the same command; - for stdin
    new: PathBuf,
    /// Pass over tools whose name, or SERVER/TOOL, matches; can be repeated
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    #[command(flatten)]
    output: OutputArgs<Diff>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let ignores = Ignores::new(&self.ignore, &context.mask)?;
        let (old, new) = diff::read_pair(&self.old, &self.new)?;
        let report = diff::compare(old, new, &ignores);
        self.output.emit(&report)
    }
}
