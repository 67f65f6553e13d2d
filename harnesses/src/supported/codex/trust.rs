//! The project's root, and which of its folders are trusted.

use std::path::{Path, PathBuf};

use super::layer::{self, Layer, Rank};
use super::profile::{PROJECT_FILE, SERVERS};
use crate::document::{Node, Syntax};
use crate::host::{Host, git};
use crate::model::entry::{Scope, Stop};
use crate::reading::Reading;

const HOW_TO_TRUST: &str = "Run `codex` in the project's root and trust it";

pub struct Project {
    pub root: PathBuf,
    /// The git repository's root; for a linked worktree, the main checkout.
    repository: Option<PathBuf>,
    /// `$CODEX_HOME` leads into the project, so the "user's" files come with it.
    pub holds_codex_home: bool,
}

impl Project {
    /// In every method, `settings` are the merged layers from outside the project.
    pub fn find(host: &Host, settings: &Node, codex_home: &Path) -> Self {
        let markers: Vec<&str> = settings
            .get("project_root_markers")
            .map_or_else(|| vec![".git"], |list| list.strings().collect());
        let is_root = |folder: &&Path| {
            markers.iter().any(|&marker| match marker {
                ".git" => git::is_repository(host, folder),
                _ => host.exists(&folder.join(marker)),
            })
        };
        let root = host.ancestors(&host.cwd).find(is_root).unwrap_or(&host.cwd).to_owned();
        let repository = git::root(host, &host.cwd)
            .map(|checkout| git::main_checkout(host, &checkout).unwrap_or(checkout));
        let inside = |path: &Path| host.files.real_path(path).starts_with(&root);
        let holds_codex_home =
            codex_home != host.home.join(".codex") && inside(codex_home) && !inside(&host.home);
        Self { root, repository, holds_codex_home }
    }

    /// The trusted layers, root first. The servers of the others are added as entries.
    pub fn read_layers(
        &self,
        reading: &mut Reading,
        settings: &Node,
        codex_home: &Path,
    ) -> Vec<Layer> {
        let host = reading.host;
        let level = self.trust_level(host, settings, &host.cwd);
        let is_trusted = |level: &Node| level.as_str() == Some("trusted");
        reading.setup.project_trusted = level.is_some_and(is_trusted) && !self.holds_codex_home;
        // Codex asks about the working folder only.
        let accepted = host.accept_prompts && level.is_none();
        let unknown = reading.stop_if_unreadable(&codex_home.join("config.toml"));
        let mut layers = Vec::new();
        for folder in self.folders(host, codex_home) {
            let Some(document) = reading.load(&folder.join(PROJECT_FILE), Syntax::Toml) else {
                continue;
            };
            let stop = match self.trust_level(host, settings, folder) {
                Some(level) if !is_trusted(level) => {
                    Stop::distrusted(&level.at, "Set `trust_level = \"trusted\"`")
                }
                None if !accepted => {
                    unknown.clone().unwrap_or_else(|| Stop::awaits_trust(None, HOW_TO_TRUST))
                }
                _ => {
                    layers.push(Layer::new(reading, Rank::Project, document));
                    continue;
                }
            };
            layer::report_keys(reading, &document.root, Scope::Project);
            if let Some(servers) = document.root.get(SERVERS) {
                reading.add_halted(servers, Scope::Project, &stop);
            }
        }
        layers
    }

    /// The folders from the root down to the working one, except the one that holds `$CODEX_HOME`.
    pub fn folders<'h>(&self, host: &'h Host, codex_home: &Path) -> Vec<&'h Path> {
        let codex_home = host.files.real_path(codex_home);
        let within = host.ancestors(&host.cwd).take_while(|folder| folder.starts_with(&self.root));
        let mut folders: Vec<&Path> =
            within.filter(|dir| host.files.real_path(&dir.join(".codex")) != codex_home).collect();
        folders.reverse();
        folders
    }

    /// The `trust_level` of the folder, else of the project's root, else of the repository.
    fn trust_level<'n>(&self, host: &Host, settings: &'n Node, folder: &Path) -> Option<&'n Node> {
        let stored = |folder: &Path| {
            host.stored_for(settings.get("projects"), folder).first()?.1.get("trust_level")
        };
        [folder, &self.root].into_iter().chain(self.repository.as_deref()).find_map(stored)
    }
}
