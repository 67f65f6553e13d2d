//! Servers in files that this session does not read, so that `why` can still tell about them.

use std::path::Path;

use super::definition::{self, Definition, VOCABULARY};
use super::places::{self, DOT_FOLDER, NO_PROJECT_CONFIG, Places};
use super::profile::PROFILE;
use super::templates::SYNTAX;
use crate::document::{Diagnostic, Location};
use crate::model::entry::{Entry, Scope, State};
use crate::reading::Reading;

pub const OWN_FILE: &str = "~/.config/opencode/opencode.json";

/// Reports the servers in files that no version reads. Must run after the sources are read.
pub fn find_unread_files(reading: &mut Reading, places: &Places) {
    let host = reading.host;
    let misplaced =
        PROFILE.project_files.iter().filter(|file| !places::is_config_file(Path::new(file)));
    for (folder, scope) in [(&host.home, Scope::User), (&host.cwd, Scope::Project)] {
        for file in misplaced.clone() {
            report_file(reading, &folder.join(file), scope);
        }
    }
    report_file(reading, &places.global.join("mcp.json"), Scope::User);
    for file in places::files_in(&host.app_config_dir().join("opencode")) {
        report_file(reading, &file, Scope::User);
    }
}

/// The same, and adds the servers of the files that another session of version 1 would read.
pub fn find_files(reading: &mut Reading, places: &Places) {
    let host = reading.host;
    find_unread_files(reading, places);
    let switched_off = Diagnostic::explanation(format!("`{NO_PROJECT_CONFIG}` is set"))
        .at(&Location::variable(NO_PROJECT_CONFIG))
        .fix("Unset the variable");
    let text = "the file is not between the working folder and the project's root";
    let fix = format!("Move the server into the project, or to {OWN_FILE}");
    let outside_project = Diagnostic::explanation(text).fix(fix);
    for folder in host.ancestors(&host.cwd).chain([host.home.as_path()]) {
        let reason = if places.walk.contains(&folder) { &switched_off } else { &outside_project };
        for file in [folder, &folder.join(DOT_FOLDER)].into_iter().flat_map(places::files_in) {
            add_skipped(reading, &file, places.scope_of(&file), reason);
        }
    }
    let moved = Diagnostic::explanation("`XDG_CONFIG_HOME` moves the config folder elsewhere")
        .at(&Location::variable("XDG_CONFIG_HOME"))
        .fix("Move the file to `$XDG_CONFIG_HOME/opencode`");
    for file in places::files_in(&host.home.join(".config/opencode")) {
        add_skipped(reading, &file, Scope::User, &moved);
    }
}

/// Reports the servers in a file that OpenCode reads in no session.
pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    if is_new(reading, file) {
        let right_file = if scope == Scope::Project { "opencode.json" } else { OWN_FILE };
        VOCABULARY.report_misplaced(reading, file, scope, right_file);
    }
}

/// Adds the servers of a file that another session would read. That is not a problem to report.
pub fn add_skipped(reading: &mut Reading, file: &Path, scope: Scope, reason: &Diagnostic) {
    if !is_new(reading, file) {
        return;
    }
    let Some(document) = reading.load_ignored(file, SYNTAX) else { return };
    let stop = State::Unread.because(reason.clone());
    for Definition { name, node, .. } in definition::all_in(&document.root, scope) {
        reading.add(Entry::new(&name, scope, &node).halted(stop.clone()));
    }
}

/// Whether the file exists and was not read before, under this or another path.
fn is_new(reading: &Reading, file: &Path) -> bool {
    let real_path = |path: &Path| reading.host.files.real_path(path);
    let mut read = reading.setup.searched.iter().filter(|(_, exists)| *exists);
    reading.host.exists(file) && !read.any(|(path, _)| real_path(path) == real_path(file))
}
