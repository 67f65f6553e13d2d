//! A path starts with `~`, which only a shell replaces.

use crate::audit::diagnosis::{Diagnosis, Evidence, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let complaint = evidence.failed_with(&["~/"]);
    let script = program::script(process).map(|(index, _)| index);
    // Many servers expand a `~` in their own arguments.
    let matters = |index| index == 0 || Some(index) == script || complaint.is_some();
    let mut words = process.words().enumerate().filter(|(index, _)| matters(*index));
    let (index, below_home) =
        words.find_map(|(index, word)| Some((index, word.strip_prefix("~/")?)))?;
    let message =
        format!("{} passes `~` as written, and no such folder exists", evidence.harness_name());
    let fix = format!("Write the full path, `{}`", host.home.join(below_home).display());
    Some(Diagnosis::fails(message, fix).at(evidence.word_at(index)).shown_by(complaint))
}
