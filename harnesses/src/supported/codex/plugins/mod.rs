//! The servers of the plugins that the config names. [`package`] reads an installed plugin, and
//! [`portable`] translates one in the Agent Plugins layout. This file registers their servers.

mod package;
pub mod portable;

use std::path::Path;

use super::definition::{PluginSource, ResolvedServer};
use super::profile::{MANIFEST, NAME, SERVERS};
use super::servers::{self, ServerRegistry};
use super::{schema, validate};
use crate::document::{Diagnostic, Node};
use crate::model::entry::{Scope, State, Stop};
use crate::reading::{Consequence, Reading};
use package::{InstalledPlugin, JSON};

pub fn add_servers(reading: &mut Reading, registry: &mut ServerRegistry) {
    let config = registry.config;
    let mut plugins: Vec<(&str, &Node)> = config.merged.members_of("plugins").collect();
    // Of two plugins' servers with one name, that of the first id wins.
    plugins.sort_by_key(|(id, _)| *id);
    for (id, settings) in plugins {
        let Some(package) = InstalledPlugin::read(reading, &config.home, id) else { continue };
        let fault = || Some(reading.reject(package.fault.as_ref()?, Consequence::SkipsFile));
        match switched_off(registry, id, settings).or_else(fault) {
            Some(stop) => reading.add_halted(&package.servers, Scope::Plugin, &stop),
            None => add_package(reading, registry, id, settings, &package),
        }
    }
}

fn switched_off(registry: &ServerRegistry, id: &str, settings: &Node) -> Option<Stop> {
    let feature = registry.config.merged.find(&["features", "plugins"]);
    let all_off = |at, fix| Diagnostic::explanation("all plugins are switched off").at(at).fix(fix);
    Some(match (&registry.requirements.plugins_feature, feature) {
        (Some(pinned), _) if pinned.as_bool() == Some(false) => {
            State::Blocked.because(all_off(&pinned.at, "Ask your administrator to allow plugins"))
        }
        (None, Some(switch)) if switch.as_bool() == Some(false) => {
            State::Disabled.because(all_off(&switch.at, "Set `plugins = true` under `[features]`"))
        }
        _ => Stop::plugin_off(id, &settings.switch("enabled", false)?.at, "Set `enabled` to true"),
    })
}

fn add_package(
    reading: &mut Reading,
    registry: &mut ServerRegistry,
    id: &str,
    settings: &Node,
    package: &InstalledPlugin,
) {
    let config = registry.config;
    let switches = config.setting(&["plugins", id]);
    let by_project =
        config.project_sets(&["plugins", id]) || config.project_sets(&["features", "plugins"]);
    let origin = PluginSource { id: id.to_owned(), label: package.label.clone() };
    let overridable = schema::PLUGIN_SERVER.keys();
    for (name, written) in package.servers.members() {
        let mut entry = servers::entry(name, Scope::Plugin, written);
        entry.shaped_by_project = by_project;
        entry.sources.extend(switches.iter().map(|(_, switch)| switch.at.path.clone()));
        match package.definition(written).and_then(|node| validated(name, node)) {
            Ok(mut definition) => {
                if let Some(overrides) = settings.find(&[SERVERS, name]) {
                    let given = overrides.filtered(|key, _| overridable.contains(&key));
                    definition.merge(&Node { at: definition.at.clone(), ..given });
                }
                let server =
                    ResolvedServer { name: name.into(), definition, plugin: Some(origin.clone()) };
                registry.add(reading, entry, server);
            }
            Err(fault) => {
                let stop = reading.invalid(Diagnostic::invalid_entry(NAME, &fault).server(name));
                reading.add(entry.halted(stop));
            }
        }
    }
    for (name, table) in settings.members_of(SERVERS) {
        if package.servers.get(name).is_none() {
            reading.report(Diagnostic::unmatched_switch(&format!("plugins.{id}"), &table.at));
        }
    }
}

/// Judges a plugin's committed manifest or `.mcp.json`.
pub fn check(reading: &mut Reading, file: &Path) {
    let Some(mut document) = reading.load(file, JSON) else { return };
    let folder = file.ancestors().nth(2).filter(|_| file.ends_with(MANIFEST));
    let named = folder.zip(document.root.text("mcpServers"));
    let named = named.and_then(|(folder, path)| reading.load_plugin_file(folder, path, JSON));
    let may_be_bare = folder.is_none() || named.is_some();
    document = named.unwrap_or(document);
    let rejection = reading.rejection(&document, Consequence::SkipsFile);
    let table = document.root.get("mcpServers").or(may_be_bare.then_some(&document.root));
    for (name, written) in table.into_iter().flat_map(Node::members) {
        let stop = rejection.clone().or_else(|| {
            let fault = validated(name, written.clone()).err()?;
            Some(reading.invalid(Diagnostic::invalid_entry(NAME, &fault).server(name)))
        });
        reading.add(servers::entry(name, Scope::Plugin, written).halted(stop));
    }
}

fn validated(name: &str, definition: Node) -> Result<Node, Diagnostic> {
    let faults = validate::server(name, &definition).into_iter();
    faults.chain(validate::missing_transport(&definition)).next().map_or(Ok(definition), Err)
}
