//! Gemini CLI, in an interactive session with no command-line flags.
//!
//! Start with `session`, which calls the other files in the order in which Gemini CLI starts.
//! `profile` holds the fixed facts and `places` the paths. `settings` loads the settings files,
//! which must pass `ownership` if they are the system's and `trust` if they are the project's.
//! `environment` collects the variables, `redaction` removes the secret ones, and `expansion` and
//! `variables` deal with placeholders. `plugins` loads extensions and `policy` the allow and deny
//! lists. `definition` and `server_command` interpret one server, `candidate` expands it, `servers`
//! picks the winner for each name, and `launch` builds its process or request. `tools` decides what
//! the model gets, and `edits` how to trim that. `misplaced` finds servers in unread files, and
//! `check` judges one file alone.

mod candidate;
mod check;
mod definition;
mod edits;
mod environment;
mod expansion;
mod launch;
mod misplaced;
mod ownership;
mod places;
mod plugins;
mod policy;
mod profile;
mod records;
mod redaction;
mod server_command;
mod servers;
mod session;
mod settings;
#[cfg(test)]
mod tests;
pub(super) mod tools;
mod trust;
mod variables;

use std::path::{Path, PathBuf};

use crate::harness::{Profile, Session};
use crate::model::entry::Entry;
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::{Harness, Host};

pub struct GeminiCli;

impl Harness for GeminiCli {
    fn profile(&self) -> &Profile {
        &profile::PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(session::GeminiSession::read(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        check::file(reading, file);
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        Some(records::sources(host))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(session::GeminiSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(entry, setting, placeholder)
    }

    fn variable_advice(&self, _: &Setting, variable: &str) -> String {
        format!("write `${{{variable}}}`")
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        trust::listed_folders(&places::Places::of(host))
    }
}
