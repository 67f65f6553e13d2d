//! Judges one committed file by itself.

use std::path::Path;

use super::places::SETTINGS;
use super::plugins::manifest::{self, Manifest};
use super::settings::{Level, Settings};
use super::{NAME, definition, misplaced, server_command, servers};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn file(reading: &mut Reading, file: &Path) {
    let is_workspace_extension =
        file.ancestors().nth(2).is_some_and(|folder| folder.ends_with(".gemini/extensions"));
    if file.ends_with(SETTINGS) {
        check_settings(reading, file);
    } else if file.ends_with(manifest::FILE) && !is_workspace_extension {
        check_manifest(reading, file);
    } else {
        misplaced::report_file(reading, file, Scope::Project);
    }
}

fn check_settings(reading: &mut Reading, file: &Path) {
    let Some(layer) = Settings::empty(reading).load_layer(reading, Level::Workspace, file) else {
        return;
    };
    if let Some(problem) = server_command::line_in(&layer.root).and_then(server_command::fault) {
        let stop = reading.invalid(problem);
        return servers::add_stopped(reading, &layer, &stop);
    }
    for (name, definition, _) in servers::definitions(&layer) {
        definition::review(reading, name, &definition, false);
        if definition::is_fragment(&definition) {
            add_fragment(reading, name, &definition);
        } else {
            add_complete(reading, name, &definition);
        }
    }
}

fn check_manifest(reading: &mut Reading, file: &Path) {
    let Some(manifest) = Manifest::load(reading, file, Scope::Project) else { return };
    for (name, definition) in manifest.servers() {
        if let Some(stop) = &manifest.rejection {
            let entry = definition::entry(name, Scope::Project, definition);
            reading.add(entry.halted(stop.clone()));
        } else {
            definition::review(reading, name, definition, true);
            add_complete(reading, name, definition);
        }
    }
}

fn add_complete(reading: &mut Reading, name: &str, definition: &Node) {
    let stop = definition::fault(name, definition).map(|problem| reading.invalid(problem));
    reading.add(definition::entry(name, Scope::Project, definition).halted(stop));
}

fn add_fragment(reading: &mut Reading, name: &str, definition: &Node) {
    let message = format!(
        "the entry has no `command` or `url`, so it relies on an installed extension with this \
         server; {NAME} lets it replace, not extend, a user's own entry"
    );
    let fix = "Add `command` or `url`, unless everyone has that extension";
    let problem = Diagnostic::new(Code::NeedsUserConfig, &definition.at, message, fix);
    reading.report(problem.server(name));
    reading.add(definition::entry(name, Scope::Project, definition));
}
