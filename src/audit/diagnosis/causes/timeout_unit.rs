//! A limit that counts in milliseconds was given in seconds.

use harnesses::document::{Fix, Operation, Patch};
use harnesses::model::launching::TimeUnit;

use crate::audit::diagnosis::{Diagnosis, Effect, Evidence, Kind};

/// No server starts within this many milliseconds, and few people would allow more seconds.
const MOST_SECONDS: f64 = 600.0;

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let setting = evidence.launching().limit_setting?;
    let is_in_milliseconds = |key: &str| {
        key == setting.name && setting.unit == TimeUnit::Milliseconds
            || key.strip_suffix("_ms").is_some_and(|stem| setting.name.starts_with(stem))
    };
    let mut timeouts = evidence.entry.written.timeouts.iter();
    let timeout = timeouts.find(|timeout| {
        is_in_milliseconds(&timeout.key) && timeout.count > 0.0 && timeout.count <= MOST_SECONDS
    })?;
    let (key, count, meant) = (&timeout.key, timeout.count, (timeout.count * 1000.0) as u64);
    let message = format!("`{key}` counts in milliseconds, so the server has {count} ms to start");
    let patch = Patch::at(&timeout.at, Operation::Set(meant.into()));
    let fix = Fix::with(format!("Write {}", evidence.assignment(key, meant)), [patch]);
    let effect = if evidence.timed_out() { Effect::Fails } else { Effect::Impairs };
    Some(Diagnosis::new(effect, message, fix).kind(Kind::TimeoutUnit).at(&timeout.at))
}
