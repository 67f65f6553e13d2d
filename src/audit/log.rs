//! Tells the debug log what became of each entry, and why.

use super::loadout::Loadout;
use super::outcome::Status;
use crate::base::debug;
use crate::base::redact::{Mask, safe};

pub fn outcomes(loadout: &Loadout, mask: &Mask) {
    for (entry, outcome) in loadout.entries().iter().zip(&loadout.outcomes) {
        debug::log(|| {
            let what = match (&entry.stop, &outcome.status) {
                (Some(stop), _) => format!("does not load: {}", stop.reason.message),
                (_, Status::Inactive) => "is left out of this run".to_owned(),
                (_, Status::NotLaunched(None)) => "loads, and no launch was asked for".to_owned(),
                (
                    _,
                    Status::NotLaunched(Some(why))
                    | Status::Skipped(why)
                    | Status::Unlaunchable(why),
                ) => {
                    format!("loads, and is not started: {}", why.message)
                }
                (_, Status::Failed(failed)) => format!("failed: {}", failed.cause),
                (_, Status::Listed(listed)) => {
                    format!("listed {} tools", listed.catalogue.tools.len())
                }
            };
            let (harness, file) = (loadout.config.profile().id, mask.path(&entry.at.path));
            safe!(
                "{}: `{}` at {}:{} {}",
                harness,
                mask.line(&entry.name),
                file,
                entry.at.line,
                mask.line(&what)
            )
        });
    }
}
