//! Plugins: which are on, and the servers that they bring.

mod declared;
mod installed;
mod marketplaces;
mod options;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::candidate::Candidate;
use super::read::Config;
use super::variables::PROJECT_DIR;
use super::{JSON, NAME, definition};
use crate::document::{Diagnostic, Document, Location, Node};
use crate::host::Host;
use crate::model::entry::{Scope, Stop};
use crate::model::placeholder::{Form, Placeholder};
use crate::reading::{Consequence, Reading};
use installed::Found;
use options::UserOptions;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const CATALOGUE: &str = ".claude-plugin/marketplace.json";

pub struct Plugin {
    pub folder: PathBuf,
    pub from_marketplace: bool,
    /// It lies in the project, so its servers need approval like those of `.mcp.json`.
    pub unapproved: bool,
    data_folder: PathBuf,
    options: UserOptions,
}

impl Plugin {
    pub fn folder_variables(&self) -> [(&'static str, String); 2] {
        [("CLAUDE_PLUGIN_ROOT", &self.folder), ("CLAUDE_PLUGIN_DATA", &self.data_folder)]
            .map(|(name, folder)| (name, folder.to_string_lossy().into_owned()))
    }

    /// The value of a placeholder that only plugins have, and the settings file that gives it.
    pub fn value(&self, host: &Host, found: &Placeholder) -> Option<(String, Option<&Location>)> {
        if found.form != Form::Braced || found.default.is_some() {
            return None;
        }
        if let Some(key) = found.name.strip_prefix(options::PREFIX) {
            return self.options.value(key);
        }
        let project = (PROJECT_DIR, host.cwd.to_string_lossy().into_owned());
        let mut folders = self.folder_variables().into_iter().chain([project]);
        folders.find(|(name, _)| *name == found.name).map(|(_, folder)| (folder, None))
    }
}

/// The servers of every installed plugin, on or off, in the order in which they beat their twins.
pub fn candidates(reading: &mut Reading, config: &Config) -> Vec<Candidate> {
    let found = installed::all(reading, config);
    found.into_iter().flat_map(|found| servers_of(reading, config, found)).collect()
}

fn servers_of(reading: &mut Reading, config: &Config, mut found: Found) -> Vec<Candidate> {
    let manifest = reading.load_if_present(&found.folder.join(MANIFEST), JSON);
    let definitions = declared::servers(reading, &found, manifest.as_ref());
    if definitions.is_empty() {
        return Vec::new();
    }
    if let Some(fault) = manifest.as_ref().and_then(manifest_fault)
        && found.stop.is_none()
    {
        found.stop = Some(reading.reject(&fault, Consequence::SkipsFile));
    }
    let manifest = manifest.map(|it| it.root);
    let name = manifest.as_ref().and_then(|it| it.text("name")).unwrap_or(found.name());
    let plugin = Rc::new(Plugin {
        folder: found.folder.clone(),
        from_marketplace: found.is_from_marketplace(),
        unapproved: found.unapproved,
        data_folder: found.data_folder(reading.host, &config.places),
        options: UserOptions::read(&config.settings, &found.id, manifest.as_ref()),
    });
    let candidate = |declared: declared::Declared| {
        let server = format!("plugin:{name}:{}", declared.key);
        let stop = found.stop.clone().or(declared.stop);
        let mut candidate = judge(reading, &server, &declared.definition, stop);
        let entry = &mut candidate.entry;
        entry.halt(plugin.options.missing(&entry.written));
        entry.shaped_by_project = found.shaped_by_project;
        Candidate { plugin: Some(plugin.clone()), ..candidate }
    };
    definitions.into_iter().map(candidate).collect()
}

/// A fault of the manifest costs the whole plugin, and one invalid server in it is such a fault.
fn manifest_fault(manifest: &Document) -> Option<Diagnostic> {
    let inline = declared::parts(&manifest.root).iter().flat_map(Node::members);
    let mut faults = inline.filter_map(|(name, server)| definition::transport(name, server).err());
    manifest.fault.clone().or_else(|| faults.next())
}

/// The faults of a server that is off anyway are nobody's concern.
fn judge(reading: &mut Reading, name: &str, definition: &Node, stop: Option<Stop>) -> Candidate {
    let Some(stop) = stop else { return Candidate::new(reading, name, Scope::Plugin, definition) };
    let mut candidate =
        Candidate::new(&mut Reading::new(reading.host, NAME), name, Scope::Plugin, definition);
    candidate.entry.stop = Some(stop);
    candidate
}

/// The servers of a plugin's `.mcp.json`, as its author commits it.
pub fn judge_file(reading: &mut Reading, document: &Document) -> Vec<Candidate> {
    let declared = declared::in_file(reading, document, true).into_iter();
    declared.map(|it| judge(reading, &it.key, &it.definition, it.stop)).collect()
}

/// The servers that a committed manifest or marketplace holds or names, but for those of
/// `.mcp.json`, which is checked by itself.
pub fn judge_manifest(reading: &mut Reading, file: &Path) -> Vec<Candidate> {
    let Some(document) = reading.load(file, JSON) else { return Vec::new() };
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
            declared.extend(named.iter().flat_map(|it| declared::in_file(reading, it, true)));
        }
    }
    declared.into_iter().map(|it| judge(reading, &it.key, &it.definition, it.stop)).collect()
}
