//! Lists the machine's users and reads their files with their rights, for a run as root.

#[cfg(unix)]
mod accounts;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use other_systems::{all, as_user, writable_by_others};
#[cfg(unix)]
pub use {accounts::all, unix::as_user, unix::writable_by_others};

use std::path::PathBuf;

pub struct User {
    pub name: String,
    pub home: PathBuf,
    #[cfg(unix)]
    pub uid: u32,
    /// The primary group first.
    #[cfg(unix)]
    pub groups: Vec<u32>,
}

#[cfg(not(unix))]
mod other_systems {
    use std::path::{Path, PathBuf};

    use crate::audit::users::User;
    use crate::base::error::{Error, Result};

    fn unsupported() -> Error {
        let message = "on this system toolscore cannot limit itself to what another user may read";
        Error::new(message, "Run `toolscore --all-projects` as each user instead of --all-users")
    }

    pub fn all(_: &harnesses::Host) -> Result<Vec<User>> {
        Err(unsupported())
    }

    pub fn as_user<T>(_: &User, _: impl FnOnce() -> T) -> Result<T> {
        Err(unsupported())
    }

    pub fn writable_by_others(_: &Path) -> Option<PathBuf> {
        None
    }
}
