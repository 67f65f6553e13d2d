//! Writes each change of a trim into the layer where it takes effect.

use std::collections::BTreeMap;

use serde_json::Value;

use super::config::LayeredConfig;
use super::definition::ResolvedServer;
use super::layer::Rank;
use super::profile::SERVERS;
use super::tools::{DIRECT_ONLY, Exposure, ToolSettings, namespace};
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim, extended};
use crate::model::entry::EntryId;

pub fn plan(settings: &ToolSettings, config: &LayeredConfig, trim: &Trim) -> Vec<Edit> {
    let mut planner = TrimPlanner { config, edits: Edits::default() };
    for server in trim.switch_off.iter().filter_map(|id| settings.servers.get(id)) {
        planner.set_for(server, "enabled", false.into());
    }
    let kept = settings.servers.iter().filter(|(id, _)| !trim.switch_off.contains(id));
    let kept: BTreeMap<EntryId, &ResolvedServer> = kept.map(|(id, server)| (*id, server)).collect();
    for (id, tools) in trim.names_by_entry() {
        let Some(server) = kept.get(&id) else { continue };
        if let Some(list) = extended(server.definition.strings_of("disabled_tools"), tools) {
            planner.set_for(server, "disabled_tools", list);
        }
    }
    if trim.defer && settings.model.can_search {
        let sent = |server: &&ResolvedServer| {
            let exposure = settings.model.exposure(Some(server), &namespace(&server.name));
            !matches!(exposure, Exposure::Deferred | Exposure::Hidden { .. })
        };
        planner.defer(&kept.into_values().filter(sent).collect::<Vec<_>>());
    }
    planner.edits.finish()
}

struct TrimPlanner<'c> {
    config: &'c LayeredConfig,
    edits: Edits,
}

impl TrimPlanner<'_> {
    /// Undoes the settings that make Codex send the tools of `servers` in full.
    fn defer(&mut self, servers: &[&ResolvedServer]) {
        for server in servers {
            let omitted = server.definition.strings_of("omit_tools_from");
            let (direct, removed): (Vec<_>, Vec<_>) = omitted.partition(|word| *word == "direct");
            match &server.plugin {
                _ if removed.is_empty() => {}
                None => self.set_for(server, "omit_tools_from", direct.into()),
                Some(plugin) => self.edits.suggest(format!(
                    "Ask the author of the plugin `{}` to remove `omit_tools_from` from `{}`",
                    plugin.id, server.name
                )),
            }
        }
        let namespaces: Vec<String> =
            servers.iter().map(|server| namespace(&server.name)).collect();
        let listed = self.config.merged.find(&DIRECT_ONLY).into_iter().flat_map(Node::strings);
        let (removed, rest): (Vec<_>, Vec<_>) =
            listed.partition(|listed| namespaces.iter().any(|namespace| namespace == listed));
        if !removed.is_empty() {
            self.set(&DIRECT_ONLY, &[], rest.into());
        }
    }

    fn set_for(&mut self, server: &ResolvedServer, key: &str, value: Value) {
        let name = server.name.as_str();
        match server.plugin.as_ref().map(|plugin| plugin.id.as_str()) {
            Some(id) => self.set(&["plugins", id, SERVERS, name, key], &["plugins", id], value),
            None => self.set(&[SERVERS, name, key], &[SERVERS, name], value),
        }
    }

    /// Writes to the user's file, with two exceptions. A key that a higher layer sets is changed
    /// there. So is a key of a server or plugin (`owner`) that only the project has: in the user's
    /// file, a part of a server would stop Codex, and a plugin would load in every project.
    fn set(&mut self, keys: &[&str], owner: &[&str], value: Value) {
        let config = self.config;
        let highest = |path| config.setting(path).pop().map(|(layer, _)| layer);
        let overriding = highest(keys).filter(|layer| layer.rank > Rank::User);
        let owning = || {
            let lowest = config.setting(owner).first().map(|(layer, _)| *layer);
            lowest.filter(|_| config.without_project.find(owner).is_none())
        };
        match overriding.or_else(owning) {
            Some(layer) if layer.rank == Rank::Managed => self.edits.step(format!(
                "Ask your administrator to set `{}` to `{value}` in the managed config",
                keys.join(".")
            )),
            Some(layer) => self.edits.set(layer.path(), keys, value),
            None => self.edits.set(config.user_file(), keys, value),
        }
    }
}
