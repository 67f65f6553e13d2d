//! The server does not answer within the time that the harness gives it.

use std::time::Duration;

use crate::audit::diagnosis::{Diagnosis, Evidence};

/// The least that is advised, since a start takes longer on a busy machine.
const LEAST_ADVICE: Duration = Duration::from_secs(10);

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (failed, limit) =
        (evidence.failed().filter(|_| evidence.timed_out())?, evidence.start_limit()?);
    let (harness, seconds) = (evidence.harness_name(), limit.as_secs_f64());
    let enough = Duration::from_secs(
        failed.took.unwrap_or(limit).as_secs().saturating_add(1).saturating_mul(2),
    )
    .max(LEAST_ADVICE);
    let setting = evidence.launching().limit_setting?;
    let (name, count, unit) =
        (setting.name, u64::try_from(setting.unit.count(enough)).ok()?, setting.unit.word());
    let raise = match setting.is_variable {
        true => format!("`{name}={count}` ({unit}) where {harness} is started, not in the entry"),
        false => format!("{} ({unit}) in the entry", evidence.assignment(name, count)),
    };
    Some(match failed.took {
        Some(_) => Diagnosis::fails(
            format!("it starts too slowly for {harness}, which gives up after {seconds} s"),
            format!("Set {raise}"),
        ),
        None => Diagnosis::fails(
            format!(
                "it gives no answer within {harness}'s limit of {seconds} s, and nothing shows whether it is slow or stuck"
            ),
            format!("If it is only slow, as on a first download, set {raise}"),
        ),
    })
}
