//! What a reader may ask of a file system.

use std::io;
use std::path::{Path, PathBuf};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub is_dir: bool,
    /// In bytes; 0 where it is not known.
    pub size: u64,
    /// The owner's user id and the permission bits, where the system has them.
    pub owner: Option<u32>,
    pub mode: Option<u32>,
}

/// A file system. Every method follows links.
pub trait Files: Send + Sync {
    /// Never blocks, and refuses what is no regular file or is over [`MAX_FILE_BYTES`].
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    /// A folder's children, sorted by name.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    /// The path without links; unchanged if it does not exist.
    fn real_path(&self, path: &Path) -> PathBuf;
    /// The path at which a library, such as SQLite, may open a regular file by itself.
    fn openable(&self, path: &Path) -> Option<PathBuf>;
}
