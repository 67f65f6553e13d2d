//! Keeps the best report for each machine, user and project.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use super::digest::{Digest, EntryDigest, FindingCount, Load, Subject};
use super::report::Unreadable;
use crate::base::error::{Error, Result};
use crate::base::redact::Safe;
use crate::report::fingerprint::Fingerprint;

#[derive(Default)]
pub struct LatestReports {
    pub reports: BTreeMap<Subject, Digest>,
    /// Every report that was read, including the superseded ones.
    pub seen: HashSet<Fingerprint>,
    /// Grouped by path and cause, since a file may hold any number of unreadable reports.
    pub unreadable: BTreeMap<(Safe, Safe), Unreadable>,
    entry_pool: HashSet<Arc<EntryDigest>>,
    load_pool: HashSet<Arc<Load>>,
    finding_pool: HashSet<Arc<FindingCount>>,
}

impl LatestReports {
    /// Returns whether the report is new, rather than a copy of an earlier one.
    pub fn add(&mut self, subject: Subject, mut digest: Digest) -> bool {
        let is_new = self.seen.insert(digest.rank.id);
        if self.reports.get(&subject).is_none_or(|known| known.rank < digest.rank) {
            intern(&mut self.entry_pool, &mut digest.entries);
            intern(&mut self.load_pool, &mut digest.loads);
            intern(&mut self.finding_pool, &mut digest.findings);
            self.reports.insert(subject, digest);
        }
        is_new
    }

    /// Returns whether it is the first in its file with that cause.
    pub fn add_unreadable(&mut self, unreadable: &Unreadable) -> bool {
        let key = (unreadable.path.clone(), unreadable.cause.clone());
        let known = self.unreadable.entry(key).and_modify(|known| known.count += 1);
        known.or_insert_with(|| unreadable.clone()).count == 1
    }

    /// A summary of no reports would look like a fleet without problems.
    pub fn refuse_if_nothing_was_read(&self) -> Result<()> {
        if !self.reports.is_empty() {
            return Ok(());
        }
        let first = self.unreadable.values().next().map(|first| format!(": {}", first.describe()));
        let message = format!("no report could be read{}", first.unwrap_or_default());
        Err(Error::new(message, "Save each machine's report with `toolscore --out FILE.json`"))
    }

    /// Every entry with its machine, sorted by machine.
    pub fn entries(&self) -> impl Iterator<Item = (&Safe, &EntryDigest)> {
        self.reports.iter().flat_map(|(subject, report)| {
            report.entries.iter().map(|entry| (&subject.machine, &**entry))
        })
    }
}

/// Replaces each value with the pool's equal one, so that it is stored only once.
fn intern<T: Eq + Hash>(pool: &mut HashSet<Arc<T>>, values: &mut [Arc<T>]) {
    for value in values {
        match pool.get(value) {
            Some(shared) => *value = shared.clone(),
            None => _ = pool.insert(value.clone()),
        }
    }
}
