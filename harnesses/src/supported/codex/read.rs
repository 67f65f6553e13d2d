//! Reads a machine in the order in which a session starts.

use super::servers::Registry;
use super::session::CodexSession;
use super::settings::Config;
use super::{misplaced, plugins, validate};
use crate::reading::Reading;

/// Features that are still under development in Codex.
const UNMODELLED_FEATURES: &[&str] = &[
    "code_mode_all_tools_schema",
    "code_mode_only_strict_3p_tools",
    "code_mode_schema_composition",
    "code_mode_tool_search",
    "non_prefixed_mcp_tool_names",
];

pub fn session(reading: &mut Reading) -> CodexSession {
    let config = Config::read(reading);
    validate::config(reading, &config);
    let mut registry = Registry::new(reading, &config);
    registry.add_configured(reading);
    plugins::add_servers(reading, &mut registry);
    let servers = registry.finish();
    misplaced::find_files(reading, &config);
    note_unmodelled(reading, &config);
    CodexSession::new(config, servers)
}

/// Names the settings in use that change how tools reach the model in ways not followed here.
fn note_unmodelled(reading: &mut Reading, config: &Config) {
    let features = config.merged.members_of("features").filter(|(name, switch)| {
        switch.as_bool() == Some(true) && UNMODELLED_FEATURES.contains(name)
    });
    let catalog = config.merged.members().filter(|(key, _)| *key == "model_catalog_json");
    for (key, _) in features.chain(catalog) {
        reading.note(format!("`{key}` is set, so tools' names and costs may differ from these."));
    }
}
