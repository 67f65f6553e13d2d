//! `toolscore lint`

use std::path::{Path, PathBuf};

use super::installed::InstalledArgs;
use super::{source, source_report};
use crate::audit::tokens;
use crate::base::error::{Error, Exit, Result};
use crate::base::redact::{Mask, Safe, safe};
use crate::base::{input, output};
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::policy::GateArgs;
use crate::commands::flags::target::{SOURCE, TargetArgs, exit_without_tools};
use crate::judge::definition::tool_list::{ACCEPTED_SHAPES, ToolList};
use crate::judge::evaluate;
use crate::judge::grade::Reviews;
use crate::judge::grade::lint::{DEFAULT_SERVER_NAME, Gap, Linted};
use crate::mcp::catalog::Listed;
use crate::mcp::{Launcher, catalog, tools_fit};
use crate::report::installed::EntryRow;
use crate::report::lint::Lint;

const EXAMPLES: &str = "Examples:
  toolscore lint github
  toolscore lint --tools tools.json
  toolscore lint --source src/
  toolscore lint --server 'node build/index.js' --fail-under B
  toolscore lint --url https://example.com/mcp \\
      --header 'Authorization: Bearer ${TOKEN}'";

/// Grade one server's tool definitions; calls no tool
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(override_usage = "toolscore lint <NAME|--tools|--source|--server|--url> [OPTIONS]")]
pub struct Args {
    /// Start or contact the server that a harness has under this name
    #[arg(value_name = "NAME", group = SOURCE)]
    installed: Option<String>,

    /// A tools/list result, or an OpenAI, Anthropic or Gemini tool list; - for stdin
    #[arg(long, value_name = "FILE", group = SOURCE)]
    tools: Option<PathBuf>,
    /// A Python server's file or folder, which is read and not run
    #[arg(long, value_name = "PATH", group = SOURCE)]
    source: Option<PathBuf>,
    #[command(flatten)]
    target: TargetArgs,
    /// The server's name in users' configs, which harnesses put before its tools' names
    #[arg(long, default_value = DEFAULT_SERVER_NAME)]
    name: String,
    #[command(flatten)]
    with_name: InstalledArgs,

    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    output: OutputArgs<Lint>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = context.host.host(Path::new("."))?;
        let policy = self.gates.load(&host)?;
        let mask = &mut context.mask;
        let report = |linted: Linted, source: Safe, mask: &Mask| {
            let verdict = evaluate::server(&linted, &policy, &host.cwd, mask);
            Lint::new(linted, verdict, source, mask)
        };
        tokens::warm_up();
        if let Some(server) = self.target.resolve(&host, mask)? {
            // The launcher outlives the report, since dropping it waits for the server to end.
            let launcher = Launcher::new().map_err(|error| {
                Error::new(format!("cannot start the server: {error}"), "Use --tools FILE")
            })?;
            let outcomes =
                launcher.list_all(&host, std::slice::from_ref(&server.job), 1, &mut |_| {});
            let listed = match catalog::mask_all(outcomes, mask).remove(0) {
                Ok(listed) => listed,
                Err(failed) => return Ok(server.report_failure(&failed, &policy.gates)),
            };
            let linted = Linted::new(listed, mask.apply(&self.name).into_owned(), true);
            return self.output.emit(&report(linted, server.shown, mask));
        }
        if let Some(name) = &self.installed {
            let (audit, entry) = self.with_name.launch(name, &host, self.target.timeout, mask)?;
            let row = EntryRow::new(&audit, &Reviews::default(), entry, mask);
            let Some(listed) = audit.outcome(entry).listed() else {
                let cause = row.failure().cloned().unwrap_or_default();
                output::tell(&safe!("error: cannot list the tools of `{}`: {}", row.name, cause));
                output::tell(&safe!(
                    "{}.",
                    row.fix.unwrap_or("`toolscore why NAME --launch` shows its log".into())
                ));
                return Ok(exit_without_tools(&policy.gates));
            };
            let linted = Linted::new(Listed::clone(listed), mask.apply(name).into_owned(), true);
            return self.output.emit(&report(linted, row.command.unwrap_or_default(), mask));
        }
        mask.learn_environment(&host.env);
        if let Some(path) = &self.source {
            let (mut linted, reading) = source::lint(path, &self.name, &host, mask)?;
            let has_every_tool = reading.has_every_tool();
            linted.gap = (!reading.is_complete()).then_some(Gap::Source { has_every_tool });
            let mut report = report(linted, mask.path(path), mask);
            source_report::add(&mut report, &reading, mask);
            return self.output.emit(&report);
        }
        let path = self.tools.as_deref().unwrap_or(Path::new("-"));
        let source = mask.line(&input::name(path));
        let list = read_tool_list(path, &source)?;
        self.output.emit(&report(Linted::of_list(list, &self.name, mask), source, mask))
    }
}

fn read_tool_list(path: &Path, source: &Safe) -> Result<ToolList> {
    let refusal = |cause: &str| {
        Error::new(
            format!("cannot use {source}: {cause}"),
            format!("Give --tools {ACCEPTED_SHAPES}"),
        )
    };
    let document = input::json(path).map_err(|cause| refusal(&cause))?;
    let list = ToolList::read(&document).ok_or_else(|| refusal("it is not a tool list"))?;
    if !tools_fit(&list.catalogue.tools) {
        let cause = "it has more tools, or larger ones, than fit in the limit of 440 MiB of memory";
        return Err(Error::new(format!("cannot use {source}: {cause}"), "Lint the list in parts"));
    }
    Ok(list)
}
