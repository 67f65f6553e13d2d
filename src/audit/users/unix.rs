//! Keeps a run as root from doing, for a user, what that user could not.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{getegid, geteuid, getgroups};

use super::User;
use crate::base::error::{Error, Result};

const STICKY: u32 = 0o1000;

/// Runs `work` with the user's rights, so that the kernel itself judges every open: links, access
/// lists and files swapped at the last moment included.
pub fn as_user<T>(user: &User, work: impl FnOnce() -> T) -> Result<T> {
    if geteuid().as_raw() == user.uid {
        return Ok(work());
    }
    let failed = |error: io::Error| {
        Error::new(
            format!("cannot read files as {}: {error}", user.name),
            "Run --all-users as root",
        )
    };
    let others = getgroups().map_err(|error| failed(error.into()))?;
    let own: Vec<u32> = [getegid()].into_iter().chain(others).map(|group| group.as_raw()).collect();
    set_effective_ids(user.uid, &user.groups).map_err(failed)?;
    let result = work();
    set_effective_ids(0, &own).map_err(failed)?;
    Ok(result)
}

/// Changes the effective ids of the whole process. It becomes root first, as only root may do so.
#[allow(unsafe_code, reason = "no safe crate sets the groups on both Linux and macOS")]
fn set_effective_ids(uid: u32, groups: &[u32]) -> io::Result<()> {
    let primary = *groups.first().ok_or(io::ErrorKind::InvalidInput)?;
    // SAFETY: the calls take plain numbers, and a pointer with the length of the slice behind it.
    let done = unsafe {
        libc::seteuid(0) == 0
            && libc::setgroups(groups.len() as _, groups.as_ptr()) == 0
            && libc::setegid(primary) == 0
            && libc::seteuid(uid) == 0
    };
    if done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// When running as root: the file or folder through which another user could change `path`.
pub fn writable_by_others(path: &Path) -> Option<PathBuf> {
    if !geteuid().is_root() || !path.has_root() {
        return None;
    }
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_writable = |place: &&Path| {
        let link_is_foreign = place.symlink_metadata().is_ok_and(|found| found.uid() != 0);
        link_is_foreign
            || place.metadata().is_ok_and(|found| {
                let shared =
                    found.mode() & 0o002 != 0 || found.mode() & 0o020 != 0 && found.gid() != 0;
                // In a sticky folder such as /tmp, others can add names but not replace root's.
                let protected = found.mode() & STICKY != 0 && *place != path && *place != real;
                found.uid() != 0 || shared && !protected
            })
    };
    path.ancestors().chain(real.ancestors()).find(is_writable).map(Path::to_owned)
}
