//! Temporary files and folders that a signal must not leave behind.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a path on the list of [`remove_all_and_exit`] until it is dropped.
pub struct Registration(PathBuf);

/// Runs `create` and lists its path in one step, so that no signal comes between the two.
pub fn register<T: AsRef<Path>>(
    create: impl FnOnce() -> std::io::Result<T>,
) -> std::io::Result<(T, Registration)> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    let created = create()?;
    let path = created.as_ref().to_owned();
    paths.push(path.clone());
    Ok((created, Registration(path)))
}

/// Removes them all, and ends the process, which runs no destructor.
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
