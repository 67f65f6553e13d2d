//! Servers in files that this session does not read.

use std::path::Path;

use super::definition::VOCABULARY;
use super::places::{FOLDER, MANIFEST, Places, SETTINGS};
use super::profile::NAME;
use super::settings::{self, Layer, Level};
use crate::document::Diagnostic;
use crate::model::entry::{Scope, State};
use crate::reading::Reading;

/// Files in `.gemini` that people put servers in, after other harnesses' habits.
const MISPLACED: [&str; 3] = ["settings.local.json", "settings.jsonc", "mcp.json"];

pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    let right_file = if scope == Scope::User { "~/.gemini/settings.json" } else { SETTINGS };
    VOCABULARY.report_misplaced(reading, file, scope, right_file);
}

/// Reports the servers in files of a `.gemini` folder that Gemini CLI never reads.
pub fn report_unread_files(reading: &mut Reading, places: &Places) {
    for name in MISPLACED {
        report_file(reading, &places.user.join(name), Scope::User);
    }
    let folder = places.host.cwd.join(FOLDER);
    if places.starts_in_home || !places.host.is_dir(&folder) {
        return;
    }
    for name in MISPLACED {
        report_file(reading, &folder.join(name), Scope::Project);
    }
    for extension in places.host.list(&folder.join("extensions")).unwrap_or_default() {
        let manifest = extension.join(MANIFEST);
        // An extension that the user has linked from this folder has been read already.
        if !reading.has_searched(&manifest) {
            report_file(reading, &manifest, Scope::Project);
        }
    }
    if !places.host.list(&folder.join("policies")).unwrap_or_default().is_empty() {
        reading.note(format!("{NAME} does not read the project's `.gemini/policies`."));
    }
}

/// Adds the servers in the settings of parent folders as unread. That is no problem, because those
/// files are right for a session that starts there.
pub fn add_parent_folders(reading: &mut Reading, places: &Places) {
    let host = places.host;
    let is_home = |folder| folder == places.home || folder == host.home;
    for folder in host.ancestors(&host.cwd).take_while(|folder| !is_home(*folder)).skip(1) {
        let path = folder.join(SETTINGS);
        if !host.is_file(&path)
            || host.files.real_path(folder) == host.files.real_path(&places.home)
        {
            continue;
        }
        let Some(file) = reading.load_ignored(&path, settings::SYNTAX) else { continue };
        let text = "project settings count only in the folder that a session starts in";
        let fix = "Start `gemini` in the folder that holds this `.gemini`";
        let stop = State::Unread.because(Diagnostic::explanation(text).at(&file.root.at).fix(fix));
        Layer { level: Level::Workspace, root: file.root }.add_halted(reading, &stop);
    }
}
