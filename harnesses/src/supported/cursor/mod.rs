//! Cursor, modelled from its documents and from what others report of it.
//!
//! The editor and the CLI share their config files and little else. A server counts as loaded if
//! it loads in either of them that has left state on the machine.

mod cli;
mod definition;
mod editor;
mod gate;
mod plugins;
mod read;
mod session;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::harness::{Client, Evidence, Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::written::Setting;
use crate::reading::{Reading, state_db};

const NAME: &str = "Cursor";
const SERVERS_FILE: &str = ".cursor/mcp.json";

/// The file that Cursor reads, then those where people put servers by mistake.
const PROJECT_FILES: &[&str] = &[
    SERVERS_FILE,
    ".cursor/.mcp.json",
    ".cursor/mcp.jsonc",
    ".cursor/mcp_config.json",
    ".cursor/settings.json",
    ".cursor/rules/mcp.json",
    plugins::MANIFEST,
];

static PROFILE: Profile = Profile {
    id: "cursor",
    name: NAME,
    evidence: Evidence::Documents,
    blind_spots: &[
        "what the account holds (team servers, plugins, allow lists)",
        "servers that extensions register while they run",
        "whether a `.mcp.json` in the project's root loads",
        "workspaces of several folders",
        "the CLI's `--approve-mcps`",
        "the wording around tool names and definitions",
    ],
    project_files: PROJECT_FILES,
    always_listed: true,
    client: Client::PLAIN,
    builtin_tools: &[],
};

pub struct Cursor;

impl Harness for Cursor {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        let above = |levels| file.ancestors().nth(levels).unwrap_or(file);
        let servers = if file.ends_with(SERVERS_FILE) {
            definition::OWN.read(reading, file, Scope::Project)
        } else if file.ends_with(plugins::MANIFEST) {
            definition::PLUGIN.read_manifest(reading, file, above(2))
        } else if file.ends_with(".mcp.json") && self.has_plugin_in(reading.host, above(1)) {
            definition::PLUGIN.read(reading, file, Scope::Plugin)
        } else {
            let vocabulary = &definition::OWN.vocabulary;
            return vocabulary.report_misplaced(reading, file, Scope::Project, SERVERS_FILE);
        };
        for server in servers {
            reading.add(server.entry);
        }
    }

    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        host.exists(&folder.join(plugins::MANIFEST))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(session::Settings::default().into_session())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        let format =
            if entry.scope == Scope::Plugin { &definition::PLUGIN } else { &definition::OWN };
        format.variables.expands(setting.field, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        definition::OWN.variables.advice(setting, variable)
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        state_db::workspaces(host, &editor::data_folder(host))
            .flatten()
            .map(|it| it.folder)
            .collect()
    }
}
