//! Files held in memory: what is staged in git, or a test's machine.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::{Files, Metadata};

#[derive(Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl<P: Into<PathBuf>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found =
            self.0.keys().find(|file| file.starts_with(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Metadata { is_dir: found != path, size: 0, owner: None, mode: None })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let below = self.0.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        Ok(Vec::from_iter(below.map(|name| folder.join(name)).collect::<BTreeSet<_>>()))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn openable(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}
