//! The report that counts for each machine, user and project.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use super::digest::{Digest, EntryDigest, Findings, Load, Rank, Subject};
use super::report::Unreadable;
use crate::base::error::{Error, Result};
use crate::base::redact::Safe;
use crate::report::fingerprint::Fingerprint;

#[derive(Default)]
pub struct LatestReports {
    pub(super) counted: BTreeMap<Subject, Counted>,
    /// Every report read, whether it counts or not.
    pub(super) seen: HashSet<Fingerprint>,
    /// By path and cause, since a file may hold any number.
    pub(super) unreadable: BTreeMap<(Safe, Safe), Unreadable>,
    uses: HashSet<Rc<EntryDigest>>,
    loads: HashSet<Rc<Load>>,
    findings: HashSet<Rc<Findings>>,
}

/// A [`Digest`] whose parts are shared with every report that has the same.
pub struct Counted {
    pub rank: Rank,
    pub uses: Box<[Rc<EntryDigest>]>,
    pub loads: Box<[Rc<Load>]>,
    pub findings: Box<[Rc<Findings>]>,
    pub ignored: usize,
    pub ignored_on_machine: usize,
}

impl LatestReports {
    /// Whether the report is new, rather than a copy of an earlier one.
    pub fn add(&mut self, digest: Digest) -> bool {
        let is_new = self.seen.insert(digest.rank.id);
        if self.counted.get(&digest.subject).is_none_or(|known| known.rank < digest.rank) {
            let counted = Counted {
                rank: digest.rank,
                uses: share(&mut self.uses, digest.uses),
                loads: share(&mut self.loads, digest.loads),
                findings: share(&mut self.findings, digest.findings),
                ignored: digest.ignored,
                ignored_on_machine: digest.ignored_on_machine,
            };
            self.counted.insert(digest.subject, counted);
        }
        is_new
    }

    /// A merge of nothing would read as a fleet without a fault.
    pub fn refuse_if_nothing_was_read(&self) -> Result<()> {
        if !self.counted.is_empty() {
            return Ok(());
        }
        let first = self.unreadable.values().next().map(|it| format!(": {}", it.describe()));
        let message = format!("no report could be read{}", first.unwrap_or_default());
        Err(Error::new(message, "Save each machine's report with `toolscore --out FILE.json`"))
    }

    /// Whether it is the first of its file with that cause.
    pub fn add_unreadable(&mut self, unreadable: &Unreadable) -> bool {
        let key = (unreadable.path.clone(), unreadable.cause.clone());
        let known = self.unreadable.entry(key).and_modify(|known| known.count += 1);
        known.or_insert_with(|| unreadable.clone()).count == 1
    }
}

fn share<T: Eq + Hash>(pool: &mut HashSet<Rc<T>>, values: Vec<T>) -> Box<[Rc<T>]> {
    let mut shared = Vec::with_capacity(values.len());
    for value in values {
        shared.push(pool.get(&value).cloned().unwrap_or_else(|| {
            let value = Rc::new(value);
            pool.insert(value.clone());
            value
        }));
    }
    shared.into()
}
