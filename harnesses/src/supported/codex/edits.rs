//! Writes each change of a trim into the layer where it takes effect.

use std::collections::BTreeMap;

use serde_json::Value;

use super::servers::Server;
use super::session::CodexSession;
use super::settings::{Config, Rank, SERVERS};
use super::tools::{DIRECT_ONLY, Exposure, namespace};
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim, extended};
use crate::model::entry::EntryId;

pub fn plan(session: &CodexSession, config: &Config, trim: &Trim) -> Vec<Edit> {
    let mut planner = Planner { config, edits: Edits::default() };
    for server in trim.switch_off.iter().filter_map(|id| session.servers.get(id)) {
        planner.set_for(server, "enabled", false.into());
    }
    let kept = session.servers.iter().filter(|(id, _)| !trim.switch_off.contains(id));
    let kept: BTreeMap<EntryId, &Server> = kept.map(|(id, server)| (*id, server)).collect();
    for (id, tools) in trim.names_by_entry() {
        let Some(server) = kept.get(&id) else { continue };
        if let Some(list) = extended(server.definition.strings_of("disabled_tools"), tools) {
            planner.set_for(server, "disabled_tools", list);
        }
    }
    if trim.defer && session.model.can_defer() {
        let sent = |server: &&Server| {
            let exposure = session.model.exposure(Some(server), &namespace(&server.name));
            !matches!(exposure, Exposure::Deferred | Exposure::Hidden { .. })
        };
        planner.defer(&kept.into_values().filter(sent).collect::<Vec<_>>());
    }
    planner.edits.finish()
}

struct Planner<'c> {
    config: &'c Config,
    edits: Edits,
}

impl Planner<'_> {
    /// Takes back the settings that have `servers` sent in full.
    fn defer(&mut self, servers: &[&Server]) {
        for server in servers {
            let omitted = server.definition.strings_of("omit_tools_from");
            let (direct, lifted): (Vec<_>, Vec<_>) = omitted.partition(|word| *word == "direct");
            match &server.plugin {
                _ if lifted.is_empty() => {}
                None => self.set_for(server, "omit_tools_from", direct.into()),
                Some(plugin) => self.edits.suggest(format!(
                    "Ask the author of the plugin `{}` to remove `omit_tools_from` from `{}`",
                    plugin.id, server.name
                )),
            }
        }
        let namespaces: Vec<String> = servers.iter().map(|it| namespace(&it.name)).collect();
        let listed = self.config.merged.find(&DIRECT_ONLY).into_iter().flat_map(Node::strings);
        let (lifted, rest): (Vec<_>, Vec<_>) =
            listed.partition(|listed| namespaces.iter().any(|namespace| namespace == listed));
        if !lifted.is_empty() {
            self.set(&DIRECT_ONLY, &[], rest.into());
        }
    }

    fn set_for(&mut self, server: &Server, key: &str, value: Value) {
        let name = server.name.as_str();
        match server.plugin.as_ref().map(|plugin| plugin.id.as_str()) {
            Some(id) => self.set(&["plugins", id, SERVERS, name, key], &["plugins", id], value),
            None => self.set(&[SERVERS, name, key], &[SERVERS, name], value),
        }
    }

    /// Prefers the user's file. That cannot override a higher layer, nor name an `owner` that only
    /// the project has: a lone fragment stops Codex, and a plugin would load everywhere.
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
