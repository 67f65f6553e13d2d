//! The state file, `~/.claude.json`: the user's servers, and an entry for each project.

use std::path::PathBuf;

use super::places::Places;
use super::{JSON_OR_EMPTY, NAME, misplaced};
use crate::document::{Document, Location, Node};
use crate::host::{Host, Os};
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Consequence, Reading};

pub struct StateFile {
    document: Document,
    /// The project's key under `projects`: as stored, else as Claude Code would write it.
    pub project_key: String,
    /// Set if toolscore could not read the file.
    pub unreadable: Option<Stop>,
}

impl StateFile {
    pub fn read(reading: &mut Reading, places: &Places) -> Self {
        let document = reading
            .load(&places.state_file, JSON_OR_EMPTY)
            .unwrap_or_else(|| Document::of(Node::empty_table(Location::file(&places.state_file))));
        let rejection = reading.rejection(&document, Consequence::RefusesToStart);
        let unreadable = rejection.filter(|stop| stop.state == State::Unknown);
        let project_key = project_key(reading.host, places, &document.root);
        let state = Self { document, project_key, unreadable };
        state.report_lost_servers(reading);
        state.remember_other_projects(reading);
        state
    }

    pub fn root(&self) -> &Node {
        &self.document.root
    }

    /// This project's entry.
    pub fn project(&self) -> Option<&Node> {
        self.root().find(&["projects", &self.project_key])
    }

    /// The names in the project's off list.
    pub fn off_list(&self) -> impl Iterator<Item = &Node> {
        self.project().into_iter().flat_map(|project| project.items_of("disabledMcpServers"))
    }

    /// Whether the cached copy of a remote feature flag turns it on for every server.
    pub fn has_flag(&self, flag: &str) -> bool {
        let servers = self.root().find(&["cachedGrowthBookFeatures", flag]);
        servers.is_some_and(|servers| servers.strings().any(|server| server == "*"))
    }

    fn report_lost_servers(&self, reading: &mut Reading) {
        let local_table = ["projects", &self.project_key, "mcpServers"];
        reading.report_repeats(&self.document.repeats, &["mcpServers"], Scope::User);
        reading.report_repeats(&self.document.repeats, &local_table, Scope::Local);
        misplaced::report_state_keys(reading, self.root(), self.project());
    }

    fn remember_other_projects(&self, reading: &mut Reading) {
        // Without the rest of each project, whose history can take most of a large file.
        reading.setup.projects = self.root().get("projects").map(|projects| {
            let servers_only = reading.host.once(&projects.at.path, "servers of projects", || {
                let kept = projects
                    .members()
                    .map(|(key, it)| (key.to_owned(), it.filtered(|key, _| key == "mcpServers")));
                Node::table(projects.at.clone(), kept.collect())
            });
            Node::clone(&servers_only)
        });
        if let Some(key) = self.root().text("primaryApiKey") {
            reading.remember("primaryApiKey", key);
        }
    }
}

pub fn projects(host: &Host, wanted: impl Fn(&Node) -> bool) -> Vec<PathBuf> {
    let document = Reading::new(host, NAME).load(&Places::of(host).state_file, JSON_OR_EMPTY);
    document
        .iter()
        .flat_map(|it| it.root.members_of("projects"))
        .filter(|(_, project)| wanted(project))
        .map(|(key, _)| key.into())
        .collect()
}

/// Windows files often hold one folder in several spellings. The one with forward slashes is
/// preferred.
fn project_key(host: &Host, places: &Places, root: &Node) -> String {
    let mut usual = places.root.to_string_lossy().into_owned();
    if host.os != Os::Windows {
        return usual;
    }
    usual = usual.replace('\\', "/");
    let stored =
        host.stored_for(root.get("projects"), &places.root).into_iter().map(|(key, _)| key);
    stored.min_by_key(|key| *key != usual).map_or(usual, str::to_owned)
}
