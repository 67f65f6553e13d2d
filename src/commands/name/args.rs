//! `toolscore name`

use super::report::Name;
use crate::base::error::{Exit, Result};
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;

const EXAMPLES: &str = "Examples:
  toolscore name gihtub-mcp
  toolscore name @acme/notes --json";

/// Check a name for a server against well-known brands and servers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The name that you plan to publish under
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    output: OutputArgs<Name>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        self.output.emit(&super::check(&self.name, &context.mask))
    }
}
