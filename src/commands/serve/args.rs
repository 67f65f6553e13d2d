//! `toolscore serve`

use super::answer::Answerer;
use super::handler;
use crate::base::error::{Exit, Result};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::policy::PolicyArgs;

const EXAMPLES: &str =
    "The flags are the most that a caller can ask for: it cannot name a command, \
a URL or another project.

Examples:
  toolscore serve             The command to put in a harness's config
  toolscore serve --launch    Let the model list the servers' tools too";

/// Run as an MCP server on stdio, with the tools installed, why, check, lint and name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = self.audit.host(context)?;
        handler::run(Answerer { audit: self.audit, policy: self.policy, host, last: None })?;
        Ok(Exit::Done)
    }
}
