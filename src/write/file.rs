//! Replaces one file in one step, through a draft beside it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use harnesses::Host;
use harnesses::host::{Disk, Files};

use crate::base::private;

/// `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    read_from(&Disk::default(), path)
}

/// The same from any file system.
pub fn read_from(files: &dyn Files, path: &Path) -> io::Result<Option<Vec<u8>>> {
    match files.read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

pub fn is_older_than(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|found| found.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// Whether replacing the file, which is given without links, keeps all but its content.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let cause = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
        Ok(found) if !found.is_file() => "it is no regular file, or a link to none",
        Ok(found) if found.permissions().readonly() => "it is read-only",
        Ok(found) if has_other_names(&found) => {
            "it has another hard link, which would keep the old content"
        }
        Ok(_) => return File::options().write(true).open(path).map(drop),
    };
    Err(io::Error::other(cause))
}

/// The name is fixed, so that a later run can remove the draft of one that was killed.
pub fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("toolscore-draft")
}

/// Writes the draft, with the owner and mode of the file, or for its owner only if that is new.
pub fn write_draft(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), private::create_folder)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    remove_draft(path);
    let mut draft = options.write(true).create_new(true).open(draft_of(path))?;
    draft.write_all(bytes)?;
    if let Ok(original) = fs::metadata(path) {
        copy_owner(&original, &draft)?;
        draft.set_permissions(original.permissions())?;
    }
    draft.sync_all()
}

pub fn remove_draft(path: &Path) {
    _ = fs::remove_file(draft_of(path));
}

/// Puts the draft in the file's place, or removes the file if it is to have no content.
pub fn replace(path: &Path, has_content: bool) -> io::Result<()> {
    if has_content { fs::rename(draft_of(path), path) } else { fs::remove_file(path) }
}

#[cfg(unix)]
fn has_other_names(found: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(found) > 1
}

#[cfg(unix)]
fn copy_owner(original: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(draft, Some(original.uid()), Some(original.gid()))
        .map_err(|_| io::Error::other("its owner or group could not be kept"))
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// A new file takes its access rights from its folder, as the original did.
#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// The path without links, also if its last parts do not exist yet.
pub fn real_path(host: &Host, path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !host.exists(path) => real_path(host, folder).join(name),
        _ => host.files.real_path(path),
    }
}
