//! What an audit can tell the gates beyond its findings: grades, tokens, and what it did not see.

use harnesses::model::entry::State;

use super::grade::Reviews;
use super::policy::{Gate, GateKind, Measures, Outcome, Spend};
use crate::audit::{Audit, Audited, Counts, EntryRef, Loadout};
use crate::base::redact::{Mask, safe};

/// Tells the user how to get an answer from the gates that need tools. Such a gate must not pass
/// just because a trust prompt or a broken file keeps every server from loading.
pub fn explain_gates(audit: &Audit, gates: &mut [Gate]) {
    let any = |holds: fn(&Loadout) -> bool| audit.loadouts.iter().any(holds);
    let is_pending =
        |loadout: &Loadout| loadout.entries().iter().any(|entry| entry.state() == State::Pending);
    let any_loads = any(|loadout| loadout.counts().loading > 0);
    let (outcome, detail) = if any_loads && !audit.request.launch {
        (Outcome::Unjudged, "nothing was started, so add --launch")
    } else if any_loads {
        return;
    } else if any(is_pending) {
        (Outcome::Passed, "nothing loads before trust or approval, so add --include-unapproved")
    } else if any(|loadout| loadout.config.setup.refusal.is_some()) {
        (Outcome::Passed, "no server was listed, since a harness refuses to start")
    } else {
        return;
    };
    for gate in
        gates.iter_mut().filter(|gate| gate.gate != GateKind::FailOn && gate.outcome == outcome)
    {
        (gate.outcome, gate.detail) = (Outcome::Unjudged, detail.into());
    }
}

pub fn of(audit: &Audit, reviews: &Reviews, mask: &Mask) -> Measures {
    let counts: Vec<Counts> = audit.loadouts.iter().map(Loadout::counts).collect();
    let mut grades = Vec::new();
    for (at, loadout) in audit.loadouts.iter().enumerate() {
        let harness = loadout.config.profile().name;
        for Audited { id, entry, outcome } in loadout.audited() {
            let review = reviews.of(EntryRef { loadout: at, entry: id });
            // A server that lists no tools has nothing to grade.
            if outcome.is_active() && review.is_none_or(|review| review.grade.is_some()) {
                let name = safe!("{} ({})", mask.line(&entry.name), harness);
                grades.push((name, review.and_then(|review| review.grade)));
            }
        }
        grades.extend(
            (counts[at].unknown > 0)
                .then(|| (safe!("what could not be read of {}", harness), None)),
        );
    }
    let spends = audit.loadouts.iter().zip(&counts).map(|(loadout, counts)| Spend {
        by: loadout.config.profile().id.into(),
        tokens: loadout.cost.up_front,
        partial: counts.unlisted + counts.unknown > 0,
    });
    let unlisted = audit.request.launch && counts.iter().any(|counts| counts.unlisted > 0);
    Measures {
        findings_gap: match counts.iter().any(|counts| counts.unknown > 0) {
            true => Some("not every file or approval could be read".into()),
            false => unlisted.then(|| "not every server was listed".into()),
        },
        grades: Some(grades),
        spends: Some(spends.collect()),
    }
}
