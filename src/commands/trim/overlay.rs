//! A machine as edits would leave it. Nothing is written.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::host::{Files, Memory, Metadata};
use harnesses::model::edit::Edit;
use harnesses::{Host, document};

struct Overlay {
    /// By real path, since a harness may reach a file through a link.
    edited: Memory,
    below: Arc<dyn Files>,
}

/// The edited machine, and whether it shows all of `edits`: it cannot show a step, or a patch for
/// a file that is not well formed.
pub fn apply(host: &Host, edits: &[Edit]) -> (Host, bool) {
    let edited_file = |edit: &Edit| {
        let Edit::Patch { path, patches } = edit else { return None };
        let present = match host.files.read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.ok()?,
        };
        Some((host.files.real_path(path), document::apply(path, &present, patches).ok()?))
    };
    let files: Vec<(PathBuf, Vec<u8>)> = edits.iter().filter_map(edited_file).collect();
    let is_complete = files.len() == edits.len();
    let overlay = Overlay { edited: files.into_iter().collect(), below: host.files.clone() };
    (Host { files: Arc::new(overlay), ..host.clone() }, is_complete)
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.edited.read(&self.real_path(path)).or_else(|_| self.below.read(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.below.metadata(path).or_else(|error| self.edited.metadata(path).or(Err(error)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let children = [self.below.list(folder), self.edited.list(folder)].into_iter().flatten();
        Ok(Vec::from_iter(children.flatten().collect::<BTreeSet<_>>()))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.below.real_path(path)
    }

    fn openable(&self, path: &Path) -> Option<PathBuf> {
        self.below.openable(path)
    }
}
