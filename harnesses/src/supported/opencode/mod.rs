//! OpenCode 1, and what it shares with OpenCode 2, whose own rules are in `version_2`.
//!
//! Each source is substituted, parsed, converted and validated alone, and one bad source keeps
//! OpenCode from starting. Then all are merged key by key. There is no trust and no approval.
//!
//! Start with `read`, which goes through the sources in OpenCode's order. `profile` holds the fixed
//! facts, `places` the paths, and `state` reads OpenCode's own records. `substitute` fills in a
//! source's placeholders, `templates` remembers what the file said before, and `inputs` traces them
//! for an entry. `settings` validates one source against `schema`, and `definition` each server in
//! it. `agents` reads Markdown agents through `front_matter`. `servers` merges the definitions of
//! each name, `launch` builds the process or request, and `misplaced` finds servers in unread
//! files. `session` is the result: it asks `tools` what the model gets, and plans the edits of a
//! trim.

mod agents;
mod definition;
mod front_matter;
mod inputs;
mod launch;
mod misplaced;
mod places;
mod profile;
mod read;
mod records;
mod schema;
mod servers;
mod session;
mod settings;
mod state;
mod substitute;
mod templates;
#[cfg(test)]
mod tests;
mod tools;
mod version_2;

use std::path::{Path, PathBuf};

use crate::harness::{Profile, Session};
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::{Form, Placeholder};
use crate::model::record::Source;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::release::Version;
use crate::{Harness, Host};

pub struct OpenCode;

impl Harness for OpenCode {
    fn profile(&self) -> &Profile {
        &profile::PROFILE
    }

    fn successor(&self) -> Option<&'static dyn Harness> {
        Some(&version_2::OpenCode2)
    }

    fn last_run_version(&self, host: &Host) -> Option<Version> {
        state::last_run_version(host)
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        if !places::is_config_file(file) {
            misplaced::report_file(reading, file, Scope::Project);
        } else if version_2::is_meant_for(reading.host, file) {
            version_2::OpenCode2.check(reading, file);
        } else {
            read::check_file(reading, file);
        }
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        Some(records::sources(host))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(session::OpenCodeSession::default())
    }

    fn expands(&self, _: &Entry, _: &Setting, placeholder: &Placeholder) -> bool {
        match placeholder.form {
            // OpenCode has no defaults: it takes `:-` and what follows for a part of the name.
            Form::BraceEnv => !placeholder.name.contains(":-"),
            Form::BraceFile => true,
            _ => false,
        }
    }

    fn variable_advice(&self, _: &Setting, variable: &str) -> String {
        format!("write `{{env:{variable}}}`")
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        state::projects(host)
    }
}
