//! Judges an audit: every rule's findings, and what it can tell the gates.

use super::{Coverage, Measures, Policy, Spend, Verdict};
use crate::audit::{Audit, EntryRef, Status};
use crate::grade::Reviews;
use crate::redact::{Mask, safe};
use crate::rules;

impl Policy {
    pub fn judge_audit(&self, audit: &Audit, reviews: &Reviews, mask: &Mask) -> Verdict {
        let mut findings = rules::check_audit(audit, &self.servers);
        for (reference, review) in &reviews.all {
            let entry = audit.entry(*reference);
            findings.extend(review.all_findings().map(|finding| finding.clone().entry(entry)));
        }
        let coverage = Coverage { rules: rules::run_by_audit(audit), folder: &audit.host.cwd };
        self.judge(&findings, &coverage, &measures(audit, reviews, mask), mask)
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
