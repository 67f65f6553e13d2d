//! `toolscore diff`

use std::path::PathBuf;

use globset::GlobMatcher;

use super::read::read_pair;
use super::report::Diff;
use crate::base::error::{Exit, Result};
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;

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
    #[arg(long, value_name = "GLOB", value_parser = crate::base::glob::compile)]
    ignore: Vec<GlobMatcher>,
    #[command(flatten)]
    output: OutputArgs<Diff>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let (old, new) = read_pair(&self.old, &self.new)?;
        self.output.emit(&super::compare(old, new, &self.ignore, &context.mask))
    }
}
