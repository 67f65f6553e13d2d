//! `toolscore completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::base::error::{Exit, Result};
use crate::base::output;
use crate::commands::{Cli, Context};

const EXAMPLES: &str = "Examples:
  source <(toolscore completions bash)
  toolscore completions fish > ~/.config/fish/completions/toolscore.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "toolscore", &mut script);
        output::print(&context.mask.text(&String::from_utf8_lossy(&script)))?;
        Ok(Exit::Done)
    }
}
