//! Writes a change, and takes one back.
//!
//! The record for `undo` and every draft are on disk before the first file is replaced. So a full
//! disk changes nothing, and after a kill each file is whole and `undo` knows both its versions.

use std::path::{Path, PathBuf};
use std::{fs, io};

use harnesses::Host;
use harnesses::document::{Diagnostic, carry_over};

use super::change::{Change, FileChange, Refusal};
use super::file;
use super::journal::{Journal, Record};
use super::lock::Lock;
use crate::base::error::Error;

/// How often a write starts over because a running harness has just saved one of its files.
const ATTEMPTS: usize = 20;

pub struct Undone {
    pub record: Record,
    /// Each file that was changed, and whether it now has its former bytes. If not, it has kept
    /// later changes to other keys.
    pub files: Vec<(PathBuf, bool)>,
    /// How many earlier writes can still be taken back.
    pub earlier: usize,
}

impl Change {
    /// `host` is the user's machine, and `command` what `undo` calls this write.
    pub fn commit(&self, host: &Host, command: &str) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        let journal = Journal::open(host)?;
        let path = journal.next_path();
        let missing = self
            .files
            .iter()
            .flat_map(|file| file.path.ancestors().skip(1).take_while(|folder| !folder.exists()));
        let new_folders: Vec<PathBuf> = missing.map(Path::to_owned).collect();
        let record = |files: &[FileChange]| {
            step(&path, || Record::new(command, files, &new_folders).write(&path))
        };
        match write(host, &self.files, record) {
            Ok(_) => journal.prune(),
            Err(Failure::Partial(refusal)) => return Err(partial(refusal)),
            Err(Failure::Clean(refusal)) => {
                _ = fs::remove_file(&path);
                remove_if_empty(&new_folders);
                return Err(refusal.into());
            }
        }
        Ok(())
    }
}

/// Takes back the last write. `None` if there is none.
pub fn undo(host: &Host) -> Result<Option<Undone>, Error> {
    if !Journal::folder(host).exists() {
        return Ok(None);
    }
    let journal = Journal::open(host)?;
    let records = journal.records();
    let Some(path) = records.last() else { return Ok(None) };
    let skip = format!("To pass over this write, delete {}", path.display());
    let (record, files) = Record::read(path)
        .and_then(|record| record.reversed().map(|files| (record, files)))
        .ok_or_else(|| {
            Error::new("the record of the last write is damaged, or from a newer toolscore", &skip)
        })?;
    let written = write(host, &files, |_| Ok(())).map_err(|failure| match failure {
        Failure::Partial(refusal) => partial(refusal),
        Failure::Clean(refusal) => {
            Error { advice: format!("No file was changed. {skip}"), ..refusal.into() }
        }
    })?;
    remove_if_empty(&record.new_folders);
    fs::remove_file(path).map_err(|error| {
        Error::new(format!("the write was taken back, but its record remains: {error}"), &skip)
    })?;
    let is_exact = |done: &FileChange| {
        files.iter().any(|file| file.path == done.path && file.after == done.after)
    };
    let files = written.iter().map(|done| (done.path.clone(), is_exact(done))).collect();
    Ok(Some(Undone { record, files, earlier: records.len() - 1 }))
}

enum Failure {
    /// Every file is as it was.
    Clean(Refusal),
    Partial(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Clean(refusal)
    }
}

fn partial(refusal: Refusal) -> Error {
    Error {
        advice: "Other files were changed; `toolscore undo` takes that back".into(),
        ..refusal.into()
    }
}

