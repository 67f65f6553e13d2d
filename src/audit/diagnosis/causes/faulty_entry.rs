//! Nothing in a failure tells its cause, but the entry has a fault that bears on its launch.

use harnesses::document::{Code, Key};

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    evidence.failed()?;
    let problem = evidence.problems.iter().find(|problem| {
        let keys = problem.at.keys.to_vec();
        matches!(problem.code, Code::UnsetVariable | Code::IgnoredLaunchKey)
            && problem.server.as_ref() == Some(&evidence.entry.name)
            && evidence.entry.sources.contains(&problem.at.path)
            && !matches!(keys.last().and_then(Key::name), Some("disabled" | "enabled"))
    })?;
    let message = format!("the likely cause is that {}", problem.message);
    Some(Diagnosis::fails(message, &problem.fix).at(&problem.at))
}
