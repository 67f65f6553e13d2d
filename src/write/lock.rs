//! The lock that a running harness takes to rewrite a file: a folder beside it, as npm's
//! `proper-lockfile` makes it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use harnesses::Host;

use super::file::is_older_than;

/// Its holder renews a lock more often than this, so an older one was left by a crash.
const STALE_AFTER: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(12);
const PAUSE: Duration = Duration::from_millis(5);

/// Held until it is dropped.
pub struct Lock(PathBuf);

impl Lock {
    /// `None` if no harness locks the file.
    pub fn take(host: &Host, file: &Path) -> io::Result<Option<Self>> {
        let Some(folder) =
            harnesses::all().into_iter().find_map(|harness| harness.lock_for(host, file))
        else {
            return Ok(None);
        };
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT {
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(Some(Self(folder))),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_)
                    if is_older_than(&folder, STALE_AFTER) && fs::remove_dir(&folder).is_ok() => {}
                Err(_) => std::thread::sleep(PAUSE),
            }
        }
        Err(io::Error::other("its harness keeps it locked"))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_dir(&self.0);
    }
}
