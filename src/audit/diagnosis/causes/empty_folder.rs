//! The guard started the server outside the project, whose files it needs.

use std::path::Path;

use crate::audit::diagnosis::{Diagnosis, Effect, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    evidence.failed().and(evidence.attempt.filter(|attempt| attempt.in_empty_folder))?;
    let is_projects = |word: &str| {
        !word.is_empty()
            && !Path::new(word).has_root()
            && word != "."
            && host.exists(&host.cwd.join(word))
    };
    process.words().skip(1).any(is_projects).then(|| {
        let message = format!(
            "it needs a file of the project, for which {} has no stored trust, so toolscore started it in an empty folder",
            evidence.harness_name()
        );
        Diagnosis::new(Effect::Inconclusive, message, "Pass --allow-project if you trust the project's files")
    })
}
