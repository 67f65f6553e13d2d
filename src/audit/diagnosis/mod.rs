//! Why a server cannot start, did not, or works only in part, and what to do about it.
//!
//! Each file in [`causes`] looks at the same [`Evidence`], and says nothing unless that shows its
//! cause. One that needs the machine or a launch is silent where there is none, so the same list
//! serves `check`, a plain audit and a launch.

pub mod causes;
mod container;
mod evidence;
mod program;

use harnesses::document::{Fix, Location};
use harnesses::model::entry::EntryId;

use crate::base::redact::Safe;
pub use evidence::{Attempt, Evidence};
pub use program::{Program, Programs};

#[derive(Clone)]
pub struct Diagnosis {
    /// The id of the cause.
    pub cause: &'static str,
    pub entry: EntryId,
    pub effect: Effect,
    /// The kind of finding that it also is. `None` if it only explains a failed launch.
    pub kind: Option<Kind>,
    /// A clause about the server. It holds none of the server's own words.
    pub message: String,
    /// The line of the server's output that shows the cause.
    pub shown_by: Option<Safe>,
    /// The value at fault, if that is closer than the entry.
    pub at: Option<Location>,
    pub fix: Fix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The harness gets no tools from the server.
    Fails,
    /// The server may start, but not as its user meant.
    Impairs,
    /// The launch failed for a reason of toolscore's own, and says nothing about the harness.
    Inconclusive,
}

/// Each kind is reported by one config rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    InvalidEntry,
    StrayFlag,
    ContainerStdin,
    ContainerVariable,
    TimeoutUnit,
    Transport,
    CannotStart,
    DesktopPath,
    WithheldVariable,
    NoTools,
}

/// All that the evidence shows, the most certain first.
pub fn diagnose(entry: EntryId, evidence: &Evidence) -> Vec<Diagnosis> {
    let mut found: Vec<Diagnosis> = Vec::new();
    // Only the first reason for a failure is certain, and a list of tools refutes them all.
    let mut is_settled = evidence.listed().is_some();
    for cause in causes::ALL {
        let Some(diagnosis) = (cause.examine)(evidence) else { continue };
        let is_verdict = diagnosis.effect != Effect::Impairs;
        if !(is_verdict && is_settled && diagnosis.kind.is_none_or(Kind::needs_machine)) {
            found.push(Diagnosis { cause: cause.id, entry, ..diagnosis });
        }
        is_settled |= is_verdict;
    }
    found
}

impl Kind {
    /// What the file alone shows is reported whatever a launch makes of it, as `check` does.
    fn needs_machine(self) -> bool {
        self == Self::CannotStart
    }
}

impl Diagnosis {
    fn new(effect: Effect, message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self { cause: "", entry: 0, effect, kind: None, message, shown_by: None, at: None, fix }
    }

    fn fails(message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::new(Effect::Fails, message, fix)
    }

    fn cannot_start(message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::fails(message, fix).kind(Kind::CannotStart)
    }

    fn impairs(kind: Kind, message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::new(Effect::Impairs, message, fix).kind(kind)
    }

    fn kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    fn at<'a>(self, at: impl Into<Option<&'a Location>>) -> Self {
        Self { at: at.into().cloned(), ..self }
    }

    fn shown_by(self, line: impl Into<Option<Safe>>) -> Self {
        Self { shown_by: line.into(), ..self }
    }
}
