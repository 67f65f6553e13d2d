//! Reads a machine in the order in which a session starts, and keeps what acts on tools.

use super::config::LayeredConfig;
use super::servers::ServerRegistry;
use super::tools::{self, ModelAbilities, ToolSettings};
use super::{edits, misplaced, plugins, validate};
use crate::harness::Session;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::offer::{Connected, Offer};
use crate::reading::Reading;

/// Features that are still under development in Codex.
const UNMODELLED_FEATURES: &[&str] = &[
    "code_mode_all_tools_schema",
    "code_mode_only_strict_3p_tools",
    "code_mode_schema_composition",
    "code_mode_tool_search",
    "non_prefixed_mcp_tool_names",
];

#[derive(Default)]
pub struct CodexSession {
    tools: ToolSettings,
    /// `None` for a session that read no files.
    config: Option<LayeredConfig>,
}

impl CodexSession {
    pub fn read(reading: &mut Reading) -> Self {
        let config = LayeredConfig::read(reading);
        validate::config(reading, &config);
        let mut registry = ServerRegistry::new(reading, &config);
        registry.add_configured(reading);
        plugins::add_servers(reading, &mut registry);
        misplaced::find_files(reading, &config);
        note_unmodelled(reading, &config);
        let tools =
            ToolSettings { servers: registry.loaded, model: ModelAbilities::of(&config.merged) };
        Self { tools, config: Some(config) }
    }
}

impl Session for CodexSession {
    fn model(&self) -> Option<&str> {
        Some(&self.tools.model.name)
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(&self.tools, servers)
    }

    fn edits(&self, _: &[Entry], trim: &Trim) -> Vec<Edit> {
        self.config.as_ref().map_or_else(Vec::new, |config| edits::plan(&self.tools, config, trim))
    }
}

/// Names the settings in use that change how tools reach the model in ways not followed here.
fn note_unmodelled(reading: &mut Reading, config: &LayeredConfig) {
    let features = config.merged.members_of("features").filter(|(name, switch)| {
        switch.as_bool() == Some(true) && UNMODELLED_FEATURES.contains(name)
    });
    let catalog = config.merged.members().filter(|(key, _)| *key == "model_catalog_json");
    for (key, _) in features.chain(catalog) {
        reading.note(format!("`{key}` is set, so tools' names and costs may differ from these."));
    }
}
