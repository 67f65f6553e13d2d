//! Remembers how each entry's last launch went, so that a later run has costs without starting
//! anything. The cache only saves time, so a file that cannot be read or written is passed over.

mod key;

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::host::{Disk, Files};
use harnesses::model::entry::{Entry, EntryId};
use harnesses::model::offer::Catalogue;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::status::{PastFailure, Remembered, Status};
use super::tokens::KnownCounts;
use super::{EntryOutcome, Loadout, Request};
use crate::base::redact::{Mask, safe};
use crate::base::{debug, private};
use crate::mcp::catalog::Listed;

/// An older launch says too little about a server that updates itself.
const MAX_AGE: SignedDuration = SignedDuration::from_hours(30 * 24);
/// A larger list is not remembered, so that reading the cache stays quick.
const MAX_FILE_BYTES: usize = 8 << 20;
/// Another release may mask or count differently, so it ignores these files.
const FORMAT: &str = concat!("toolscore ", env!("CARGO_PKG_VERSION"));

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    format: Cow<'a, str>,
    /// In seconds since 1970.
    launched_at: i64,
    result: Result<Cow<'a, Catalogue>, PastFailure>,
    counts: KnownCounts,
}

pub struct Cache<'a> {
    folder: PathBuf,
    host: &'a Host,
    mask: &'a Mask,
    now: Timestamp,
}

impl<'a> Cache<'a> {
    /// `None` unless the user audits their own home folder and wants the cache.
    pub fn open(host: &'a Host, request: &Request, mask: &'a Mask) -> Option<Self> {
        let is_wanted = request.cache && host.own_home && private::is_own(&host.home);
        let folder = host.cache_folder().join("toolscore").join("launches");
        is_wanted.then(|| Self { folder, host, mask, now: Timestamp::now() })
    }

    /// Whether any launch was ever stored.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Stores the result of each of the loadout's launches.
    pub fn store(&self, loadout: &Loadout) {
        loadout.entries().par_iter().enumerate().for_each(|(id, entry)| {
            let Some((stored, path)) = self.to_store(loadout, id).zip(self.path(loadout, entry))
            else {
                return;
            };
            let written = match serde_json::to_vec(&stored) {
                Ok(bytes) if bytes.len() <= MAX_FILE_BYTES => private::write(&path, &bytes),
                _ => fs::remove_file(&path),
            };
            if let Err(error) = written {
                debug::log(|| {
                    safe!("cannot remember a launch: {}", self.mask.line(&error.to_string()))
                });
            }
        });
    }

    fn to_store<'l>(&self, loadout: &'l Loadout, id: EntryId) -> Option<Stored<'l>> {
        let (result, counts) = match loadout.members.iter().position(|member| member.entry == id) {
            Some(index) => (
                Ok(Cow::Borrowed(&loadout.members[index].listed.catalogue)),
                loadout.config.counter.counts_of(loadout.offer.wires_of(index)),
            ),
            None => (Err(self.failure(&loadout.outcomes[id])?), KnownCounts::new()),
        };
        Some(Stored { format: FORMAT.into(), launched_at: self.now.as_second(), result, counts })
    }

    /// `None` if nothing was started, or if the launch says nothing about the harness.
    fn failure(&self, outcome: &EntryOutcome) -> Option<PastFailure> {
        let Status::Failed(failed) = &outcome.status else { return None };
        let cause = outcome.cause.as_ref();
        let fix = cause.and_then(|cause| cause.fix.text()).map(|fix| self.mask.line(fix));
        (outcome.fails() || failed.needs_auth).then(|| PastFailure {
            needs_auth: !outcome.fails(),
            message: cause.map_or(failed.cause.clone(), |cause| self.mask.line(&cause.message)),
            fix: fix.or(failed.fix.clone()),
        })
    }

    /// Gives each entry that would start, and was not launched, its remembered launch.
    pub fn recall(&self, loadout: &mut Loadout) {
        for id in 0..loadout.outcomes.len() {
            let (entry, outcome) = (&loadout.entries()[id], &loadout.outcomes[id]);
            let would_start = matches!(outcome.status, Status::NotLaunched(_)) && !outcome.fails();
            let path = would_start.then(|| self.path(loadout, entry)).flatten();
            let Some((remembered, counts)) = path.and_then(|path| self.read(&path, entry)) else {
                continue;
            };
            loadout.config.counter.known.extend(counts);
            loadout.outcomes[id].remembered = Some(remembered);
        }
        loadout.offer_tools(self.mask);
    }

    fn read(&self, path: &Path, entry: &Entry) -> Option<(Remembered, KnownCounts)> {
        let is_small = fs::metadata(path).ok()?.len() <= MAX_FILE_BYTES as u64;
        let bytes =
            (is_small && private::is_own(path)).then(|| Disk::default().read(path))?.ok()?;
        let stored: Stored = serde_json::from_slice(&bytes).ok()?;
        let at = Timestamp::from_second(stored.launched_at).ok()?;
        // A failure may have been mended by a new secret, which the file's name does not show.
        let is_edited = || entry.sources.iter().any(|file| modified(file) > modified(path));
        let is_stale = self.is_too_old(at) || stored.result.is_err() && is_edited();
        let listed = |catalogue: Cow<Catalogue>| {
            Arc::new(Listed { catalogue: catalogue.into_owned(), ..Listed::default() })
        };
        (stored.format == FORMAT && !is_stale)
            .then(|| (Remembered { at, result: stored.result.map(listed) }, stored.counts))
    }

    /// Removes the files that no run would use any more.
    pub fn prune(&self) {
        for path in Disk::default().list(&self.folder).unwrap_or_default() {
            if modified(&path).is_some_and(|time| self.is_too_old(time)) {
                _ = fs::remove_file(path);
            }
        }
    }

    fn is_too_old(&self, time: Timestamp) -> bool {
        self.now.duration_since(time) > MAX_AGE
    }

    fn path(&self, loadout: &Loadout, entry: &Entry) -> Option<PathBuf> {
        let key = key::of(self.host, loadout.config.profile().id, entry, self.mask)?;
        Some(self.folder.join(key + ".json"))
    }
}

fn modified(path: &Path) -> Option<Timestamp> {
    fs::metadata(path).and_then(|found| found.modified()).ok()?.try_into().ok()
}
