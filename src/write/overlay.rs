//! Views of a machine in which some files are held in memory.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use harnesses::Host;
use harnesses::host::{Files, Memory, Metadata};

struct Overlay {
    /// By real path, since a harness may reach a file through a link.
    edited: Memory,
    /// What each file held when it was first read, if that is kept. `None` if it did not exist.
    first_seen: Option<Mutex<HashMap<PathBuf, Option<Vec<u8>>>>>,
    below: Host,
}

pub fn with_files(host: &Host, files: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Host {
    let overlay = Overlay { edited: files.collect(), first_seen: None, below: host.clone() };
    Host { files: Arc::new(overlay), ..host.clone() }
}

/// The machine with each file as it was when first read. A plan is then made from one version of
/// a file, and a write can tell what has changed since.
pub fn frozen(host: &Host) -> Host {
    let overlay = Overlay {
        edited: Memory::default(),
        first_seen: Some(Mutex::default()),
        below: host.clone(),
    };
    Host { files: Arc::new(overlay), ..host.clone() }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let real = super::file::real_path(&self.below, path);
        let Some(seen) = &self.first_seen else {
            return self.edited.read(&real).or_else(|_| self.below.files.read(path));
        };
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        if !seen.contains_key(&real) {
            seen.insert(real.clone(), super::file::read_from(&*self.below.files, path)?);
        }
        seen[&real].clone().ok_or(ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let edited = || self.edited.metadata(&super::file::real_path(&self.below, path));
        self.below.files.metadata(path).or_else(|error| edited().or(Err(error)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match (self.below.files.list(folder), self.edited.list(folder)) {
            (below, Ok(edited)) if !edited.is_empty() => Ok(Vec::from_iter(
                below.into_iter().flatten().chain(edited).collect::<BTreeSet<_>>(),
            )),
            (below, _) => below,
        }
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.below.files.real_path(path)
    }

    fn openable(&self, path: &Path) -> Option<PathBuf> {
        self.below.files.openable(path)
    }
}
