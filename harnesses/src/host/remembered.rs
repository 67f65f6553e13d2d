//! Asks a file system about each path once. The readers look in hundreds of places, most of them
//! absent, and many of them again and again.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Files, Metadata};

pub struct Remembered {
    below: Arc<dyn Files>,
    /// `None` for what is absent. Other errors are asked for anew, so that each keeps its cause.
    metadata: Answers<Option<Metadata>>,
    real_paths: Answers<PathBuf>,
}

/// By a path's spelling, since `Path` takes `file/` for `file` and the system does not.
struct Answers<T>(Mutex<HashMap<OsString, T>>);

impl<T: Clone> Answers<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, path: &Path) -> Option<T> {
        self.0.lock().ok()?.get(path.as_os_str()).cloned()
    }

    fn keep(&self, path: &Path, answer: T) -> T {
        if let Ok(mut answers) = self.0.lock() {
            answers.insert(path.into(), answer.clone());
        }
        answer
    }
}

impl Remembered {
    pub fn new(below: Arc<dyn Files>) -> Self {
        Self { below, metadata: Answers::new(), real_paths: Answers::new() }
    }

    /// One absent folder answers for all that is looked for in it.
    fn look_up(&self, path: &Path) -> io::Result<Option<Metadata>> {
        let folder = path.parent().filter(|_| path.is_absolute() && path.file_name().is_some());
        match folder.map(|folder| self.ask_once(folder)) {
            Some(Ok(None)) => Ok(None),
            _ => self.ask_once(path),
        }
    }

    fn ask_once(&self, path: &Path) -> io::Result<Option<Metadata>> {
        if let Some(known) = self.metadata.get(path) {
            return Ok(known);
        }
        match self.below.metadata(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            found => Ok(self.metadata.keep(path, found.ok())),
        }
    }

    fn is_absent(&self, path: &Path) -> bool {
        matches!(self.look_up(path), Ok(None))
    }
}

impl Files for Remembered {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.is_absent(path) { Err(ErrorKind::NotFound.into()) } else { self.below.read(path) }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.look_up(path)?.ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if self.is_absent(folder) {
            Err(ErrorKind::NotFound.into())
        } else {
            self.below.list(folder)
        }
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let ask = || if self.is_absent(path) { path.into() } else { self.below.real_path(path) };
        self.real_paths.get(path).unwrap_or_else(|| self.real_paths.keep(path, ask()))
    }

    fn openable(&self, path: &Path) -> Option<PathBuf> {
        self.below.openable(path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::host::Disk;

    fn answers(files: &dyn Files, path: &Path) -> impl PartialEq + std::fmt::Debug + use<> {
        (
            files.read(path).map_err(|it| it.kind()),
            files.metadata(path).map(|it| (it.is_dir, it.mode)).map_err(|it| it.kind()),
            files.list(path).map_err(|it| it.kind()),
            files.real_path(path).into_os_string(),
        )
    }

    #[test]
    fn every_answer_is_the_disks() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("folder")).unwrap();
        for folder in [root.path(), &root.path().join("folder")] {
            fs::write(folder.join("file"), "text").unwrap();
            for (link, target) in [("link", "folder"), ("dangling", "absent"), ("loop", "loop")] {
                symlink(target, folder.join(link)).unwrap();
            }
        }
        let parts = ["folder", "file", "link", "dangling", "loop", "absent", ".", "..", ""];
        let (disk, remembered) = (Disk::default(), Remembered::new(Arc::new(Disk::default())));
        for first in parts.iter().filter(|it| **it != "..") {
            for (second, third) in parts.iter().flat_map(|it| parts.map(|last| (it, last))) {
                let path = root.path().join(first).join(second).join(third);
                if crate::host::normalize(&path).starts_with(root.path()) {
                    assert_eq!(answers(&remembered, &path), answers(&disk, &path), "{path:?}");
                }
            }
        }
    }

    #[test]
    fn an_absent_folder_is_not_asked_about_again() {
        let root = tempfile::tempdir().unwrap();
        let (folder, remembered) =
            (root.path().join("late"), Remembered::new(Arc::new(Disk::default())));
        assert!(remembered.metadata(&folder.join("first")).is_err());
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("second"), "text").unwrap();
        assert_eq!(
            remembered.read(&folder.join("second")).unwrap_err().kind(),
            ErrorKind::NotFound
        );
    }
}
