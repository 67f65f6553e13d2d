//! The program is on the shell's `PATH`, which an app that starts from the desktop does not get.

use harnesses::host::Os;

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local().filter(|(host, _)| host.os != Os::Windows)?;
    let has_own_path = process.env.get("PATH") != host.env.get("PATH");
    if evidence.launching().has_shell_path || has_own_path || process.program_is_path(host.os) {
        return None;
    }
    let found = evidence.program.file.clone().filter(|found| found.starts_with(&host.home))?;
    let message = format!(
        "`{}` is found through your shell's PATH, which {} lacks when it is started from the desktop",
        process.program(),
        evidence.harness_name()
    );
    let fix = program::full_path_fix(evidence, host, &found);
    Some(Diagnosis::impairs(Kind::DesktopPath, message, fix).at(evidence.word_at(0)))
}
