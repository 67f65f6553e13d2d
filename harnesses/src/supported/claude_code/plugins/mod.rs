//! Plugins and their servers. [`marketplaces`] and [`installed`] find the plugins and whether each
//! is on, [`declared`] finds their servers, and [`plugin`] fills in the placeholders that only
//! plugins have. This file turns the servers into candidates.

mod declared;
mod installed;
mod marketplaces;
pub mod plugin;

use std::path::Path;
use std::rc::Rc;

use super::config::StartupConfig;
use super::definition;
use super::profile::{JSON, MANIFEST, NAME};
use super::sources::Candidate;
use crate::document::{Diagnostic, Document, Node};
use crate::model::entry::{Scope, Stop};
use crate::reading::{Consequence, Reading};
use declared::DeclaredServer;
use installed::InstalledPlugin;
use plugin::Plugin;

/// The servers of every installed plugin, on or off, with the winner among duplicates first.
pub fn candidates(reading: &mut Reading, config: &StartupConfig) -> Vec<Candidate> {
    let plugins = installed::all(reading, config).into_iter();
    plugins.flat_map(|installed| servers_of(reading, config, installed)).collect()
}

fn servers_of(
    reading: &mut Reading,
    config: &StartupConfig,
    mut installed: InstalledPlugin,
) -> Vec<Candidate> {
    let manifest = reading.load_if_present(&installed.folder.join(MANIFEST), JSON);
    let definitions = declared::servers(reading, &installed, manifest.as_ref());
    if definitions.is_empty() {
        return Vec::new();
    }
    if let Some(fault) = manifest.as_ref().and_then(manifest_fault)
        && installed.stop.is_none()
    {
        installed.stop = Some(reading.reject(&fault, Consequence::SkipsFile));
    }
    let manifest = manifest.map(|file| file.root);
    let plugin = Rc::new(Plugin::new(reading.host, config, installed, manifest.as_ref()));
    let installed = &plugin.installed;
    let name = manifest.as_ref().and_then(|root| root.text("name")).unwrap_or(installed.name());
    let candidate = |declared: DeclaredServer| {
        let server = format!("plugin:{name}:{}", declared.key);
        let stop = installed.stop.clone().or(declared.stop);
        let mut candidate = judge(reading, &server, &declared.definition, stop);
        let entry = &mut candidate.entry;
        entry.stop_loading(plugin.missing_option(&entry.written));
        entry.shaped_by_project = installed.shaped_by_project;
        Candidate { plugin: Some(plugin.clone()), ..candidate }
    };
    definitions.into_iter().map(candidate).collect()
}

/// The fault for which Claude Code skips the whole plugin, such as an invalid inline server.
fn manifest_fault(manifest: &Document) -> Option<Diagnostic> {
    let inline = declared::parts(&manifest.root).iter().flat_map(Node::members);
    let mut faults = inline.filter_map(|(name, server)| definition::transport(name, server).err());
    manifest.fault.clone().or_else(|| faults.next())
}

/// Judges a definition. If `stop` keeps it from loading anyway, its faults are not reported.
fn judge(reading: &mut Reading, name: &str, definition: &Node, stop: Option<Stop>) -> Candidate {
    let Some(stop) = stop else { return Candidate::new(reading, name, Scope::Plugin, definition) };
    let mut candidate =
        Candidate::new(&mut Reading::new(reading.host, NAME), name, Scope::Plugin, definition);
    candidate.entry.stop = Some(stop);
    candidate
}

/// Judges a plugin's committed `.mcp.json`.
pub fn check_server_file(reading: &mut Reading, document: &Document) {
    let servers = declared::in_file(reading, document, true);
    add_entries(reading, servers);
}

/// Judges the servers that a committed manifest or marketplace holds or names, except those of
/// `.mcp.json`, which is checked by itself.
pub fn check_manifest(reading: &mut Reading, file: &Path) {
    let Some(document) = reading.load(file, JSON) else { return };
    let stop = reading.rejection(&document, Consequence::SkipsFile);
    reading.report_repeats(&document.repeats, &["mcpServers"], Scope::Plugin);
    let top = file.ancestors().nth(2).unwrap_or(file);
    let items = document.root.items_of("plugins");
    let items = items.map(|item| (item, top.join(item.text("source").unwrap_or_default())));
    let mut declared = Vec::new();
    for (declaring, folder) in [(&document.root, top.to_owned())].into_iter().chain(items) {
        for part in declared::parts(declaring) {
            let Some(path) = part.as_str() else {
                declared.extend(declared::in_table(part, stop.clone()));
                continue;
            };
            let named = reading.load_plugin_file(&folder, path, JSON);
            declared.extend(named.iter().flat_map(|file| declared::in_file(reading, file, true)));
        }
    }
    add_entries(reading, declared);
}

fn add_entries(reading: &mut Reading, servers: Vec<DeclaredServer>) {
    for DeclaredServer { key, definition, stop } in servers {
        let candidate = judge(reading, &key, &definition, stop);
        reading.add(candidate.entry);
    }
}
