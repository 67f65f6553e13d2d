//! Pi, as recorded in `fixtures/worlds/pi`.
//!
//! `read` below holds the steps of a session's start. Then read `servers` and `tools`.

mod edits;
mod launch;
mod profile;
mod records;
mod schema;
mod servers;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod variables;

use std::path::Path;

use semver::Version;

use self::profile::{PROFILE, PROJECT_FILE, PROJECT_SETTINGS, USER_FILE, VOCABULARY};
use self::servers::Servers;
use self::session::PiSession;
use self::settings::Settings;
use self::trust::Trust;
use crate::harness::{Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::Setting;
use crate::reading::Reading;

pub struct Pi;

impl Harness for Pi {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn last_run_version(&self, host: &Host) -> Option<Version> {
        settings::last_run_version(host)
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        let host = reading.host;
        let folder = settings::agent_folder(host);
        let signs_of_use = [&folder, &host.home.join(".pi"), &host.cwd.join(".pi")];
        if !signs_of_use.iter().any(|path| host.may_exist(path)) {
            return self.default_session();
        }
        let mut settings = Settings::of_user(reading, &folder);
        let trust = Trust::read(reading, &folder, &settings);
        settings.add_project(reading, &trust);
        reading.setup.project_trusted = trust.is_stored;

        let mut servers = Servers::default();
        servers.read_user(reading, &folder.join("mcp.json"));
        servers.read_project(reading, &host.cwd.join(PROJECT_FILE), trust.stop.as_ref());
        // In the home folder, this is the project's file.
        if host.cwd != host.files.real_path(&host.home) {
            let misplaced = host.home.join(PROJECT_FILE);
            VOCABULARY.report_misplaced(reading, &misplaced, Scope::User, USER_FILE);
        }

        let shaped_by_project = settings.project_enables_mcp() || trust::in_project(host, &folder);
        let (stop, env) =
            (settings.stop_for_all_servers(), launch::environment(reading, &settings));
        servers.apply_switches(reading);
        for server in servers.defined.values() {
            let entry = &mut reading.setup.entries[server.id];
            entry.shaped_by_project |= shaped_by_project;
            entry.stop_loading(stop.clone());
            launch::resolve(reading, &env, server);
        }
        variables::mark_commands(&mut reading.setup);
        Box::new(PiSession::new(&settings, servers, &reading.setup.entries))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        if file.ends_with(PROJECT_SETTINGS) {
            let right_file = format!("`{PROJECT_FILE}`");
            VOCABULARY.report_misplaced(reading, file, Scope::Project, &right_file);
        } else {
            Servers::check(reading, file);
        }
        variables::mark_commands(&mut reading.setup);
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        Some(records::sources(host))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(PiSession::new(&Settings::default(), Servers::default(), &[]))
    }

    fn expands(&self, _entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(setting, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        variables::advice(setting, variable)
    }
}
