//! Judges one committed file by itself.

use std::path::Path;

use super::places::{MANIFEST, SETTINGS};
use super::plugins::Manifest;
use super::profile::NAME;
use super::settings::{Level, Settings};
use super::{misplaced, server_command};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn file(reading: &mut Reading, file: &Path) {
    let is_workspace_extension =
        file.ancestors().nth(2).is_some_and(|folder| folder.ends_with(".gemini/extensions"));
    if file.ends_with(SETTINGS) {
        check_settings(reading, file);
    } else if file.ends_with(MANIFEST) && !is_workspace_extension {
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
        return layer.add_halted(reading, &stop);
    }
    for server in layer.servers() {
        server.report_ignored(reading);
        let stop = if server.is_partial() {
            reading.report(needs_extension(&server.written).server(server.name));
            None
        } else {
            server.fault().map(|problem| reading.invalid(problem))
        };
        reading.add(server.entry(Scope::Project).halted(stop));
    }
}

fn check_manifest(reading: &mut Reading, file: &Path) {
    let Some(manifest) = Manifest::load(reading, file, Scope::Project) else { return };
    for server in manifest.servers() {
        let stop = manifest.rejection.clone().or_else(|| {
            server.report_ignored(reading);
            server.fault().map(|problem| reading.invalid(problem))
        });
        reading.add(server.entry(Scope::Project).halted(stop));
    }
}

fn needs_extension(definition: &Node) -> Diagnostic {
    let message = format!(
        "the entry has no `command` or `url`, so it relies on an installed extension with this \
         server; {NAME} lets it replace, not extend, a user's own entry"
    );
    let fix = "Add `command` or `url`, unless everyone has that extension";
    Diagnostic::new(Code::NeedsUserConfig, &definition.at, message, fix)
}
