//! The config files of a session, in the order in which Codex merges them.

use std::path::{Path, PathBuf};

use super::trust::Project;
use super::{misplaced, preferences};
use crate::document::{Document, Location, Node, Syntax};
use crate::host::{Host, Os};
use crate::model::entry::Scope;
use crate::reading::{Consequence, Reading};

pub const PROJECT_FILE: &str = ".codex/config.toml";
pub const SERVERS: &str = "mcp_servers";

/// Keys that Codex takes out of a project's file before it merges the rest.
const NOT_FOR_PROJECTS: &[&str] = &["profile", "profiles", "notify", "model_provider"];

/// Lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    System,
    User,
    Project,
    Managed,
}

pub struct Layer {
    pub rank: Rank,
    pub root: Node,
    /// The file has a fault, so `root` may lack parts of it.
    pub damaged: bool,
}

pub struct Config {
    /// `$CODEX_HOME`.
    pub home: PathBuf,
    /// The layers that count, lowest first.
    pub layers: Vec<Layer>,
    pub merged: Node,
    pub without_project: Node,
    pub project: Project,
}

impl Config {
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

impl Layer {
    /// A file that counts, in which a fault stops Codex.
    pub fn new(reading: &mut Reading, rank: Rank, document: Document) -> Self {
        let damaged = reading.rejection(&document, Consequence::RefusesToStart).is_some();
        let mut root = document.root;
        misplaced::report_keys(reading, &root, rank.scope());
        if let Some(table) = root.as_table_mut().filter(|_| rank == Rank::Project) {
            table.retain(|key, _| !NOT_FOR_PROJECTS.contains(&key.as_str()));
        }
        Self { rank, root, damaged }
    }

    pub fn path(&self) -> &Path {
        &self.root.at.path
    }
}

impl Rank {
    pub fn scope(self) -> Scope {
        match self {
            Self::System | Self::Managed => Scope::Managed,
            Self::User => Scope::User,
            Self::Project => Scope::Project,
        }
    }
}

/// Where an administrator's files are.
pub fn system_folder(host: &Host) -> PathBuf {
    match host.os {
        Os::Windows => host.program_data().join("OpenAI/Codex"),
        Os::Linux | Os::MacOs => host.system("/etc/codex"),
    }
}

fn machine_layers(reading: &mut Reading, home: &Path) -> Vec<Layer> {
    let system = system_folder(reading.host);
    let mut documents = vec![
        (Rank::System, reading.load(&system.join("config.toml"), Syntax::Toml)),
        (Rank::User, reading.load(&home.join("config.toml"), Syntax::Toml)),
    ];
    if reading.host.os != Os::Windows {
        let managed = reading.load(&system.join("managed_config.toml"), Syntax::Toml);
        documents.push((Rank::Managed, managed));
    }
    documents.push((Rank::Managed, preferences::load(reading, "config_toml_base64")));
    let present = documents.into_iter().filter_map(|(rank, document)| Some((rank, document?)));
    present.map(|(rank, document)| Layer::new(reading, rank, document)).collect()
}

fn merge(layers: &[Layer]) -> Node {
    let mut merged = Node::empty_table(Location::file(Path::new("config.toml")));
    layers.iter().for_each(|layer| merged.merge(&layer.root));
    merged
}
