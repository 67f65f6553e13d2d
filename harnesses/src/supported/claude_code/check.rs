//! Judges one committed file alone.

use std::path::Path;

use super::settings::Settings;
use super::{JSON, JSON_OR_EMPTY, misplaced, plugins, sources};
use crate::host::Host;
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn file(reading: &mut Reading, file: &Path) {
    let in_claude_folder = file.parent().is_some_and(|folder| folder.ends_with(".claude"));
    match file.file_name().and_then(|name| name.to_str()) {
        Some(".mcp.json") if !in_claude_folder => server_file(reading, file),
        Some("settings.json" | "settings.local.json") => {
            if let Some(document) = reading.load(file, JSON_OR_EMPTY) {
                Settings::default().add(reading, document, Scope::Project, true);
            }
        }
        Some("plugin.json" | "marketplace.json") => {
            for candidate in plugins::judge_manifest(reading, file) {
                reading.add(candidate.entry);
            }
        }
        _ => misplaced::report_file(reading, file, Scope::Project),
    }
}

fn server_file(reading: &mut Reading, file: &Path) {
    let Some(document) = reading.load(file, JSON) else { return };
    let candidates = if file.parent().is_some_and(|it| is_plugin(reading.host, it)) {
        plugins::judge_file(reading, &document)
    } else {
        sources::server_file(reading, document, Scope::Project)
    };
    for candidate in candidates {
        reading.add(candidate.entry);
    }
}

/// Whether the folder has a plugin's manifest, or lies deeper in a marketplace.
pub fn is_plugin(host: &Host, folder: &Path) -> bool {
    let mut above = folder.ancestors().skip(1).take_while(|it| it.starts_with(&host.cwd));
    host.exists(&folder.join(plugins::MANIFEST))
        || above.any(|it| host.exists(&it.join(plugins::CATALOGUE)))
}
