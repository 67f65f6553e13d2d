//! Expands the paths on the command line into the files to read.

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use harnesses::host::Disk;

use crate::base::error::{Error, Result};
use crate::base::input;
use crate::base::redact::{Mask, Safe};

const EXTENSIONS: [&str; 2] = ["json", "jsonl"];
const MAX_FILE_GIB: u64 = 2;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A file, or `-` for stdin.
    File(PathBuf),
    /// A folder that could not be listed.
    UnreadableFolder(PathBuf, io::ErrorKind),
}

#[derive(Default)]
pub struct Sources {
    /// Sorted, without duplicates.
    pub all: Vec<Source>,
    /// How many files with other extensions, and links to folders, were skipped.
    pub skipped: usize,
    /// The real paths of the folders listed so far, since the paths given may overlap.
    folders_seen: HashSet<PathBuf>,
}

impl Sources {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut paths: Vec<&PathBuf> = paths.iter().collect();
        paths.sort();
        let mut found = Self::default();
        for path in paths {
            found.add(path)?;
        }
        found.all.sort();
        found.all.dedup();
        if found.all.is_empty() {
            let advice = "Save each machine's `toolscore installed --json` as a .json file there";
            return Err(Error::new("the folders hold no .json or .jsonl file", advice));
        }
        Ok(found)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            if io::stdin().is_terminal() {
                return Err(Error::new("stdin is a terminal", "Pipe the reports in, or name them"));
            }
            self.all.push(Source::File(path.to_owned()));
            return Ok(());
        }
        let metadata = path.metadata().map_err(|error| {
            let message = format!("cannot read {}: {error}", path.display());
            Error::new(message, "Name reports, folders that hold them, or `-` for stdin")
        })?;
        if !metadata.is_dir() {
            self.all.push(Source::File(path.to_owned()));
            return Ok(());
        }
        let mut folders = vec![path.to_owned()];
        while let Some(folder) = folders.pop() {
            if let Err(error) = self.list(&folder, &mut folders) {
                self.all.push(Source::UnreadableFolder(folder, error.kind()));
            }
        }
        Ok(())
    }

    /// Links to folders are not followed: one copied from another machine could loop, or lead to `/`.
    fn list(&mut self, folder: &Path, folders: &mut Vec<PathBuf>) -> io::Result<()> {
        if !self.folders_seen.insert(fs::canonicalize(folder)?) {
            return Ok(());
        }
        for child in fs::read_dir(folder)? {
            let child = child?;
            let path = child.path();
            let extension = path.extension().unwrap_or_default();
            if child.file_type()?.is_dir() {
                folders.push(path);
            } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
                self.all.push(Source::File(path));
            } else {
                self.skipped += 1;
            }
        }
        Ok(())
    }
}

impl Source {
    pub fn name(&self) -> Safe {
        let (Self::File(path) | Self::UnreadableFolder(path, _)) = self;
        Mask::default().path(Path::new(&input::name(path)))
    }

    /// Reads the source as UTF-8, even if PowerShell's `>` saved it as UTF-16.
    pub fn open(&self) -> io::Result<impl Read> {
        let bytes = match self {
            Self::UnreadableFolder(_, kind) => Err((*kind).into()),
            Self::File(path) => input::stream(path).unwrap_or_else(|| open_file(path)),
        };
        Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes?))
    }
}

fn open_file(path: &Path) -> io::Result<Box<dyn Read>> {
    match Disk::open(path)? {
        (_, size) if size > MAX_FILE_GIB << 30 => {
            Err(io::Error::other(format!("it is over {MAX_FILE_GIB} GiB, which only stdin may be")))
        }
        (file, size) => Ok(Box::new(file.take(size))),
    }
}
