//! Claude Code.
//!
//! [`profile`] holds the constants, [`places`] finds the files, and [`schema`], [`variables`] and
//! [`policy_items`] say what they may contain. [`definition`] validates one server, and
//! [`misplaced`] finds servers where they are never read. [`state`], [`settings`] and
//! [`environment`] read what [`config`] bundles. [`sources`] and [`plugins`] collect the
//! definitions, and [`servers`] decides which load, through [`approval`], [`launch`] and
//! [`policy`]. [`tools`] says what the [`model`] gets, and [`edits`] how to trim that. [`session`]
//! runs these steps in order.

mod approval;
mod config;
mod definition;
mod edits;
mod environment;
mod launch;
mod misplaced;
mod model;
mod places;
mod plugins;
mod policy;
mod policy_items;
mod profile;
mod records;
mod schema;
mod servers;
mod session;
mod settings;
mod sources;
mod state;
#[cfg(test)]
mod tests;
mod tools;
mod variables;

use std::path::{Path, PathBuf};

use crate::Harness;
use crate::harness::{Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::Setting;
use crate::reading::Reading;
use profile::{JSON, JSON_OR_EMPTY, MANIFEST, MARKETPLACE, PROFILE};
use session::ClaudeSession;
use settings::Settings;

pub struct ClaudeCode;

impl Harness for ClaudeCode {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(ClaudeSession::read(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        let in_claude_folder = file.parent().is_some_and(|folder| folder.ends_with(".claude"));
        match file.file_name().and_then(|name| name.to_str()) {
            Some(".mcp.json") if !in_claude_folder => {
                let Some(document) = reading.load(file, JSON) else { return };
                if file.parent().is_some_and(|folder| self.has_plugin_in(reading.host, folder)) {
                    return plugins::check_server_file(reading, &document);
                }
                for candidate in sources::server_file(reading, document, Scope::Project) {
                    reading.add(candidate.entry);
                }
            }
            Some("settings.json" | "settings.local.json") => {
                if let Some(document) = reading.load(file, JSON_OR_EMPTY) {
                    Settings::default().add(reading, document, Scope::Project, true);
                }
            }
            Some("plugin.json" | "marketplace.json") => plugins::check_manifest(reading, file),
            _ => misplaced::report_file(reading, file, Scope::Project),
        }
    }

    /// Whether the folder has a plugin's manifest, or lies deeper in a marketplace.
    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        let mut above = folder.ancestors().skip(1).take_while(|dir| dir.starts_with(&host.cwd));
        host.exists(&folder.join(MANIFEST)) || above.any(|dir| host.exists(&dir.join(MARKETPLACE)))
    }

    fn lock_for(&self, host: &Host, file: &Path) -> Option<PathBuf> {
        let state_file = places::Places::of(host).state_file;
        (host.files.real_path(&state_file) == file).then(|| state_file.with_added_extension("lock"))
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        Some(records::sources(host))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(ClaudeSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(entry.scope, setting.field, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        variables::advice(setting.field, variable)
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        state::projects(host, |_| true)
    }

    fn projects_with(&self, host: &Host, server: &str) -> Vec<PathBuf> {
        state::projects(host, |project| project.find(&["mcpServers", server]).is_some())
    }
}
