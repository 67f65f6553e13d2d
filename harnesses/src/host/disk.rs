//! The real file system, read within bounds.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Files, MAX_FILE_BYTES, Metadata};

#[derive(Default)]
pub struct Disk {
    /// Reports this user as every file's owner, to replay a machine that another user owned.
    pub owner: Option<u32>,
}

impl Disk {
    /// A regular file and its size. It never waits, as opening a pipe would.
    pub fn open(path: &Path) -> io::Result<(File, u64)> {
        // The type is checked before opening, since opening a device can have effects, and again
        // after, since the file may have been swapped.
        regular_size(&fs::metadata(path)?)?;
        let file = open_without_blocking(path)?;
        let size = regular_size(&file.metadata()?)?;
        Ok((file, size))
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (file, size) = Self::open(path)?;
        within_limit(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        within_limit(bytes.len() as u64)?;
        Ok(bytes)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        let (owner, mode) = owner_and_mode(&found).unzip();
        let owner = self.owner.or(owner);
        Ok(Metadata { is_dir: found.is_dir(), size: found.len(), owner, mode })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let children = fs::read_dir(folder)?.map(|child| Ok(child?.path()));
        let mut paths: Vec<PathBuf> = children.collect::<io::Result<_>>()?;
        paths.sort();
        Ok(paths)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let Ok(real) = fs::canonicalize(path) else { return path.to_owned() };
        // Windows answers `\\?\C:\...`, a spelling that no harness stores.
        let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
        plain.filter(|text| !text.starts_with("UNC")).map_or_else(|| real.clone(), PathBuf::from)
    }

    fn openable(&self, path: &Path) -> Option<PathBuf> {
        path.is_file().then(|| path.to_owned())
    }
}

fn regular_size(found: &fs::Metadata) -> io::Result<u64> {
    if found.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    if !found.is_file() {
        return Err(io::Error::other("it is a pipe, socket or device, not a regular file"));
    }
    Ok(found.len())
}

fn within_limit(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!("it is over the limit of {limit} MiB")));
    }
    Ok(())
}

#[cfg(unix)]
fn open_without_blocking(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(not(unix))]
fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::open(path)
}

#[cfg(unix)]
fn owner_and_mode(found: &fs::Metadata) -> Option<(u32, u32)> {
    use std::os::unix::fs::MetadataExt;
    Some((found.uid(), found.mode() & 0o7777))
}

#[cfg(not(unix))]
fn owner_and_mode(_: &fs::Metadata) -> Option<(u32, u32)> {
    None
}
