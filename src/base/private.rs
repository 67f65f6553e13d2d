//! Files that toolscore keeps for itself, which only their owner can read.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::temporary::Temporary;

/// Replaces the file in one step, and creates the folders above it.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_folder(folder)?;
    let mut draft = Temporary::new(|| NamedTempFile::new_in(folder))?;
    draft.file.write_all(bytes)?;
    draft.file.persist(path)?;
    Ok(())
}

pub fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Whether the file or folder exists and belongs to whoever runs toolscore. Under `sudo`, the home
/// folder may be another user's.
pub fn is_own(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| has_own_owner(&found))
}

#[cfg(unix)]
fn has_own_owner(found: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(found) == rustix::process::geteuid().as_raw()
}

/// A user's profile folder is closed to other users, and its files inherit that.
#[cfg(not(unix))]
fn has_own_owner(_: &fs::Metadata) -> bool {
    true
}
