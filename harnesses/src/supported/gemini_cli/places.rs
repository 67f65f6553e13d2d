//! Where Gemini CLI keeps its files.

use std::path::{Path, PathBuf};

use crate::host::{Host, Os};

pub const FOLDER: &str = ".gemini";

/// The settings file, relative to the home folder or to the folder that a session starts in.
pub const SETTINGS: &str = ".gemini/settings.json";
pub const MANIFEST: &str = "gemini-extension.json";

pub struct Places<'h> {
    pub host: &'h Host,
    pub home: PathBuf,
    /// `~/.gemini`
    pub user: PathBuf,
    pub system: PathBuf,
    pub starts_in_home: bool,
}

impl<'h> Places<'h> {
    pub fn of(host: &'h Host) -> Self {
        let home = host.config_path("GEMINI_CLI_HOME").unwrap_or_else(|| host.home.clone());
        let system = host.system(host.os.pick(
            "/etc/gemini-cli",
            "/Library/Application Support/GeminiCli",
            "C:/ProgramData/gemini-cli",
        ));
        let starts_in_home = host.files.real_path(&home) == host.cwd;
        Self { host, user: home.join(FOLDER), home, system, starts_in_home }
    }

    pub fn system_settings(&self) -> PathBuf {
        let moved = self.host.config_path("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
        moved.unwrap_or_else(|| self.system.join("settings.json"))
    }

    pub fn system_defaults(&self) -> PathBuf {
        let moved = self.host.config_path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
        moved.unwrap_or_else(|| self.system_settings().with_file_name("system-defaults.json"))
    }

    pub fn trust_file(&self) -> PathBuf {
        let moved = self.host.config_path("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
        moved.unwrap_or_else(|| self.user.join("trustedFolders.json"))
    }

    /// A path from a setting, in which `~` stands for the home folder.
    pub fn resolve(&self, path: &str) -> PathBuf {
        let separators: &[char] = if self.host.os == Os::Windows { &['/', '\\'] } else { &['/'] };
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(separators) => {
                self.home.join(rest.trim_start_matches(separators))
            }
            _ => self.host.resolve(path),
        }
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        !self.starts_in_home && path.starts_with(&self.host.cwd) && !path.starts_with(&self.user)
    }

    /// Only an env file in the home folder or `~/.gemini` is the user's. Any other, even above the
    /// working folder, may come with the repository.
    pub fn is_users_env_file(&self, path: &Path) -> bool {
        let is_home =
            |folder| self.starts_in_home && folder == self.host.cwd || folder == self.home;
        let folder = path.parent().unwrap_or(path);
        let owner = if folder.ends_with(FOLDER) { folder.parent() } else { Some(folder) };
        path.starts_with(&self.user) || owner.is_some_and(is_home)
    }
}