/// Returns what it wrote. `record` is given that first.
fn write(
    host: &Host,
    planned: &[FileChange],
    record: impl Fn(&[FileChange]) -> Result<(), Refusal>,
) -> Result<Vec<FileChange>, Failure> {
    let lock_all = || {
        let locks = planned.iter().map(|file| step(&file.path, || Lock::take(host, &file.path)));
        locks.collect::<Result<Vec<_>, _>>()
    };
    // A harness waits only briefly for its lock, so the slow work is first tried without it.
    let attempt = |number: usize| {
        let early_locks = (number > 0).then(lock_all).transpose()?;
        let mut files = planned.iter().map(FileChange::rebased).collect::<Result<Vec<_>, _>>()?;
        files.retain(|file| file.before != file.after);
        record(&files)?;
        for FileChange { path, after, .. } in &files {
            step(path, || after.as_ref().map_or(Ok(()), |bytes| file::write_draft(path, bytes)))?;
        }
        let _locks = early_locks.map_or_else(lock_all, Ok)?;
        for FileChange { path, before, .. } in &files {
            if step(path, || file::read(path))? != *before {
                return Ok(None);
            }
        }
        replace_all(&files).map(|()| Some(files))
    };
    let busy = || Refusal::new(&planned[0].path, "another program keeps changing it").into();
    let written =
        (0..ATTEMPTS).find_map(|number| attempt(number).transpose()).unwrap_or_else(|| Err(busy()));
    planned.iter().for_each(|file| file::remove_draft(&file.path));
    written
}

/// If one file cannot be replaced, those before it get their old content back.
fn replace_all(files: &[FileChange]) -> Result<(), Failure> {
    for (done, FileChange { path, after, .. }) in files.iter().enumerate() {
        let Err(refusal) = step(path, || file::replace(path, after.is_some())) else { continue };
        let restore = |FileChange { path, before, .. }: &FileChange| {
            before.as_ref().map_or(Ok(()), |bytes| file::write_draft(path, bytes))?;
            file::replace(path, before.is_some())
        };
        return Err(match files[..done].iter().try_for_each(restore) {
            Ok(()) => Failure::Clean(refusal),
            Err(_) => Failure::Partial(refusal),
        });
    }
    Ok(())
}

impl FileChange {
    /// The same change, to what the file holds now.
    fn rebased(&self) -> Result<Self, Refusal> {
        let path = &self.path;
        let present = step(path, || file::read(path))?;
        let after = match &present {
            _ if present == self.after => return Ok(Self { before: present, ..self.clone() }),
            _ if present == self.before => self.after.clone(),
            None => return Err(Refusal::new(path, "it has been deleted since")),
            Some(bytes) => {
                let [old, new] =
                    [&self.before, &self.after].map(|bytes| bytes.as_deref().unwrap_or_default());
                let changed = |fault: Diagnostic| {
                    Refusal::new(
                        path,
                        format!("it has changed since, and there is {}", fault.message),
                    )
                };
                Some(carry_over(path, old, new, bytes).map_err(changed)?)
            }
        };
        file::check_replaceable(path).map_err(|error| Refusal::new(path, error))?;
        Ok(Self { path: path.clone(), before: present, after })
    }
}

fn remove_if_empty(folders: &[PathBuf]) {
    folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
}

/// Runs one step of a write that can fail.
fn step<T>(path: &Path, work: impl FnOnce() -> io::Result<T>) -> Result<T, Refusal> {
    #[cfg(debug_assertions)]
    injected_fault().map_err(|error| Refusal::new(path, error))?;
    work().map_err(|error| Refusal::new(path, error))
}

/// For tests, in a debug build only: `TOOLSCORE_FAULT=fail:N` makes step N fail, and `kill:N` ends
/// the program there with nothing cleaned up.
#[cfg(debug_assertions)]
fn injected_fault() -> io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    let number = STEPS.fetch_add(1, Ordering::Relaxed).to_string();
    match std::env::var("TOOLSCORE_FAULT").unwrap_or_default().split_once(':') {
        Some(("kill", at)) if at == number => std::process::exit(137),
        Some(("fail", at)) if at == number => Err(io::ErrorKind::StorageFull.into()),
        _ => Ok(()),
    }
}
