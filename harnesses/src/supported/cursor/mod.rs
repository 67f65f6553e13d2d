//! Cursor, modelled from its documents and from what others report of it.
//!
//! The editor and the CLI share their config files and little else. A server counts as loaded if
//! it loads in either of them that has left state on the machine.
//!
//! [`profile`] holds the constants and the format of `mcp.json`. Each server, from those files or
//! from [`plugins`], is a [`candidate`] on which [`editor`] and [`cli`] give a verdict. [`tools`]
//! says what the model gets, and [`session`] runs these steps in order.

mod candidate;
mod cli;
mod editor;
mod plugins;
mod profile;
mod session;
#[cfg(test)]
mod tests;
mod tools;

use std::path::{Path, PathBuf};

use crate::harness::{Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::written::Setting;
use crate::reading::{Reading, state_db};
use profile::{CONFIG_FORMAT, MANIFEST, PLUGIN_FORMAT, PROFILE, SERVERS_FILE};

pub struct Cursor;

impl Harness for Cursor {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(session::read(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        let above = |levels| file.ancestors().nth(levels).unwrap_or(file);
        let servers = if file.ends_with(SERVERS_FILE) {
            CONFIG_FORMAT.read(reading, file, Scope::Project)
        } else if file.ends_with(MANIFEST) {
            PLUGIN_FORMAT.read_manifest(reading, file, above(2))
        } else if file.ends_with(".mcp.json") && self.has_plugin_in(reading.host, above(1)) {
            PLUGIN_FORMAT.read(reading, file, Scope::Plugin)
        } else {
            let vocabulary = &CONFIG_FORMAT.vocabulary;
            return vocabulary.report_misplaced(reading, file, Scope::Project, SERVERS_FILE);
        };
        for server in servers {
            reading.add(server.entry);
        }
    }

    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        host.exists(&folder.join(MANIFEST))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(tools::ToolSettings::default().into_session())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        let format = if entry.scope == Scope::Plugin { &PLUGIN_FORMAT } else { &CONFIG_FORMAT };
        format.variables.expands(setting.field, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        CONFIG_FORMAT.variables.advice(setting, variable)
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        let data = editor::data_folder(host);
        state_db::workspaces(host, &data).flatten().map(|workspace| workspace.folder).collect()
    }
}
