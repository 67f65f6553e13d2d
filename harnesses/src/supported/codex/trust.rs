//! The project's root, and which of its folders are trusted.

use std::path::{Path, PathBuf};

use super::misplaced;
use super::settings::{Layer, PROJECT_FILE, Rank, SERVERS};
use crate::document::{Node, Syntax};
use crate::host::{Host, git};
use crate::model::entry::{Scope, Stop};
use crate::reading::Reading;

const GRANT: &str = "Run `codex` in the project's root and trust it";

pub struct Project {
    pub root: PathBuf,
    /// The git repository's root; for a linked worktree, the main checkout.
    repository: Option<PathBuf>,
    /// `$CODEX_HOME` leads into the project, so the "user's" files come with it.
    pub holds_codex_home: bool,
}

enum Trust<'n> {
    Trusted,
    Untrusted(&'n Node),
    Undecided,
}

impl Project {
    /// `settings` are those from outside the project, here and below.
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
        let session = self.trust(host, settings, &host.cwd);
        reading.setup.project_trusted = matches!(session, Trust::Trusted) && !self.holds_codex_home;
        // Codex asks about the working folder only.
        let accepted = host.accept_prompts && matches!(session, Trust::Undecided);
        let doubt = reading.doubt(&codex_home.join("config.toml"));
        let mut layers = Vec::new();
        for folder in self.folders(host, codex_home) {
            let Some(document) = reading.load(&folder.join(PROJECT_FILE), Syntax::Toml) else {
                continue;
            };
            let stop = match self.trust(host, settings, folder) {
                Trust::Untrusted(level) => {
                    Stop::distrusted(&level.at, "Set `trust_level = \"trusted\"`")
                }
                Trust::Undecided if !accepted => {
                    doubt.clone().unwrap_or_else(|| Stop::awaits_trust(None, GRANT))
                }
                Trust::Trusted | Trust::Undecided => {
                    layers.push(Layer::new(reading, Rank::Project, document));
                    continue;
                }
            };
            misplaced::report_keys(reading, &document.root, Scope::Project);
            if let Some(servers) = document.root.get(SERVERS) {
                reading.add_halted(servers, Scope::Project, &stop);
            }
        }
        layers
    }

    /// The folders from the root down to the working one, but for that of the user's own config.
    pub fn folders<'h>(&self, host: &'h Host, codex_home: &Path) -> Vec<&'h Path> {
        let codex_home = host.files.real_path(codex_home);
        let within = host.ancestors(&host.cwd).take_while(|folder| folder.starts_with(&self.root));
        let mut folders: Vec<&Path> =
            within.filter(|it| host.files.real_path(&it.join(".codex")) != codex_home).collect();
        folders.reverse();
        folders
    }

    fn trust<'n>(&self, host: &Host, settings: &'n Node, folder: &Path) -> Trust<'n> {
        let stored = |folder: &Path| {
            host.stored_for(settings.get("projects"), folder).first()?.1.get("trust_level")
        };
        let deciders = [folder, &self.root].into_iter().chain(self.repository.as_deref());
        match deciders.filter_map(stored).next() {
            Some(level) if level.as_str() == Some("trusted") => Trust::Trusted,
            Some(level) => Trust::Untrusted(level),
            None => Trust::Undecided,
        }
    }
}
