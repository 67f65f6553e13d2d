//! OpenCode 2, which has the same command as version 1 and also reads that version's syntax.
//!
//! Whatever is invalid is skipped, be it a rule, an entry or a file, so nothing keeps it from
//! starting. A higher definition replaces a lower one whole. Tools are in code mode by default.
//!
//! Start with `read`, which goes through the sources in order. `profile` holds the fixed facts,
//! `places` the paths, and `service` the variables of the background service. `definition` validates
//! a source's servers against `schema`, and `settings` its rules, policies and agents. `servers`
//! decides which definitions load, and `agents` which rules apply. `session` is the result: it asks
//! `tools` what the model gets, and `edits` how to trim. `syntax` tells which version a file is for.

mod agents;
mod definition;
mod edits;
mod layer;
mod places;
mod profile;
mod read;
mod schema;
mod servers;
mod service;
mod session;
mod settings;
mod syntax;
#[cfg(test)]
mod tests;
mod tools;

use std::path::{Path, PathBuf};

use super::OpenCode;
use crate::harness::{Profile, Session};
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::supported::opencode::misplaced;
use crate::supported::opencode::places::is_config_file;
use crate::{Harness, Host};
pub use syntax::is_meant_for;

pub struct OpenCode2;

impl Harness for OpenCode2 {
    fn profile(&self) -> &Profile {
        &profile::PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        if is_config_file(file) {
            read::check_file(reading, file);
        } else {
            misplaced::report_file(reading, file, Scope::Project);
        }
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        OpenCode.records(host)
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(session::OpenCode2Session::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        OpenCode.expands(entry, setting, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        OpenCode.variable_advice(setting, variable)
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        OpenCode.known_projects(host)
    }
}
