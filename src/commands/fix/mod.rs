//! `--fix` and `--diff`, which `check`, `installed` and `why` share.

mod plan;

use harnesses::Host;
pub use plan::{Examined, Plan, Subject};

use crate::base::error::Result;
use crate::base::redact::Mask;
use crate::report::fixes::{FixMode, FixRow, Fixes};
use crate::write;

#[derive(clap::Args)]
#[command(next_help_heading = "Fixes")]
pub struct FixArgs {
    /// Write the fixes that have one right answer; `toolscore undo` takes them back
    #[arg(long)]
    pub fix: bool,

    /// Show those fixes, and write nothing
    #[arg(long)]
    pub diff: bool,
}

/// The fixes that a run has asked for, if any.
pub struct Fixer<'s> {
    subject: Subject<'s>,
    mode: FixMode,
    plan: Option<Plan>,
}

impl FixArgs {
    /// Writes the fixes if that is asked for, so that the command goes on to report what is left.
    /// `user` gives the machine that keeps the record for `undo`.
    pub fn run<'s>(
        &self,
        command: &str,
        subject: Subject<'s>,
        user: impl FnOnce() -> Result<Host>,
    ) -> Result<Fixer<'s>> {
        if self.diff || !self.fix {
            let mode = if self.diff { FixMode::Shown } else { FixMode::Counted };
            return Ok(Fixer { subject, mode, plan: None });
        }
        let subject = Subject { host: write::frozen(&subject.host), ..subject };
        let plan = subject.plan()?;
        plan.change.commit(&user()?, &format!("{command} --fix"))?;
        Ok(Fixer { subject, mode: FixMode::Written, plan: Some(plan) })
    }
}

impl Fixer<'_> {
    /// `has_patches` is whether any finding of the command's own run has one.
    pub fn report(self, has_patches: bool, mask: &Mask) -> Result<Option<Fixes>> {
        let plan = match self.plan {
            Some(plan) => plan,
            None if has_patches => self.subject.plan()?,
            None if self.mode == FixMode::Shown => Plan::default(),
            None => return Ok(None),
        };
        Ok(Some(Fixes {
            mode: self.mode,
            fixed: plan.fixed.iter().map(|finding| FixRow::new(finding, None, mask)).collect(),
            refused: plan
                .refused
                .iter()
                .map(|(finding, cause)| FixRow::new(finding, Some(cause), mask))
                .collect(),
        }))
    }
}
