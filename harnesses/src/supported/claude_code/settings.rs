//! The settings files, in layers: lists add up, and otherwise the highest layer decides.

use std::path::Path;

use super::places::Places;
use super::profile::JSON_OR_EMPTY;
use super::state::StateFile;
use super::{misplaced, policy_items, schema};
use crate::document::{Diagnostic, Document, Node, Syntax};
use crate::host::file_name;
use crate::model::entry::{Scope, Stop};
use crate::reading::{Consequence, Reading};

pub struct Layer {
    /// `Local` stands for the approvals in the state file; both of a project's files are `Project`.
    pub scope: Scope,
    /// Whether the file comes with the project.
    pub from_project: bool,
    pub root: Node,
}

/// A file that Claude Code skips because of a fault.
pub struct SkippedLayer {
    pub layer: Layer,
    pub reason: Diagnostic,
}

#[derive(Default)]
pub struct Settings {
    /// Lowest first.
    pub layers: Vec<Layer>,
    pub skipped: Vec<SkippedLayer>,
    /// Set if toolscore could not read one of the files.
    pub unreadable: Option<Stop>,
}

impl Settings {
    pub fn read(reading: &mut Reading, places: &Places, state: &StateFile) -> Self {
        let host = reading.host;
        let mut settings = Self::default();
        let user = places.user_settings();
        settings.add_file(reading, places, &user, Scope::User);
        let shared = host.cwd.join(".claude/settings.json");
        if host.files.real_path(&shared) != host.files.real_path(&user) {
            settings.add_file(reading, places, &shared, Scope::Project);
        }
        let below_local = settings.layers.len();
        let local_files = places.local_settings(host);
        for file in &local_files {
            settings.add_file(reading, places, file, Scope::Project);
        }
        // At start-up Claude Code moves the state file's approvals into the highest local file.
        // They are lost if that file is broken.
        if let Some(layer) = state.project().map(stored_approvals) {
            match local_files.last().and_then(|file| settings.fault_of(file)).cloned() {
                Some(reason) => settings.skipped.push(SkippedLayer { layer, reason }),
                None => settings.layers.insert(below_local, layer),
            }
        }
        for document in managed_documents(reading, places) {
            settings.add(reading, document, Scope::Managed, false);
        }
        settings
    }

    fn add_file(&mut self, reading: &mut Reading, places: &Places, file: &Path, scope: Scope) {
        if let Some(document) = reading.load(file, JSON_OR_EMPTY) {
            self.add(reading, document, scope, file.parent() != Some(&places.config_dir));
        }
    }

    /// Judges a file, and keeps it as a layer or as skipped.
    pub fn add(&mut self, reading: &mut Reading, file: Document, scope: Scope, from_project: bool) {
        let Document { root, mut fault, .. } = file;
        misplaced::report_settings_keys(reading, &root, scope);
        remember_values(reading, &root);
        let consequence = if scope == Scope::Managed {
            // In a managed file, a key of the wrong type is skipped and the rest still counts.
            Consequence::RefusesToStart
        } else {
            fault = fault.or_else(|| schema::SETTINGS.fault(&[], &root));
            Consequence::SkipsFile
        };
        let layer = Layer { scope, from_project, root };
        let Some(fault) = fault else {
            policy_items::report_skipped_items(reading, &layer.root);
            return self.layers.push(layer);
        };
        let stop = reading.reject(&fault, consequence);
        if fault.is_unreadable() {
            self.unreadable = Some(stop);
        } else {
            self.skipped.push(SkippedLayer { layer, reason: stop.reason });
        }
    }

    /// Why Claude Code skips `file`, if it does.
    pub fn fault_of(&self, file: &Path) -> Option<&Diagnostic> {
        let found = self.skipped.iter().find(|skipped| *skipped.layer.root.at.path == *file);
        found.map(|skipped| &skipped.reason)
    }

    /// What each layer has at `path`, lowest first.
    pub fn values(&self, path: &[&str]) -> impl DoubleEndedIterator<Item = (&Layer, &Node)> {
        self.layers.iter().filter_map(move |layer| Some((layer, layer.root.find(path)?)))
    }

    /// The items of the lists at `path`, lowest layer first.
    pub fn items(&self, path: &[&str]) -> impl Iterator<Item = (&Layer, &Node)> {
        self.values(path).flat_map(|(layer, list)| list.items().map(move |item| (layer, item)))
    }

    pub fn highest(&self, path: &[&str]) -> Option<(&Layer, &Node)> {
        self.values(path).next_back()
    }

    /// A key that only an administrator can set.
    pub fn managed(&self, key: &str) -> Option<&Node> {
        let managed = self.layers.iter().rev().filter(|layer| layer.scope == Scope::Managed);
        managed.filter_map(|layer| layer.root.get(key)).next()
    }

    pub fn is_locked(&self, key: &str) -> bool {
        self.managed(key).and_then(Node::as_bool) == Some(true)
    }
}

fn stored_approvals(project: &Node) -> Layer {
    let root = project.filtered(|key, node| match key {
        "enabledMcpjsonServers" | "disabledMcpjsonServers" => true,
        "enableAllProjectMcpServers" => node.as_bool() == Some(true),
        _ => false,
    });
    Layer { scope: Scope::Local, from_project: false, root }
}

/// Records a file's variables and plugin options for redaction, even if the file is skipped.
fn remember_values(reading: &mut Reading, root: &Node) {
    let plugins = root.members_of("pluginConfigs");
    let options = plugins.filter_map(|(_, plugin)| plugin.get("options"));
    for (name, value) in options.chain(root.get("env")).flat_map(Node::members) {
        if let Some(text) = value.as_text() {
            reading.remember(name, &text);
        }
    }
}

/// An administrator's settings, lowest first. A macOS profile takes the place of the files.
fn managed_documents(reading: &mut Reading, places: &Places) -> Vec<Document> {
    let profiles = reading.host.managed_preferences("com.anthropic.claudecode.plist");
    let mut profiles = profiles.iter().filter_map(|file| reading.load(file, Syntax::PropertyList));
    let counts = |file: &Document| file.fault.is_some() || file.root.members().next().is_some();
    if let Some(profile) = profiles.find(counts) {
        return vec![profile];
    }
    let mut files = reading.list(&places.managed_dir.join("managed-settings.d"));
    files.retain(|file| file_name(file).ends_with(".json") && !file_name(file).starts_with('.'));
    files.insert(0, places.managed_dir.join("managed-settings.json"));
    files.iter().filter_map(|file| reading.load(file, JSON_OR_EMPTY)).collect()
}
