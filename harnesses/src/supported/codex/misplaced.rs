//! Servers in files that a session without flags does not read.

use std::path::Path;

use super::config::LayeredConfig;
use super::definition::VOCABULARY;
use super::profile::{MANIFEST, PROFILE, PROJECT_FILE, SERVERS};
use crate::document::{Diagnostic, Syntax};
use crate::host::Os;
use crate::model::entry::{Scope, State};
use crate::reading::Reading;

pub fn find_files(reading: &mut Reading, config: &LayeredConfig) {
    add_from_home(reading, config);
    let host = reading.host;
    for folder in config.project.folders(host, &config.home) {
        for file in
            PROFILE.project_files.iter().filter(|file| ![PROJECT_FILE, MANIFEST].contains(file))
        {
            report_file(reading, &folder.join(file), Scope::Project);
        }
    }
    let above_root = Diagnostic::explanation("the file is above the project's root")
        .fix("Move the server into the project's `.codex/config.toml`, or into your own");
    for folder in host.ancestors(&config.project.root).skip(1).filter(|dir| *dir != host.home) {
        let file = folder.join(PROJECT_FILE);
        if file != config.user_file() {
            add_file(reading, &file, Scope::Project, State::Unread, &above_root);
        }
    }
}

/// Reports the servers of a file that Codex reads in no session.
pub fn report_file(reading: &mut Reading, file: &Path, scope: Scope) {
    let right_file = if scope == Scope::Project { PROJECT_FILE } else { "~/.codex/config.toml" };
    VOCABULARY.report_misplaced(reading, file, scope, right_file);
}

fn add_from_home(reading: &mut Reading, config: &LayeredConfig) {
    let host = reading.host;
    for file in host.list(&config.home).unwrap_or_default() {
        match file.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
            "managed_config.toml" if host.os == Os::Windows => {
                let text = "whether Codex reads this file on Windows is not known";
                let fix = "Look the server up with `codex mcp list`";
                let reason = Diagnostic::explanation(text).fix(fix);
                add_file(reading, &file, Scope::Managed, State::Unknown, &reason);
            }
            "managed_config.toml" | "mcp.toml" | "mcp.json" | "config.json" | "settings.json" => {
                report_file(reading, &file, Scope::User);
            }
            name => {
                let Some(profile) = name.strip_suffix(".config.toml") else { continue };
                let reason =
                    Diagnostic::explanation(format!("it belongs to the profile `{profile}`"))
                        .fix(format!("Start Codex with `--profile {profile}`"));
                add_file(reading, &file, Scope::User, State::Unread, &reason);
            }
        }
    }
    let is_users =
        |file: &Path| host.files.real_path(file) == host.files.real_path(&config.user_file());
    let xdg = host.xdg_config_dir().join("codex/config.toml");
    if host.exists(&xdg) && !is_users(&xdg) {
        report_file(reading, &xdg, Scope::User);
    }
    let usual = host.home.join(PROJECT_FILE);
    if !is_users(&usual) && !reading.has_searched(&usual) {
        let reason =
            Diagnostic::explanation("`CODEX_HOME` names another folder").fix("Unset `CODEX_HOME`");
        add_file(reading, &usual, Scope::User, State::Unread, &reason);
    }
}

/// Adds the servers of a file that other sessions read, without reporting a problem.
fn add_file(reading: &mut Reading, file: &Path, scope: Scope, state: State, reason: &Diagnostic) {
    let document = reading.load_ignored(file, Syntax::Toml);
    if let Some(servers) = document.as_ref().and_then(|file| file.root.get(SERVERS)) {
        reading.add_halted(servers, scope, &state.because(reason.clone()));
    }
}
