//! Servers in files that this session does not read, so that `why` can still tell about them.

use std::path::{Path, PathBuf};

use super::PROFILE;
use super::definition::{self, VOCABULARY};
use super::places::{self, DOT_FOLDER, NO_PROJECT_CONFIG, Places};
use super::settings::SYNTAX;
use crate::document::{Diagnostic, Location};
use crate::model::entry::{Entry, Scope, State};
use crate::reading::Reading;

const OWN_FILE: &str = "~/.config/opencode/opencode.json";

/// Must run after the sources are read.
pub fn find_files(reading: &mut Reading, places: &Places) {
    let host = reading.host;
    let misplaced =
        PROFILE.project_files.iter().filter(|it| !places::is_config_file(Path::new(it)));
    for (folder, scope) in [(&host.home, Scope::User), (&host.cwd, Scope::Project)] {
        for file in misplaced.clone() {
            report_file(reading, &folder.join(file), scope);
        }
    }
    report_file(reading, &places.global.join("mcp.json"), Scope::User);
    for file in places::files_in(&host.app_config_dir().join("opencode")) {
        report_file(reading, &file, Scope::User);
    }

    let switched_off = Diagnostic::explanation(format!("`{NO_PROJECT_CONFIG}` is set"))
        .at(&Location::variable(NO_PROJECT_CONFIG))
        .fix("Unset the variable");
    let off_the_walk = Diagnostic::explanation(
        "the file is not between the working folder and the project's root",
    )
    .fix(format!("Move the server into the project, or to {OWN_FILE}"));
    for folder in host.ancestors(&host.cwd).chain([host.home.as_path()]) {
        let reason = if places.walk.contains(&folder) { &switched_off } else { &off_the_walk };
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

/// A file that OpenCode reads in no session.
pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    if is_new(reading, file) {
        let right_file = if scope == Scope::Project { "opencode.json" } else { OWN_FILE };
        VOCABULARY.report_misplaced(reading, file, scope, right_file);
    }
}

/// A file that another session would read, which is no fault.
fn add_skipped(reading: &mut Reading, file: &Path, scope: Scope, reason: &Diagnostic) {
    if !is_new(reading, file) {
        return;
    }
    let Some(document) = reading.load_stray(file, SYNTAX) else { return };
    for member in definition::members(&document.root) {
        reading.add(
            Entry::new(member.name, scope, member.node)
                .halted(State::Unread.because(reason.clone())),
        );
    }
}

/// Whether the file exists and was not read before, under this or another path.
fn is_new(reading: &Reading, file: &Path) -> bool {
    let real_path = |path: &Path| -> PathBuf { reading.host.files.real_path(path) };
    let mut read = reading.setup.searched.iter().filter(|(_, exists)| *exists);
    reading.host.exists(file) && !read.any(|(path, _)| real_path(path) == real_path(file))
}
