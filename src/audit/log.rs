//! Tells the debug log what became of each entry, and why.

use harnesses::model::entry::Entry;

use super::Audited;
use super::loadout::Loadout;
use super::status::Status;
use crate::base::debug;
use crate::base::redact::{Mask, safe};

pub fn outcomes(loadout: &Loadout, mask: &Mask) {
    let harness = loadout.config.profile().id;
    for Audited { entry, outcome, .. } in loadout.audited() {
        debug::log(|| {
            let (name, file) = (mask.line(&entry.name), mask.path(&entry.at.path));
            let result = mask.line(&describe(entry, &outcome.status));
            let cause = outcome.cause.as_ref().map(|found| safe!(" (cause: {})", found.cause));
            safe!(
                "{}: `{}` at {}:{} {}{}",
                harness,
                name,
                file,
                entry.at.line,
                result,
                cause.unwrap_or_default()
            )
        });
    }
}

fn describe(entry: &Entry, status: &Status) -> String {
    if let Some(stop) = &entry.stop {
        return format!("does not load: {}", stop.reason.message);
    }
    match status {
        Status::Inactive => "is left out of this run".to_owned(),
        Status::NotLaunched(None) => "loads, and no launch was asked for".to_owned(),
        Status::NotLaunched(Some(why)) | Status::Skipped(why) | Status::Unlaunchable(why) => {
            format!("loads, and is not started: {}", why.message)
        }
        Status::Failed(failed) => format!("failed: {}", failed.cause),
        Status::Listed(listed) => format!("listed {} tools", listed.catalogue.tools.len()),
    }
}
