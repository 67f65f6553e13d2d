//! The places in which a plugin declares its servers.

use std::collections::{HashMap, HashSet};

use super::installed::Found;
use crate::document::{Document, Location, Node};
use crate::host::normalize;
use crate::model::entry::{Scope, Stop};
use crate::reading::{Consequence, Reading};
use crate::supported::claude_code::JSON;

pub struct Declared {
    pub key: String,
    pub definition: Node,
    pub stop: Option<Stop>,
}

/// Those of `.mcp.json`, overlaid by those of the manifest, or else of the marketplace's item.
pub fn servers(reading: &mut Reading, found: &Found, manifest: Option<&Document>) -> Vec<Declared> {
    let mut servers = at_path(reading, found, ".mcp.json");
    let declaring = manifest.map(|it| &it.root).or(found.listing.as_ref());
    for part in declaring.into_iter().flat_map(parts) {
        match part.as_str() {
            Some(path) => servers.extend(at_path(reading, found, path)),
            None => servers.extend(in_table(part, None)),
        }
    }
    keep_last_of_each_key(servers)
}

/// A manifest's `mcpServers`: tables of servers, and paths to files of them.
pub fn parts(manifest: &Node) -> &[Node] {
    manifest.get("mcpServers").map_or(&[], Node::one_or_many)
}

fn at_path(reading: &mut Reading, found: &Found, path: &str) -> Vec<Declared> {
    if path.ends_with(".mcpb") || path.ends_with(".dxt") {
        if found.stop.is_none() {
            let id = &found.id;
            reading.note(format!("The plugin {id} has a bundled server, which is not counted."));
        }
        return Vec::new();
    }
    let file = normalize(&found.folder.join(path));
    let inside = Some(file).filter(|file| file.starts_with(&found.folder));
    let document = inside.and_then(|file| reading.load_if_present(&file, JSON));
    document.map_or_else(Vec::new, |it| in_file(reading, &it, found.stop.is_none()))
}

/// The servers of a file whose `mcpServers` wrapper is optional.
pub fn in_file(reading: &mut Reading, document: &Document, report: bool) -> Vec<Declared> {
    let wrapped = document.root.get("mcpServers");
    let stop = report.then(|| reading.rejection(document, Consequence::SkipsFile)).flatten();
    if report {
        let table: &[&str] = if wrapped.is_some() { &["mcpServers"] } else { &[] };
        reading.report_repeats(&document.repeats, table, Scope::Plugin);
    }
    in_table(wrapped.unwrap_or(&document.root), stop)
}

pub fn in_table(table: &Node, stop: Option<Stop>) -> Vec<Declared> {
    let definitions = table.members().filter(|(key, _)| *key != "$schema");
    let declared = |(key, definition): (&str, &Node)| Declared {
        key: key.to_owned(),
        definition: definition.clone(),
        stop: stop.clone(),
    };
    definitions.map(declared).collect()
}

fn keep_last_of_each_key(mut servers: Vec<Declared>) -> Vec<Declared> {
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
