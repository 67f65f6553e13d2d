//! `toolscore trim`

use jiff::Timestamp;

use super::report::Trim;
use super::{Budget, Goal, Pattern};
use crate::audit::{Audit, usage};
use crate::base::error::{Error, Exit, Result};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::values;
use crate::write;

const EXAMPLES: &str =
    "A GLOB is a server's name, or matches a tool's own name, the name that the model sees, or SERVER/TOOL.

Examples:
  toolscore trim                         The ways to save, and what each saves
  toolscore trim --unused --apply        Do without what was never called
  toolscore trim --drop github           Do without one server
  toolscore trim --launch --read-only    Hide all that may write
  toolscore trim --launch --max-tokens 50% --keep 'search_*'";

/// Plan what to switch off, and with --apply write it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Switch off the servers that the harness's records show no call of
    #[arg(long)]
    unused: bool,

    /// The same, and hide the other servers' tools that were never called
    #[arg(long)]
    unused_tools: bool,

    /// Count calls only from this time on: an age such as 30d, or a date
    #[arg(long, value_name = "TIME", value_parser = values::moment)]
    since: Option<Timestamp>,

    /// Hide every tool that is not known to be a read
    #[arg(long)]
    read_only: bool,
    /// Never give these tools or servers up; with no other choice, hide all other tools
    #[arg(long, value_name = "GLOB", value_parser = Pattern::parse)]
    keep: Vec<Pattern>,
    /// Hide these tools, or switch this server off
    #[arg(long, value_name = "GLOB", value_parser = Pattern::parse)]
    drop: Vec<Pattern>,
    /// Give up what is least used until each harness has at most N tokens in every request, or N% of
    /// what it has now
    #[arg(long, value_name = "N", value_parser = values::budget)]
    max_tokens: Option<Budget>,
    /// Write the plan to the harnesses' configs; `toolscore undo` takes it back
    #[arg(long)]
    apply: bool,

    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    output: OutputArgs<Trim>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let goal = Goal {
            unused: self.unused || self.unused_tools,
            unused_tools: self.unused_tools,
            read_only: self.read_only,
            keep: self.keep,
            drop: self.drop,
            max_tokens: self.max_tokens,
        };
        let host = self.audit.host(context)?;
        let host = if self.apply { write::frozen(&host) } else { host };
        let mut audit = Audit::run(host, self.audit.request(), &mut context.mask)?;
        audit.recall(&context.mask);
        if !audit.request.launch && audit.loadouts.iter().all(|loadout| loadout.members.is_empty())
        {
            refuse_choosing_tools(&goal, &audit)?;
        }
        refuse_unmatched_keep(&goal, &audit)?;
        let mask = &mut context.mask;
        let usage =
            if goal.needs_records() { usage::read(&audit, self.since, mask) } else { Vec::new() };
        let plans = super::plan(&audit, &usage, &goal);
        let options = super::options::all(&audit, &usage, &goal, &plans, mask);
        let mut report = Trim::new(&audit, &goal, &plans, options, mask);
        let meets_budget = plans.iter().all(|plan| plan.least_tokens.is_none());
        if self.apply && meets_budget && super::apply::write(&audit.host, &plans, &report)? {
            report.mark_applied();
        }
        self.output.emit(&report)
    }
}

fn refuse_choosing_tools(goal: &Goal, audit: &Audit) -> Result<()> {
    let names_tools =
        |patterns: &[Pattern]| patterns.iter().any(|pattern| !pattern.names_a_server(audit));
    let flags = [
        ("--read-only", goal.read_only),
        ("--unused-tools", goal.unused_tools),
        ("--keep", names_tools(&goal.keep) || goal.keeps_only()),
        ("--drop", names_tools(&goal.drop)),
    ];
    let Some((flag, _)) = flags.iter().find(|(_, given)| *given) else { return Ok(()) };
    let message = format!("{flag} chooses among tools, and only a running server lists its tools");
    Err(Error::new(message, "Add --launch"))
}

/// After a typo in `--keep`, the plan would hide the very tool that was meant to stay.
fn refuse_unmatched_keep(goal: &Goal, audit: &Audit) -> Result<()> {
    let Some(unmatched) = goal.keep.iter().find_map(|pattern| pattern.unmatched(audit)) else {
        return Ok(());
    };
    let advice = unmatched.hint.as_deref().map(|hint| hint.trim_end_matches('.'));
    Err(Error::new(
        format!("--keep `{}` matches no listed tool", unmatched.pattern),
        advice.unwrap_or("`toolscore why SERVER` lists a server's tools"),
    ))
}
