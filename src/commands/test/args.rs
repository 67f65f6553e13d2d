//! `toolscore test`

use std::path::{Path, PathBuf};

use harnesses::model::launch::Target;

use super::evaluate::Evaluator;
use super::examine::examine;
use super::plan::Choices;
use super::readiness::{Parts, Weights};
use super::report::Scorecard;
use super::{auth, cases, support};
use crate::audit::tokens;
use crate::base::error::{Error, Exit, Result};
use crate::base::glob;
use crate::base::redact::Mask;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::policy::GateArgs;
use crate::commands::flags::target::TargetArgs;
use crate::judge::grade::lint::DEFAULT_SERVER_NAME;
use crate::mcp::Launcher;
use crate::mcp::catalog::Failed;
use crate::mcp::http::Network;

const EXAMPLES: &str = "Calls have effects. Without --call, only tools that are both annotated \
read-only and classified as read are called. --fail-under judges the behaviour grade.

Examples:
  toolscore test --server 'node build/index.js' --dry-run
  toolscore test --server 'python server.py' --cases cases.json --fail-under B
  toolscore test --url http://localhost:3000/mcp --call 'create_*' --out card.md";

/// Call a server's tools, and score its behaviour and readiness
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Also call the tools whose names match, whatever their effects; may be repeated
    #[arg(long, value_name = "GLOB")]
    call: Vec<String>,
    /// Your own arguments, as JSON: {"TOOL": [{"arguments": {...}}]}
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// List the tools and show the calls that would be made, but make none
    #[arg(long)]
    dry_run: bool,
    /// The server's name in users' configs, which harnesses put before its tools' names
    #[arg(long, default_value = DEFAULT_SERVER_NAME)]
    name: String,
    #[command(flatten)]
    support: SupportArgs,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    output: OutputArgs<Scorecard>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Support")]
struct SupportArgs {
    /// Score the upkeep of this GitHub repository; reads GITHUB_TOKEN or GH_TOKEN if set
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
    /// Show a remote service's stated terms, from JSON with "sla", "certifications" and "regions"
    #[arg(long, value_name = "FILE")]
    support: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = &context.host.host(Path::new("."))?;
        let policy = &self.gates.load(host)?;
        let (mask, dry_run) = (&mut context.mask, self.dry_run);
        let server = self.target.resolve(host, mask)?;
        let server =
            server.ok_or_else(|| Error::new("no server is named", "Use --server or --url"))?;
        let choices = &self.choices(mask)?;
        tokens::warm_up();
        // The launcher outlives the report, since dropping it waits for the server to end.
        let launcher = Launcher::new().map_err(|error| {
            Error::new(format!("cannot start the server: {error}"), "Try again")
        })?;

        let mut parts = Parts::default();
        if !dry_run {
            let (repo, claims) = (self.support.repo.as_deref(), self.support.support.as_deref());
            parts.support = support::assess(repo, claims, &launcher, host, &server.job, mask)?;
            if let Target::Remote(remote) = &server.job.target {
                parts.auth = auth::assess(&launcher, host, remote, server.job.timeout, mask);
            }
        }
        let connector = &launcher.connector(host, &server.job);
        let examined = launcher.block_on(examine(connector, &Network::own(host), choices, mask));
        let failed = examined.as_ref().err().map(|failure| Failed::new(failure, mask));

        let weights = match server.job.target {
            Target::Stdio(_) => Weights::LOCAL,
            Target::Remote(_) => Weights::REMOTE,
        };
        let (name, folder) = (&self.name, &host.cwd);
        let evaluator = Evaluator { name, dry_run, weights, policy, folder, mask };
        let evaluation = evaluator.evaluate(examined.ok(), parts);
        let card = Scorecard::new(evaluation, server.shown.clone(), failed.as_ref(), dry_run, mask);
        // A server that asks for a login has not failed.
        let Some(failed) = failed.filter(|failed| !failed.needs_auth) else {
            return self.output.emit(&card);
        };
        // The parts that need no tool list are still shown. If none of them has a score, the text
        // report would only repeat the error.
        if !self.output.is_text_on_stdout() || card.readiness.marks().next().is_some() {
            self.output.emit(&card)?;
        }
        Ok(server.report_failure(&failed, &policy.gates))
    }

    fn choices(&self, mask: &mut Mask) -> Result<Choices> {
        let compile = |pattern: &String| {
            glob::compile(pattern).map_err(|why| {
                let advice = "Give a tool's name, or a pattern such as 'get_*'";
                Error::new(format!("a --call is not a valid pattern: {why}"), advice)
            })
        };
        let cases = self.cases.as_deref().map(|path| cases::file::read(path, mask)).transpose()?;
        let call = self.call.iter().map(compile).collect::<Result<_>>()?;
        Ok(Choices { call, cases: cases.unwrap_or_default(), dry_run: self.dry_run })
    }
}
