//! `toolscore trim`

use super::report::Trim;
use super::{Budget, Goal, Pattern};
use crate::audit::Audit;
use crate::base::error::{Error, Exit, Result};
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::output::OutputArgs;

const EXAMPLES: &str =
    "A GLOB matches a tool's own name, the name that the model sees, or SERVER/TOOL.

Examples:
  toolscore trim --launch                      Only what loses nothing
  toolscore trim --launch --read-only          Hide all that may write
  toolscore trim --launch --drop 'github/*'    Do without one server
  toolscore trim --launch --max-tokens 50%     Halve the tokens
  toolscore trim --launch --max-tokens 10k --keep 'search_*'";

/// Propose what to switch off, as snippets for each harness's config; edits nothing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Hide every tool that is not known to be a read
    #[arg(long)]
    read_only: bool,
    /// Never hide these tools; without --read-only, --drop or --max-tokens, hide all others
    #[arg(long, value_name = "GLOB", value_parser = Pattern::parse)]
    keep: Vec<Pattern>,
    /// Hide these tools
    #[arg(long, value_name = "GLOB", value_parser = Pattern::parse)]
    drop: Vec<Pattern>,
    /// Hide the costliest tools until each harness has at most N tokens in every request, or N% of
    /// what it has now
    #[arg(long, value_name = "N", value_parser = crate::commands::flags::values::budget)]
    max_tokens: Option<Budget>,
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    output: OutputArgs<Trim>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let Self { read_only, keep, drop, max_tokens, audit, output } = self;
        let goal = Goal { read_only, keep, drop, max_tokens };
        let mut audit = Audit::run(audit.host(context)?, audit.request(), &mut context.mask)?;
        audit.recall(&context.mask);
        if !audit.request.launch && audit.loadouts.iter().all(|loadout| loadout.members.is_empty())
        {
            refuse_choosing_tools(&goal)?;
        }
        refuse_unmatched_keep(&goal, &audit)?;
        let report = Trim::new(&audit, &goal, &super::plan(&audit, &goal), &context.mask);
        output.emit(&report)
    }
}

fn refuse_choosing_tools(goal: &Goal) -> Result<()> {
    let flags = [
        ("--read-only", goal.read_only),
        ("--keep", !goal.keep.is_empty()),
        ("--drop", !goal.drop.is_empty()),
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
