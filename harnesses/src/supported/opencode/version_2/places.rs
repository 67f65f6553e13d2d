//! Where OpenCode 2 looks for config, and the files that this session passes over.

use std::path::{Path, PathBuf};

use crate::document::{Diagnostic, Location};
use crate::host::Host;
use crate::model::entry::Scope;
use crate::reading::Reading;
use crate::supported::opencode::misplaced::{self, OWN_FILE};
use crate::supported::opencode::places::{
    DOT_FOLDER, FOLDER_VARIABLE, NO_PROJECT_CONFIG, Places, files_in, is_true,
};

pub fn global_folder(host: &Host) -> PathBuf {
    host.config_path(FOLDER_VARIABLE).unwrap_or_else(|| host.xdg_config_dir().join("opencode"))
}

/// The walk goes up to the root of the file system, unless it starts in a config folder.
pub fn of(host: &Host) -> Places<'_> {
    let walk = host.ancestors(&host.cwd).collect();
    let mut places = Places::with_walk(host, global_folder(host), walk);
    places.reads_project =
        project_switch(host).is_none() && !is_config_folder(host, &places, &host.cwd);
    places
}

/// The variable that switches project files off, if one does. The first that is set decides.
fn project_switch(host: &Host) -> Option<&'static str> {
    let mut names = ["OPENCODE_CONFIG_PROJECT_DISABLE", NO_PROJECT_CONFIG].into_iter();
    let name = names.find(|name| host.env.get(name).is_some())?;
    host.config_var(name).is_some_and(is_true).then_some(name)
}

fn is_config_folder(host: &Host, places: &Places, folder: &Path) -> bool {
    let real_path = |path: &Path| host.files.real_path(path);
    [&places.global, &places.managed_folder()].iter().any(|own| real_path(own) == real_path(folder))
}

/// The plain files of the walk, lowest precedence first.
pub fn project_files(host: &Host, places: &Places) -> Vec<PathBuf> {
    let is_walked = |file: &PathBuf| {
        !file.parent().is_some_and(|folder| is_config_folder(host, places, folder))
    };
    places.project_files().filter(is_walked).collect()
}

/// The `.opencode` folders of the walk, lowest precedence first.
pub fn project_folders(host: &Host, places: &Places) -> Vec<PathBuf> {
    let walked = places.walk.iter().rev().filter(|_| places.reads_project);
    let dotted = walked.map(|folder| folder.join(DOT_FOLDER));
    dotted.filter(|folder| !is_config_folder(host, places, folder)).collect()
}

/// Adds the servers of the files that were not read. Must run after the sources are read.
pub fn find_skipped_files(reading: &mut Reading, host: &Host, places: &Places) {
    misplaced::find_unread_files(reading, places);
    misplaced::report_file(reading, &places.global.join("config.json"), Scope::User);

    let variable = |name: &str, effect: &str| {
        Diagnostic::explanation(format!("`{name}` {effect}")).at(&Location::variable(name))
    };
    let not_walked =
        Diagnostic::explanation("the file is not on the way up from the working folder")
            .fix(format!("Move the server into the project, or to {OWN_FILE}"));
    let switched_off =
        project_switch(host).map(|name| variable(name, "is set").fix("Unset the variable"));
    for folder in places.walk.iter().copied().chain([host.home.as_path()]) {
        let reason = switched_off.as_ref().filter(|_| places.walk.contains(&folder));
        for file in [folder, &folder.join(DOT_FOLDER)].into_iter().flat_map(files_in) {
            let scope = places.scope_of(&file);
            misplaced::add_skipped(reading, &file, scope, reason.unwrap_or(&not_walked));
        }
    }
    let mover = if host.config_var(FOLDER_VARIABLE).is_some() {
        FOLDER_VARIABLE
    } else {
        "XDG_CONFIG_HOME"
    };
    let moved = variable(mover, "moves the config folder elsewhere").fix("Move the file there");
    for folder in [host.home.join(".config"), host.xdg_config_dir()] {
        for file in files_in(&folder.join("opencode")) {
            misplaced::add_skipped(reading, &file, Scope::User, &moved);
        }
    }
}
