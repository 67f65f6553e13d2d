//! Judges one committed file alone.

use std::path::Path;

use super::settings::Settings;
use super::{JSON, JSON_OR_EMPTY, misplaced, plugins, sources};
use crate::entry::Scope;
use crate::host::Host;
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
        _ => misplaced::report_file(reading, file, Scope::Project),
    }
}

fn server_file(reading: &mut Reading, file: &Path) {
    let Some(document) = reading.load(file, JSON) else { return };
    let candidates = if belongs_to_plugin(reading.host, file) {
        plugins::judge_file(reading, &document)
    } else {
        sources::server_file(reading, document, Scope::Project)
    };
    for candidate in candidates {
        reading.add(candidate.entry);
    }
}

/// Whether the file has a plugin's manifest beside it, or lies deeper in a marketplace.
fn belongs_to_plugin(host: &Host, file: &Path) -> bool {
    let mut above = file.ancestors().skip(2).take_while(|folder| folder.starts_with(&host.cwd));
    let manifests = [plugins::MANIFEST, ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json"];
    manifests.iter().any(|manifest| host.exists(&file.with_file_name(manifest)))
        || above.any(|folder| host.exists(&folder.join(plugins::CATALOGUE)))
}
