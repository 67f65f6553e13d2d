//! Where OpenCode looks for config.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::host::{Host, Os, git};
use crate::model::entry::Scope;

pub const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
pub const DOT_FOLDER: &str = ".opencode";
pub const NO_PROJECT_CONFIG: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";
pub const FOLDER_VARIABLE: &str = "OPENCODE_CONFIG_DIR";

pub struct Places<'h> {
    host: &'h Host,
    pub global: PathBuf,
    /// The folders that are searched for project files, from the working folder upwards.
    pub walk: Vec<&'h Path>,
    pub reads_project: bool,
    extra_folder: Option<PathBuf>,
    /// The user's config folders, without links.
    own_folders: [PathBuf; 2],
    /// The folder whose content comes with the project. The home folder is no project.
    project: Option<PathBuf>,
}

impl<'h> Places<'h> {
    /// The places of version 1.
    pub fn new(host: &'h Host) -> Self {
        let root = git::root(host, &host.cwd);
        let within_root =
            |folder: &&Path| root.as_ref().is_none_or(|root| folder.starts_with(root));
        let walk = host.ancestors(&host.cwd).take_while(within_root).collect();
        Self {
            reads_project: !host.config_var(NO_PROJECT_CONFIG).is_some_and(is_true),
            extra_folder: host.config_path(FOLDER_VARIABLE),
            ..Self::with_walk(host, host.xdg_config_dir().join("opencode"), walk)
        }
    }

    pub fn with_walk(host: &'h Host, global: PathBuf, walk: Vec<&'h Path>) -> Self {
        let root = git::root(host, &host.cwd);
        let home = host.files.real_path(&host.home);
        // A variable can move the global folder into a clone, which does not make it the user's.
        let own_folders = [".config/opencode", DOT_FOLDER].map(|name| home.join(name));
        Self {
            host,
            walk,
            reads_project: true,
            extra_folder: None,
            own_folders: own_folders.map(|folder| host.files.real_path(&folder)),
            project: root
                .iter()
                .chain([&host.cwd])
                .find(|folder| !home.starts_with(folder))
                .cloned(),
            global,
        }
    }

    pub fn global_files(&self) -> [PathBuf; 3] {
        ["config.json", "opencode.json", "opencode.jsonc"].map(|name| self.global.join(name))
    }

    /// The project's plain files, lowest precedence first.
    pub fn project_files(&self) -> impl Iterator<Item = PathBuf> {
        self.walk.iter().rev().filter(|_| self.reads_project).flat_map(|folder| files_in(folder))
    }

    /// The folders that hold agents, commands and plugins, lowest precedence first.
    pub fn folders(&self) -> IndexSet<PathBuf> {
        let walked = self.walk.iter().filter(|_| self.reads_project);
        let home = self.host.files.real_path(&self.host.home);
        let dotted = walked.copied().chain([home.as_path()]).map(|folder| folder.join(DOT_FOLDER));
        [self.global.clone()].into_iter().chain(dotted).chain(self.extra_folder.clone()).collect()
    }

    /// Whether OpenCode also reads the config files in this one of [`Self::folders`].
    pub fn holds_files(&self, folder: &Path) -> bool {
        folder.ends_with(DOT_FOLDER) || self.extra_folder.as_deref() == Some(folder)
    }

    pub fn managed_folder(&self) -> PathBuf {
        match self.host.os {
            Os::Linux => self.host.system("/etc/opencode"),
            Os::MacOs => self.host.system("/Library/Application Support/opencode"),
            Os::Windows => self.host.program_data().join("opencode"),
        }
    }

    /// The profile that device management installed on a Mac: the user's, or else the machine's.
    pub fn managed_preferences(&self) -> Option<PathBuf> {
        let files = self.host.managed_preferences("ai.opencode.managed.plist");
        files.into_iter().find(|file| self.host.may_exist(file))
    }

    /// Whether a file that was found by the walk or through a variable is the user's or the
    /// project's.
    pub fn scope_of(&self, file: &Path) -> Scope {
        let folder = file.parent().unwrap_or(file);
        let walked = |step: &&Path| folder == *step || folder == step.join(DOT_FOLDER);
        let is_walked = self.walk.iter().any(walked) && is_config_file(file);
        // Links in `folder` are not followed, because a project may link to a folder of the user.
        let is_projects = is_walked && !self.own_folders.iter().any(|own| own == folder);
        if is_projects || self.is_in_project(file) { Scope::Project } else { Scope::User }
    }

    /// Whether the project decides what is at `path`.
    pub fn is_in_project(&self, path: &Path) -> bool {
        let Some(project) = &self.project else { return false };
        let inside = |path: &Path| {
            path.starts_with(project) && !self.own_folders.iter().any(|own| path.starts_with(own))
        };
        inside(path) || inside(&self.host.files.real_path(path))
    }
}

/// Whether the value of a variable switches something on.
pub fn is_true(value: &str) -> bool {
    value == "1" || value.eq_ignore_ascii_case("true")
}

pub fn files_in(folder: &Path) -> [PathBuf; 2] {
    FILE_NAMES.map(|name| folder.join(name))
}

pub fn is_config_file(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}
