//! Whether Pi reads the files of the project, which is the working folder alone.

use std::collections::HashMap;
use std::path::Path;

use super::profile::SYNTAX;
use super::settings::Settings;
use crate::document::{Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::Stop;
use crate::reading::{Consequence, Reading};

pub struct Trust {
    /// Why the project's files do not count; `None` if they do.
    pub stop: Option<Stop>,
    /// Whether the user has trusted this folder or one above it, in a file outside the project.
    pub is_stored: bool,
}

impl Trust {
    pub fn read(reading: &mut Reading, agent_folder: &Path, settings: &Settings) -> Self {
        let host = reading.host;
        let decision = match stored_decision(reading, &agent_folder.join("trust.json")) {
            Ok(decision) => decision,
            Err(stop) => return Self { stop: Some(stop), is_stored: false },
        };
        let fix = "Run `/trust` in Pi in this folder";
        let default = settings.of_user_only("defaultProjectTrust");
        let stop = match (&decision, default.map(|node| (node, node.as_str()))) {
            (Some(stored), _) if stored.as_bool() == Some(true) => None,
            (Some(stored), _) => Some(Stop::distrusted(&stored.at, fix)),
            (None, Some((_, Some("always")))) => None,
            (None, Some((default, Some("never")))) => Some(Stop::distrusted(&default.at, fix)),
            (None, _) if host.accept_prompts => None,
            (None, _) => Some(Stop::awaits_trust(None, "Run `pi` in this folder and trust it")),
        };
        let is_stored = decision.is_some() && stop.is_none() && !in_project(host, agent_folder);
        Self { stop, is_stored }
    }
}

/// Whether an absolute path leads into the project. The user's own files are not the project's,
/// even when the session starts in the home folder.
pub fn in_project(host: &Host, path: &Path) -> bool {
    !host.home.starts_with(&host.cwd)
        && path.is_absolute()
        && (path.starts_with(&host.cwd) || host.files.real_path(path).starts_with(&host.cwd))
}

/// The boolean stored for the nearest folder that has one.
fn stored_decision(reading: &mut Reading, file: &Path) -> Result<Option<Node>, Stop> {
    let host = reading.host;
    let Some(document) = reading.load_if_present(file, SYNTAX) else { return Ok(None) };
    if let Some(fault) = document.fault.clone().or_else(|| type_fault(&document.root)) {
        return Err(reading.reject(&fault, Consequence::RefusesToStart));
    }
    let mut decisions = HashMap::new();
    for (folder, decision) in document.root.members().filter(|(_, value)| !value.is_null()) {
        decisions.entry(host.spelling(&host.resolve(folder))).or_insert(decision);
    }
    let decided = |folder| decisions.get(&host.spelling(folder)).copied();
    Ok(host.ancestors(&host.cwd).find_map(decided).cloned())
}

fn type_fault(root: &Node) -> Option<Diagnostic> {
    if root.as_table().is_none() {
        let cause = format!("{} in place of the trusted folders", root.kind());
        return Some(Diagnostic::malformed(&root.at, cause, "Write an object, or remove the file"));
    }
    let mut values = root.members().map(|(_, value)| value);
    let wrong = values.find(|value| value.as_bool().is_none() && !value.is_null())?;
    let cause = format!("{} as a folder's trust", wrong.kind());
    Some(Diagnostic::malformed(&wrong.at, cause, "Write `true` or `false` without quotes"))
}
