//! Temporary files and folders that a signal must not leave behind.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A temporary file or folder that [`remove_all_and_exit`] also removes.
pub struct Temporary<T> {
    pub file: T,
    _registration: Registration,
}

/// Keeps a path in [`PATHS`] until it is dropped.
struct Registration(PathBuf);

impl<T: AsRef<Path>> Temporary<T> {
    /// Runs `create` and registers its path under one lock, so no signal can come between the two.
    pub fn new(create: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<Self> {
        let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
        let file = create()?;
        let path = file.as_ref().to_owned();
        paths.push(path.clone());
        Ok(Self { file, _registration: Registration(path) })
    }
}

/// Removes every registered path before it exits, because exiting runs no destructors.
pub fn remove_all_and_exit(code: i32) -> ! {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    for path in paths.iter() {
        _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    }
    std::process::exit(code)
}

impl Drop for Registration {
    fn drop(&mut self) {
        PATHS.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.0);
    }
}
