//! Where a session looks for its files.

use std::path::{Path, PathBuf};

use crate::host::{Host, Os, git, normalize};

pub struct Places {
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub config_dir: PathBuf,
    pub state_file: PathBuf,
    pub managed_dir: PathBuf,
    /// The repository or linked worktree that holds the working folder.
    pub checkout: Option<PathBuf>,
    /// The folder that names the project in the state file: the main checkout, else the working
    /// folder.
    pub root: PathBuf,
}

impl Places {
    pub fn of(host: &Host) -> Self {
        let moved = host.config_path("CLAUDE_CONFIG_DIR");
        let config_dir = moved.clone().unwrap_or_else(|| host.home.join(".claude"));
        let legacy = Some(config_dir.join(".config.json")).filter(|file| host.exists(file));
        let state_file =
            legacy.unwrap_or_else(|| moved.as_ref().unwrap_or(&host.home).join(".claude.json"));
        let managed_dir = host.system(host.os.pick(
            "/etc/claude-code",
            "/Library/Application Support/ClaudeCode",
            "C:/Program Files/ClaudeCode",
        ));
        let checkout = git::root(host, &host.cwd);
        let main = checkout.as_ref().and_then(|folder| git::main_checkout(host, folder));
        let root = main.or_else(|| checkout.clone()).unwrap_or_else(|| host.cwd.clone());
        Self { config_dir, state_file, managed_dir, checkout, root }
    }

    pub fn user_settings(&self) -> PathBuf {
        self.config_dir.join("settings.json")
    }

    /// The local settings files, lowest first.
    pub fn local_settings(&self, host: &Host) -> Vec<PathBuf> {
        let mut folders = vec![&host.cwd];
        if self.root != host.cwd && host.os != Os::Windows {
            folders.push(&self.root);
        }
        folders.iter().map(|folder| folder.join(".claude/settings.local.json")).collect()
    }

    /// Whether `path` lies in the project. The home folder and those above it are no project.
    pub fn in_project(&self, host: &Host, path: &Path) -> bool {
        let path = normalize(path);
        let folders = [&host.cwd, &self.root].into_iter().chain(&self.checkout);
        folders.filter(|folder| !host.home.starts_with(folder)).any(|top| path.starts_with(top))
    }
}
