//! `toolscore why`

use super::report::Why;
use super::{Search, look_up, own_findings};
use crate::base::error::{Exit, Result};
use crate::commands::fix::{FixArgs, Subject};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::judge::policy::Policy;

const EXAMPLES: &str = "Examples:
  toolscore why github                   Whether a server loads, and why not
  toolscore why github --launch          Also start it, and see why it fails
  toolscore why create_issue --launch    The same for a tool";

/// Explain why a server or tool does or does not load in each harness
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A server's name or package, or a tool's own or exposed name
    name: String,
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    fixes: FixArgs,

    #[command(flatten)]
    output: OutputArgs<Why>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let (host, request) = (self.audit.host(context)?, self.audit.request());
        let mask = &mut context.mask;
        let policy = Policy::default();
        let subject = Subject::machine(host.clone(), request.clone(), &policy);
        let (covers, is_own) = (subject.covers, own_findings(&self.name, &host, &request));
        let subject = Subject {
            covers: Box::new(move |finding| covers(finding) && is_own(finding)),
            ..subject
        };
        let fixer = self.fixes.run("why", subject, || Ok(host.clone()))?;
        let (audit, matches) =
            look_up(&self.name, host.clone(), request.clone(), Search::KnownProjects, mask)?;
        let fixes = fixer.report(matches.has_patches, mask)?;
        self.output.emit(&Why { fixes, ..Why::new(&audit, &self.name, &matches, mask) })
    }
}
