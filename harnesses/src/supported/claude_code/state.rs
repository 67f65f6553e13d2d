//! The state file, `~/.claude.json`: the user's servers, a record for each project, and whether the
//! user has trusted this one.

use std::path::{Path, PathBuf};

use super::misplaced;
use super::places::Places;
use super::profile::{JSON_OR_EMPTY, NAME};
use crate::document::{Document, Location, Node};
use crate::host::{Host, Os};
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Consequence, Reading};

const ACCEPTED: &str = "hasTrustDialogAccepted";

pub struct StateFile {
    pub root: Node,
    /// The project's key under `projects`: as stored, else as Claude Code would write it.
    pub project_key: String,
    /// Set if toolscore could not read the file.
    pub unreadable: Option<Stop>,
}

impl StateFile {
    pub fn read(reading: &mut Reading, places: &Places) -> Self {
        let file = &places.state_file;
        let empty = || Document::of(Node::empty_table(Location::file(file)));
        let document = reading.load(file, JSON_OR_EMPTY).unwrap_or_else(empty);
        let rejection = reading.rejection(&document, Consequence::RefusesToStart);
        let unreadable = rejection.filter(|stop| stop.state == State::Unknown);
        let project_key = project_key(reading.host, &places.root);
        let local_table = ["projects", &project_key, "mcpServers"];
        reading.report_repeats(&document.repeats, &["mcpServers"], Scope::User);
        reading.report_repeats(&document.repeats, &local_table, Scope::Local);
        let state = Self { root: document.root, project_key, unreadable };
        misplaced::report_state_keys(reading, &state.root, state.project());
        state.remember_secrets(reading);
        state
    }

    /// This project's record.
    pub fn project(&self) -> Option<&Node> {
        self.root.find(&["projects", &self.project_key])
    }

    /// The names of the servers that the user switched off for this project.
    pub fn disabled_servers(&self) -> impl Iterator<Item = &Node> {
        self.project().into_iter().flat_map(|project| project.items_of("disabledMcpServers"))
    }

    /// Whether the cached copy of a remote feature flag turns it on for every server.
    pub fn has_flag(&self, flag: &str) -> bool {
        let servers = self.root.find(&["cachedGrowthBookFeatures", flag]);
        servers.is_some_and(|servers| servers.strings().any(|server| server == "*"))
    }

    /// Records, for redaction, the servers of all projects and the stored API key.
    fn remember_secrets(&self, reading: &mut Reading) {
        // Only the servers are kept, because the projects' history can be most of a large file.
        reading.setup.projects = self.root.get("projects").map(|projects| {
            let servers_only = |(folder, project): (&str, &Node)| {
                (folder.to_owned(), project.filtered(|key, _| key == "mcpServers"))
            };
            Node::clone(&reading.host.cached(&projects.at.path, "servers of projects", || {
                Node::table(projects.at.clone(), projects.members().map(servers_only).collect())
            }))
        });
        if let Some(key) = self.root.text("primaryApiKey") {
            reading.remember("primaryApiKey", key);
        }
    }
}

/// The folders of the stored projects whose record is `wanted`.
pub fn projects(host: &Host, wanted: impl Fn(&Node) -> bool) -> Vec<PathBuf> {
    let document = Reading::new(host, NAME).load(&Places::of(host).state_file, JSON_OR_EMPTY);
    let projects = document.iter().flat_map(|document| document.root.members_of("projects"));
    projects.filter(|(_, project)| wanted(project)).map(|(key, _)| key.into()).collect()
}

/// Keys are compared byte for byte, also on Windows, where `c:/x` and `C:/x` are two projects.
fn project_key(host: &Host, folder: &Path) -> String {
    let key = folder.to_string_lossy();
    if host.os == Os::Windows { key.replace('\\', "/") } else { key.into_owned() }
}

/// The answer to the trust prompt, which comes before anything starts.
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

/// Whether the working folder or one above it is trusted, within the same checkout.
fn inherits(host: &Host, places: &Places, state: &StateFile) -> bool {
    let root_has_settings =
        places.root != host.cwd && host.exists(&places.root.join(".claude/settings.local.json"));
    let within_reach =
        |folder: &&Path| places.checkout.as_ref().is_none_or(|top| folder.starts_with(top));
    let stored = |folder| state.root.find(&["projects", &project_key(host, folder)]);
    let mut records = host.ancestors(&host.cwd).take_while(within_reach).filter_map(stored);
    !root_has_settings && records.any(is_trusted)
}
