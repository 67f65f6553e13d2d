//! toolscore stopped waiting earlier than the harness would.

use crate::audit::diagnosis::{Diagnosis, Effect, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (wait, limit) = (evidence.attempt?.wait, evidence.start_limit()?);
    (evidence.timed_out() && wait < limit).then(|| {
        let (wait, limit, harness) =
            (wait.as_secs_f64(), limit.as_secs_f64(), evidence.harness_name());
        let message = format!(
            "it gave no answer in the {wait} s that toolscore waited, and {harness} waits {limit} s"
        );
        Diagnosis::new(
            Effect::Inconclusive,
            message,
            format!("Pass `--timeout {limit}` to wait as long"),
        )
    })
}
