//! The config files of a session, in the order in which Codex merges them.

use std::path::{Path, PathBuf};

use super::layer::{self, Layer, Rank};
use super::trust::Project;
use crate::document::{Location, Node, Syntax};
use crate::host::Os;
use crate::reading::Reading;

pub struct LayeredConfig {
    /// `$CODEX_HOME`.
    pub home: PathBuf,
    /// The layers that count, lowest first.
    pub layers: Vec<Layer>,
    pub merged: Node,
    /// The merge of all layers but the project's.
    pub without_project: Node,
    pub project: Project,
}

impl LayeredConfig {
    pub fn read(reading: &mut Reading) -> Self {
        let host = reading.host;
        let home = host.config_folder("CODEX_HOME", ".codex");
        let mut layers = machine_layers(reading, &home);
        let without_project = merge(&layers);
        let project = Project::find(host, &without_project, &home);
        layers.extend(project.read_layers(reading, &without_project, &home));
        layers.sort_by_key(|layer| layer.rank);
        Self { home, merged: merge(&layers), layers, without_project, project }
    }

    pub fn user_file(&self) -> PathBuf {
        self.home.join("config.toml")
    }

    /// The layers that set the key at `path`, lowest first, each with its value.
    pub fn setting(&self, path: &[&str]) -> Vec<(&Layer, &Node)> {
        self.layers.iter().filter_map(|layer| Some((layer, layer.root.find(path)?))).collect()
    }

    /// Whether the key at `path` may come with the project.
    pub fn project_sets(&self, path: &[&str]) -> bool {
        self.project.holds_codex_home
            || self.setting(path).iter().any(|(layer, _)| layer.rank == Rank::Project)
    }

    pub fn is_damaged(&self) -> bool {
        self.layers.iter().any(|layer| layer.damaged)
    }
}

fn machine_layers(reading: &mut Reading, home: &Path) -> Vec<Layer> {
    let system = layer::system_folder(reading.host);
    let managed = (reading.host.os != Os::Windows).then(|| system.join("managed_config.toml"));
    let mut load = |file: PathBuf| reading.load(&file, Syntax::Toml);
    let documents = [
        (Rank::System, load(system.join("config.toml"))),
        (Rank::User, load(home.join("config.toml"))),
        (Rank::Managed, managed.and_then(load)),
        (Rank::Managed, layer::load_preference(reading, "config_toml_base64")),
    ];
    let present = documents.into_iter().filter_map(|(rank, document)| Some((rank, document?)));
    present.map(|(rank, document)| Layer::new(reading, rank, document)).collect()
}

fn merge(layers: &[Layer]) -> Node {
    let mut merged = Node::empty_table(Location::file(Path::new("config.toml")));
    layers.iter().for_each(|layer| merged.merge(&layer.root));
    merged
}
