//! A change of files, held in memory until it is written.

use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::document::{self, Patch};

use super::{file, overlay};
use crate::base::error::Error;

/// New contents for some files, all of which are written or none.
#[derive(Clone, Default)]
pub struct Change {
    pub(super) files: Vec<FileChange>,
}

/// `None` stands for a file that does not exist.
#[derive(Clone)]
pub(super) struct FileChange {
    /// Without links.
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// Why a file is left as it is.
pub struct Refusal {
    pub path: PathBuf,
    /// A clause.
    pub cause: String,
}

impl Change {
    /// Lays patches over the files as this change has them so far.
    pub fn add(&mut self, host: &Host, patches: &[Patch]) -> Result<(), Refusal> {
        for patches in patches.chunk_by(|a, b| a.file == b.file) {
            let (named, path) = (&patches[0].file, file::real_path(host, &patches[0].file));
            let index = match self.files.iter().position(|file| file.path == path) {
                Some(index) => index,
                None => {
                    let before = file::read_from(&*host.files, named)
                        .map_err(|error| Refusal::new(named, error))?;
                    self.files.push(FileChange { path, after: before.clone(), before });
                    self.files.len() - 1
                }
            };
            let file = &mut self.files[index];
            let patched =
                document::apply(named, file.after.as_deref().unwrap_or_default(), patches);
            file.after = Some(
                patched
                    .map_err(|fault| Refusal::new(named, format!("it has {}", fault.message)))?,
            );
        }
        self.files.retain(|file| file.before != file.after);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The machine as this change would leave it.
    pub fn applied_to(&self, host: &Host) -> Host {
        overlay::with_files(
            host,
            self.files.iter().filter_map(|file| Some((file.path.clone(), file.after.clone()?))),
        )
    }
}

impl Refusal {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl From<Refusal> for Error {
    fn from(Refusal { path, cause }: Refusal) -> Self {
        Self::new(format!("cannot change {}: {cause}", path.display()), "No file was changed")
    }
}
