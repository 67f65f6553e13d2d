//! Judges an audit or some files: every rule's findings, and what the run can tell the gates.

use std::path::PathBuf;

use harnesses::Host;
use harnesses::model::entry::State;

use super::{Coverage, Gate, GateKind, Measures, Outcome, Policy, Spend, Verdict};
use crate::audit::files::{Checked, Extent};
use crate::audit::{Audit, EntryRef, Loadout, Status};
use crate::base::redact::{Mask, safe};
use crate::judge::grade::Reviews;
use crate::judge::rules;

impl Policy {
    pub fn judge_audit(&self, audit: &Audit, reviews: &Reviews, mask: &Mask) -> Verdict {
        let mut findings = rules::check_audit(audit, &self.servers);
        for (reference, review) in &reviews.all {
            let entry = audit.entry(*reference);
            findings.extend(review.all_findings().map(|finding| finding.clone().entry(entry)));
        }
        let coverage = Coverage { rules: rules::run_by_audit(audit), folder: &audit.host.cwd };
        let mut verdict = self.judge(&findings, &coverage, &measures(audit, reviews, mask), mask);
        Gate::explain_for(audit, &mut verdict.gates);
        verdict
    }

    pub fn judge_files(
        &self,
        files: &[Checked],
        closed_folders: &[(PathBuf, String)],
        extent: Extent,
        host: &Host,
        mask: &Mask,
    ) -> Verdict {
        let rules = if extent == Extent::Project { rules::run_by_check() } else { Vec::new() };
        let unreadable = !closed_folders.is_empty()
            || files.iter().any(|file| file.setup.unreadable_files() > 0);
        let measures = Measures {
            findings_gap: unreadable.then(|| "a file could not be read".into()),
            ..Measures::default()
        };
        let findings = rules::check_files(files, closed_folders, host, &self.servers);
        self.judge(&findings, &Coverage { rules, folder: &host.cwd }, &measures, mask)
    }
}

impl Gate {
    /// Says how to get an answer from the gates that need tools. They do not pass on a machine
    /// where nothing was listed only because a prompt or a fault is in the way, as in a fresh clone.
    pub fn explain_for(audit: &Audit, gates: &mut [Self]) {
        let any = |holds: fn(&Loadout) -> bool| audit.loadouts.iter().any(holds);
        let is_pending = |it: &Loadout| it.entries().iter().any(|it| it.state() == State::Pending);
        let (outcome, detail) = if any(|it| it.loading().0 > 0) && !audit.request.launch {
            (Outcome::Unjudged, "nothing was started, so add --launch")
        } else if any(|it| it.loading().0 > 0) {
            return;
        } else if any(is_pending) {
            (Outcome::Passed, "nothing loads before trust or approval, so add --include-unapproved")
        } else if any(|it| it.config.setup.refusal.is_some()) {
            (Outcome::Passed, "no server was listed, since a harness refuses to start")
        } else {
            return;
        };
        for gate in
            gates.iter_mut().filter(|it| it.gate != GateKind::FailOn && it.outcome == outcome)
        {
            (gate.outcome, gate.detail) = (Outcome::Unjudged, detail.into());
        }
    }
}

fn measures(audit: &Audit, reviews: &Reviews, mask: &Mask) -> Measures {
    let mut grades = Vec::new();
    for (at, loadout) in audit.loadouts.iter().enumerate() {
        let harness = loadout.config.profile().name;
        for (entry, status) in loadout.statuses.iter().enumerate() {
            let review = reviews.of(EntryRef { loadout: at, entry });
            // A server that lists no tools has nothing to grade.
            if !matches!(status, Status::Inactive) && review.is_none_or(|it| it.grade.is_some()) {
                let name = safe!("{} ({})", mask.line(&loadout.entries()[entry].name), harness);
                grades.push((name, review.and_then(|it| it.grade)));
            }
        }
        grades.extend(
            (loadout.unknowns() > 0)
                .then(|| (safe!("what could not be read of {}", harness), None)),
        );
    }
    let spends = audit.loadouts.iter().map(|loadout| Spend {
        by: loadout.config.profile().id.into(),
        tokens: loadout.cost.up_front,
        partial: loadout.loading().1 + loadout.unknowns() > 0,
    });
    let unlisted = audit.request.launch && audit.loadouts.iter().any(|it| it.loading().1 > 0);
    Measures {
        findings_gap: match audit.loadouts.iter().any(|loadout| loadout.unknowns() > 0) {
            true => Some("not every file or approval could be read".into()),
            false => unlisted.then(|| "not every server was listed".into()),
        },
        grades: Some(grades),
        spends: Some(spends.collect()),
    }
}
