//! `toolscore installed`: what each harness loads. Its report is defined in [`crate::report`].

pub(super) mod args;
mod matrix;
mod next_steps;
mod page;
pub mod survey;
mod view;

use crate::audit::Audit;
use crate::base::redact::Mask;
use crate::judge::evaluate;
use crate::judge::policy::Policy;
use crate::report::installed::Installed;

/// Judges the audit, and only then adds what earlier launches showed.
pub fn report(
    audit: &mut Audit,
    policy: &Policy,
    machine_id: Option<&str>,
    mask: &Mask,
) -> Installed {
    let evaluation = evaluate::audit(audit, policy, mask);
    audit.recall(mask);
    Installed::new(audit, evaluation, machine_id, mask)
}
