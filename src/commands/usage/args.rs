//! `toolscore usage`

use jiff::Timestamp;

use super::report::UsageReport;
use crate::audit::{Audit, Request, usage};
use crate::base::error::{Exit, Result};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::values;

const EXAMPLES: &str =
    "Of the conversation records, only names, counts, sizes and times are read out.

Examples:
  toolscore usage                    Every record, in every project
  toolscore usage --since 14d        The last two weeks
  toolscore usage --launch           Also the tools that were never called";

/// Show which servers and tools were really called, from the harnesses' own records
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Count only from this time on: an age such as 30d, or a date
    #[arg(long, value_name = "TIME", value_parser = values::moment)]
    since: Option<Timestamp>,

    #[command(flatten)]
    audit: AuditArgs,

    #[command(flatten)]
    output: OutputArgs<UsageReport>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let (host, mask) = (self.audit.host(context)?, &mut context.mask);
        // A harness may have records, such as those of account connectors, and no config.
        let request = Request { harnesses_named: true, ..self.audit.request() };
        let mut audit = Audit::run(host, request, mask)?;
        audit.recall(mask);
        let usage = usage::read(&audit, self.since, mask);
        let shows_all = self.audit.harness.is_restricted();
        self.output.emit(&UsageReport::new(&audit, &usage, self.since, shows_all, mask))
    }
}
