//! `toolscore completions`

use clap_complete::Shell;

use super::flags::context::Context;
use crate::base::error::{Exit, Result};
use crate::base::output;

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
    pub fn run(self, mut program: clap::Command, context: &Context) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "toolscore", &mut script);
        output::print(&context.mask.text(&String::from_utf8_lossy(&script)))?;
        Ok(Exit::Done)
    }
}
