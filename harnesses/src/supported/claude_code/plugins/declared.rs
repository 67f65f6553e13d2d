//! The places in which a plugin declares its servers.

use std::collections::{HashMap, HashSet};

use super::installed::InstalledPlugin;
use crate::document::{Document, Location, Node};
use crate::host::normalize;
use crate::model::entry::{Scope, Stop};
use crate::reading::{Consequence, Reading};
use crate::supported::claude_code::profile::JSON;

pub struct DeclaredServer {
    pub key: String,
    pub definition: Node,
    pub stop: Option<Stop>,
}

/// The servers of `.mcp.json`, overridden by those of the manifest. A plugin without a manifest
/// has its item in the marketplace in that role.
pub fn servers(
    reading: &mut Reading,
    plugin: &InstalledPlugin,
    manifest: Option<&Document>,
) -> Vec<DeclaredServer> {
    let mut servers = at_path(reading, plugin, ".mcp.json");
    let declaring = manifest.map(|file| &file.root).or(plugin.listing.as_ref());
    for part in declaring.into_iter().flat_map(parts) {
        match part.as_str() {
            Some(path) => servers.extend(at_path(reading, plugin, path)),
            None => servers.extend(in_table(part, None)),
        }
    }
    keep_last_of_each_key(servers)
}

/// A manifest's `mcpServers`: tables of servers, and paths to files of them.
pub fn parts(manifest: &Node) -> &[Node] {
    manifest.get("mcpServers").map_or(&[], Node::one_or_many)
}

fn at_path(reading: &mut Reading, plugin: &InstalledPlugin, path: &str) -> Vec<DeclaredServer> {
    if path.ends_with(".mcpb") || path.ends_with(".dxt") {
        if plugin.stop.is_none() {
            let id = &plugin.id;
            reading.note(format!("The plugin {id} has a bundled server, which is not counted."));
        }
        return Vec::new();
    }
    let file = normalize(&plugin.folder.join(path));
    let inside = Some(file).filter(|file| file.starts_with(&plugin.folder));
    let document = inside.and_then(|file| reading.load_if_present(&file, JSON));
    document.map_or_else(Vec::new, |file| in_file(reading, &file, plugin.stop.is_none()))
}

/// The servers of a file whose `mcpServers` wrapper is optional. `report` is false for a plugin
/// that is off, whose faults do not matter.
pub fn in_file(reading: &mut Reading, document: &Document, report: bool) -> Vec<DeclaredServer> {
    let wrapped = document.root.get("mcpServers");
    let stop = report.then(|| reading.rejection(document, Consequence::SkipsFile)).flatten();
    if report {
        let table: &[&str] = if wrapped.is_some() { &["mcpServers"] } else { &[] };
        reading.report_repeats(&document.repeats, table, Scope::Plugin);
    }
    in_table(wrapped.unwrap_or(&document.root), stop)
}

pub fn in_table(table: &Node, stop: Option<Stop>) -> Vec<DeclaredServer> {
    let definitions = table.members().filter(|(key, _)| *key != "$schema");
    let declared = |(key, definition): (&str, &Node)| DeclaredServer {
        key: key.to_owned(),
        definition: definition.clone(),
        stop: stop.clone(),
    };
    definitions.map(declared).collect()
}

fn keep_last_of_each_key(mut servers: Vec<DeclaredServer>) -> Vec<DeclaredServer> {
    // Manifests often name `.mcp.json`, which is read in any case.
    let mut seen = HashSet::new();
    servers.retain(|server| seen.insert((server.key.clone(), server.definition.at.clone())));
    let mut winners: HashMap<String, Location> = HashMap::new();
    for server in servers.iter_mut().rev().filter(|server| server.stop.is_none()) {
        match winners.get(&server.key) {
            None => _ = winners.insert(server.key.clone(), server.definition.at.clone()),
            Some(winner) => server.stop = Some(Stop::shadowed(Scope::Plugin, winner)),
        }
    }
    servers
}
