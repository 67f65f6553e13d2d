//! An installed plugin: its manifest, and the file that holds its servers.

use std::path::{Path, PathBuf};

use semver::Version;

use super::portable::{self, PortablePlugin};
use crate::document::{Diagnostic, Dialect, Document, Location, Node, Syntax};
use crate::host::{file_name, normalize};
use crate::model::offer::mangle;
use crate::reading::Reading;

pub const JSON: Syntax = Syntax::Json(Dialect::STRICT);
const MANIFEST_FOLDERS: [&str; 3] = [".codex-plugin", ".claude-plugin", ".cursor-plugin"];

pub struct InstalledPlugin {
    pub label: String,
    pub servers: Node,
    folder: PathBuf,
    /// Set for the Agent Plugins layout.
    portable: Option<PortablePlugin>,
    /// Why Codex takes no server from the plugin, if it takes none.
    pub fault: Option<Diagnostic>,
}

impl InstalledPlugin {
    /// `None` if the plugin is not installed or has no file of servers.
    pub fn read(reading: &mut Reading, codex_home: &Path, id: &str) -> Option<Self> {
        let (name, market) = id.rsplit_once('@')?;
        let folder = cached(reading, codex_home, name, market)?;
        let top = reading.load_if_present(&folder.join("plugin.json"), JSON);
        let top = top.filter(|manifest| portable::declares_schema(&manifest.root));
        let portable =
            top.is_some().then(|| PortablePlugin::new(&folder, codex_home, name, market));
        let manifest = top.unwrap_or_else(|| load_manifest(reading, &folder));
        let document = match portable {
            Some(_) => portable::checked(reading.load(&folder.join(portable::FILE), JSON)?),
            None => load_servers(reading, &folder, &manifest.root)?,
        };
        for repeat in &document.repeats {
            reading.remember_definition(&repeat.lost);
        }
        let text = |path| {
            manifest.root.find(path)?.as_str().map(str::trim).filter(|text| !text.is_empty())
        };
        let label = text(&["interface", "displayName"]).or(text(&["name"])).unwrap_or(name).into();
        let servers = document.root.get("mcpServers").unwrap_or(&document.root).clone();
        Some(Self { label, servers, folder, portable, fault: manifest.fault.or(document.fault) })
    }

    /// One of its servers, as `config.toml` would define it.
    pub fn definition(&self, written: &Node) -> Result<Node, Diagnostic> {
        if let Some(portable) = &self.portable {
            return portable.translate(written);
        }
        let mut definition = written.clone();
        if let Some(cwd) = definition.as_table_mut().and_then(|table| table.get_mut("cwd"))
            && let Some(relative) = cwd.as_str()
        {
            let folder = normalize(&self.folder.join(relative));
            *cwd = Node::string(cwd.at.clone(), &folder.to_string_lossy());
        }
        Ok(definition)
    }
}

/// The folder of `name@market`: the version `local` if there is one, else the highest.
fn cached(reading: &mut Reading, codex_home: &Path, name: &str, market: &str) -> Option<PathBuf> {
    // A project may name any plugin, so the id must not lead out of the cache.
    let is_segment = |id: &str| !id.is_empty() && !id.starts_with('.') && mangle(id, "_-.") == id;
    if !is_segment(name) || !is_segment(market) {
        return None;
    }
    let compare = |a: &str, b: &str| match (Version::parse(a), Version::parse(b)) {
        (Ok(a), Ok(b)) => a.cmp_precedence(&b),
        _ => (a == "local", a).cmp(&(b == "local", b)),
    };
    let versions = reading.list(&codex_home.join("plugins/cache").join(market).join(name));
    let folders = versions.into_iter().filter(|child| reading.host.is_dir(child));
    folders.max_by(|a, b| compare(&file_name(a), &file_name(b)))
}

fn load_manifest(reading: &mut Reading, folder: &Path) -> Document {
    let load = |name: &&str| reading.load_if_present(&folder.join(name).join("plugin.json"), JSON);
    MANIFEST_FOLDERS.iter().find_map(load).unwrap_or_else(|| {
        let at = Location::file(&folder.join(".mcp.json"));
        let fix = "Add `.codex-plugin/plugin.json` to the plugin, or install it again";
        Document::failed(Diagnostic::malformed(&at, "a missing plugin manifest", fix))
    })
}

fn load_servers(reading: &mut Reading, folder: &Path, manifest: &Node) -> Option<Document> {
    let declared = manifest.get("mcpServers");
    if let Some(inline) = declared.filter(|node| node.as_table().is_some()) {
        return Some(Document::of(inline.clone()));
    }
    let file = declared.and_then(Node::as_str).and_then(|path| portable::within(folder, path));
    reading.load_if_present(&file.unwrap_or_else(|| folder.join(".mcp.json")), JSON)
}
