//! The trust prompt, which comes before everything else.

use std::path::Path;

use super::places::Places;
use super::state::StateFile;
use crate::document::Node;
use crate::host::Host;
use crate::model::entry::Stop;
use crate::reading::Reading;

const ACCEPTED: &str = "hasTrustDialogAccepted";

pub enum Trust {
    Full,
    /// Another folder's trust lets the session start, but the project's own approvals do not count.
    Inherited,
    /// Nothing starts. Accepting the prompt gives full trust.
    Withheld(Stop),
}

impl Trust {
    pub fn read(reading: &mut Reading, places: &Places, state: &StateFile) -> Self {
        let host = reading.host;
        let stored = state.project().is_some_and(is_trusted);
        reading.setup.project_trusted = stored && !places.in_project(host, &places.state_file);
        if let Some(stop) = &state.unreadable {
            return Self::Withheld(stop.clone());
        }
        if stored || host.accept_prompts {
            return Self::Full;
        }
        if inherits(host, places, state) {
            return Self::Inherited;
        }
        let at = state.project().map(|entry| entry.get(ACCEPTED).unwrap_or(entry).at.clone());
        Self::Withheld(Stop::awaits_trust(at, "Run `claude` in this folder and trust it"))
    }

    pub fn is_inherited(&self) -> bool {
        matches!(self, Self::Inherited)
    }
}

fn is_trusted(project: &Node) -> bool {
    project.flag(ACCEPTED) == Some(true)
}

/// Whether the working folder or one above it is trusted, with no repository's edge in between.
fn inherits(host: &Host, places: &Places, state: &StateFile) -> bool {
    let root_has_settings =
        places.root != host.cwd && host.exists(&places.root.join(".claude/settings.local.json"));
    let within_reach =
        |folder: &&Path| places.checkout.as_ref().is_none_or(|edge| folder.starts_with(edge));
    let trusted = |folder: &Path| {
        host.stored_for(state.root().get("projects"), folder).iter().any(|(_, it)| is_trusted(it))
    };
    !root_has_settings && host.ancestors(&host.cwd).take_while(within_reach).any(trusted)
}
