//! `toolscore installed`

use harnesses::Host;

use super::survey::report::Survey;
use super::survey::run::SurveyOptions;
use crate::audit::Audit;
use crate::base::error::{Exit, Result};
use crate::commands::fix::{FixArgs, Subject};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::policy::GateArgs;
use crate::report::installed::Installed;

const EXAMPLES: &str = "Examples:
  toolscore                                  What loads here; starts nothing
  toolscore --launch                         Also the tools, tokens and grades
  toolscore --launch --remote --out a.json   Remote servers too, saved as JSON
  toolscore --launch --max-tokens 20000      Fail if a harness spends more";

/// Show which servers and tools each harness loads, what they cost, and what is broken
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Names the machine in the report, for `fleet` [default: the host name]
    #[arg(long, value_name = "ID")]
    machine_id: Option<String>,
    /// Audit every project that the harnesses' own state lists; starts nothing
    #[arg(long, conflicts_with_all = ["launch", "only", "fix", "diff"])]
    all_projects: bool,
    /// As root: audit every home folder in place of --home and --project, reading only what its
    /// user could; starts nothing
    #[arg(long, conflicts_with_all = ["launch", "only", "fix", "diff"])]
    all_users: bool,
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    fixes: FixArgs,

    #[command(flatten)]
    output: OutputArgs<Installed>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = self.audit.host(context)?;
        if self.all_projects || self.all_users {
            return self.survey(&host);
        }
        let policy = self.gates.load(&host)?;
        let subject = Subject::machine(host.clone(), self.audit.request(), &policy);
        let fixer = self.fixes.run("installed", subject, || Ok(host.clone()))?;
        let mut audit = Audit::run(host, self.audit.request(), &mut context.mask)?;
        let mut report =
            super::report(&mut audit, &policy, self.machine_id.as_deref(), &context.mask);
        report.fixes = fixer.report(report.verdict.has_patches, &context.mask)?;
        self.output.emit(&report)
    }

    /// A project's own policy file is not used, since it must not decide what is reported about the
    /// whole machine.
    fn survey(&self, host: &Host) -> Result<Exit> {
        let policy = self.gates.load_named()?;
        let options = SurveyOptions {
            request: self.audit.request(),
            policy: &policy,
            machine_id: self.machine_id.as_deref(),
            all_projects: self.all_projects,
        };
        let reports =
            if self.all_users { options.all_users(host) } else { options.one_user(host) }?;
        self.output.emit(&Survey::new(reports, policy.gates.fail_on))
    }
}
