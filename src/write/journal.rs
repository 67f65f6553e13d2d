//! What `undo` needs of each write: one file in the user's state folder, which only they can read.
//!
//! Every later release must read these. `fixtures/formats/` has a sample of each version.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use harnesses::Host;
use harnesses::host::{Disk, Files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::change::FileChange;
use super::file::is_older_than;
use crate::base::error::{Error, Result};
use crate::base::private;

const VERSION: u32 = 1;
/// Records hold the secrets of old configs, so no more are kept than these, and none for longer.
const MAX_RECORDS: usize = 20;
const MAX_AGE: Duration = Duration::from_hours(30 * 24);

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// As the user would say it: `trim --apply`.
    pub command: String,
    /// In seconds since 1970.
    pub written_at: i64,
    files: Vec<RecordedFile>,
    /// The folders that the write made, the deepest first.
    pub(super) new_folders: Vec<PathBuf>,
}

/// The contents are in base64, and null where the file does not exist.
#[derive(Serialize, Deserialize)]
struct RecordedFile {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

/// While it is open, no other toolscore of this user writes.
pub(super) struct Journal {
    folder: PathBuf,
    _lock: File,
}

impl Record {
    pub(super) fn new(command: &str, files: &[FileChange], new_folders: &[PathBuf]) -> Self {
        let encoded =
            |bytes: &Option<Vec<u8>>| bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes));
        let file = |file: &FileChange| RecordedFile {
            path: file.path.clone(),
            before: encoded(&file.before),
            after: encoded(&file.after),
        };
        Self {
            version: VERSION,
            command: command.to_owned(),
            written_at: Timestamp::now().as_second(),
            files: files.iter().map(file).collect(),
            new_folders: new_folders.to_vec(),
        }
    }

    /// The change that takes it back. `None` if the record is damaged.
    pub(super) fn reversed(&self) -> Option<Vec<FileChange>> {
        let decoded = |text: &Option<String>| {
            text.as_ref().map(|text| BASE64_STANDARD.decode(text)).transpose().ok()
        };
        let file = |file: &RecordedFile| {
            Some(FileChange {
                path: file.path.clone(),
                before: decoded(&file.after)?,
                after: decoded(&file.before)?,
            })
        };
        self.files.iter().map(file).collect()
    }

    pub(super) fn read(path: &Path) -> Option<Self> {
        let record: Self = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (record.version == VERSION && private::is_own(path)).then_some(record)
    }

    pub(super) fn write(&self, path: &Path) -> io::Result<()> {
        private::write(path, &serde_json::to_vec_pretty(self)?)?;
        File::options().write(true).open(path)?.sync_all()
    }
}

impl Journal {
    pub fn folder(host: &Host) -> PathBuf {
        host.state_folder().join("toolscore").join("undo")
    }

    pub fn open(host: &Host) -> Result<Self> {
        if !private::is_own(&host.home) {
            return Err(Error::new(
                "the home folder is another user's",
                "Run toolscore as that user to change their files",
            ));
        }
        let folder = Self::folder(host);
        let lock = private::create_folder(&folder)
            .and_then(|()| File::create(folder.with_extension("lock")));
        let lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(|error| {
            Error::new(
                format!("cannot keep a record for undo in {}: {error}", folder.display()),
                "No file was changed",
            )
        })?;
        Ok(Self { folder, _lock: lock })
    }

    /// The records, oldest first.
    pub fn records(&self) -> Vec<PathBuf> {
        let mut paths = Disk::default().list(&self.folder).unwrap_or_default();
        paths.retain(|path| number(path).is_some());
        paths
    }

    /// Records are numbered, since a clock can go back.
    pub fn next_path(&self) -> PathBuf {
        let last = self.records().last().and_then(|path| number(path)).unwrap_or(0);
        self.folder.join(format!("{:010}.json", last + 1))
    }

    pub fn prune(&self) {
        for (newer, path) in self.records().iter().rev().enumerate() {
            if newer >= MAX_RECORDS || is_older_than(path, MAX_AGE) {
                _ = fs::remove_file(path);
            }
        }
    }
}

fn number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".json")?.parse::<u32>().ok().map(u64::from)
}
