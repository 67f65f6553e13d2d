//! An install that was cut short has left npx's cache incomplete.

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    evidence.failed_with(&["_npx"])?;
    let line = evidence.failed_with(&[
        "enotempty:",
        "cannot find module",
        "cannot find package",
        "could not read package.json",
        "enotempty",
    ])?;
    // The folder that the output names could be any, so the fix does not repeat it.
    let fix = "Delete the folder `_npx` in npm's cache, which `npm config get cache` names. If that does not help, the release is broken: pin an earlier one";
    Some(
        Diagnosis::fails("the copy of the package in npx's cache is incomplete", fix)
            .shown_by(line),
    )
}
