//! The machine being audited. Readers see it only through a [`Host`].

mod cache;
mod disk;
mod env;
mod files;
pub mod git;
mod memory;
mod os;

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::document::{Allowance, Diagnostic, Location, text_of};
pub use cache::Cache;
pub use disk::Disk;
pub use env::Env;
pub use files::{Files, MAX_FILE_BYTES, Metadata};
pub use memory::Memory;
pub use os::Os;

#[derive(Clone)]
pub struct Host {
    pub os: Os,
    pub home: PathBuf,
    /// Where the session starts, without links.
    pub cwd: PathBuf,
    /// Stands for `/`: system files lie below it and upward walks end at it.
    pub system_root: Option<PathBuf>,
    pub env: Env,
    /// Whether `env` belongs to the owner of `home`.
    pub own_home: bool,
    /// Treat pending trust and approval prompts as accepted. Explicit rejections still hold.
    pub accept_prompts: bool,
    pub files: Arc<dyn Files>,
    /// Set for audits of several projects in a row.
    pub cache: Option<Cache>,
    pub allowance: Allowance,
}

impl Host {
    /// A Linux host with no variables.
    pub fn new(files: Arc<dyn Files>, home: PathBuf, cwd: PathBuf) -> Self {
        Self {
            os: Os::Linux,
            home,
            cwd,
            system_root: None,
            env: Env::new(Os::Linux),
            own_home: true,
            accept_prompts: false,
            files,
            cache: None,
            allowance: Allowance::default(),
        }
    }

    /// The same machine, with a fresh allowance of memory for the files that one audit parses.
    pub fn for_one_audit(&self) -> Self {
        Self { allowance: Allowance::default(), ..self.clone() }
    }

    /// The home folder of whoever runs toolscore.
    pub fn callers_home() -> Option<PathBuf> {
        std::env::home_dir()
    }

    /// A non-empty variable that moves or holds a user's config. It is `None` when another user's
    /// home is audited, since the caller's variables say nothing about that.
    pub fn config_var(&self, name: &str) -> Option<&str> {
        self.env.get(name).filter(|value| self.own_home && !value.is_empty())
    }

    /// The same as a path, resolved from the working folder.
    pub fn config_path(&self, name: &str) -> Option<PathBuf> {
        self.config_var(name).map(|value| self.resolve(value))
    }

    /// The folder that the variable `name` gives, else `usual` in the home folder.
    pub(crate) fn config_folder(&self, name: &str, usual: &str) -> PathBuf {
        self.config_path(name).unwrap_or_else(|| self.home.join(usual))
    }

    /// Where desktop applications keep their settings.
    pub(crate) fn app_config_dir(&self) -> PathBuf {
        match self.os {
            Os::Linux => self.xdg_config_dir(),
            Os::MacOs => self.home.join("Library/Application Support"),
            Os::Windows => self.config_folder("APPDATA", "AppData/Roaming"),
        }
    }

    /// Where programs keep what they can make again.
    pub fn cache_folder(&self) -> PathBuf {
        self.program_folder("XDG_CACHE_HOME", ".cache", "Library/Caches")
    }

    /// Where programs keep what must outlast a run.
    pub fn state_folder(&self) -> PathBuf {
        self.program_folder("XDG_STATE_HOME", ".local/state", "Library/Application Support")
    }

    /// The repository, or else the working folder. The home folder and those above it are no project.
    pub fn project(&self) -> Option<PathBuf> {
        let folders = git::root(self, &self.cwd).into_iter().chain([self.cwd.clone()]);
        folders.into_iter().find(|folder| !self.home.starts_with(folder))
    }

    /// A relative path in a variable is passed over, since it would lead into the project.
    fn program_folder(&self, variable: &str, on_linux: &str, on_macos: &str) -> PathBuf {
        let named = |name| self.config_var(name).map(PathBuf::from).filter(|path| path.has_root());
        let local = || named("LOCALAPPDATA").filter(|_| self.os == Os::Windows);
        let usual = || self.home.join(self.os.pick(on_linux, on_macos, "AppData/Local"));
        named(variable).or_else(local).unwrap_or_else(usual)
    }

    pub(crate) fn xdg_config_dir(&self) -> PathBuf {
        self.config_folder("XDG_CONFIG_HOME", ".config")
    }

    /// A fixed system location, such as `/etc/codex` or `C:/ProgramData`, below the system root.
    pub fn system(&self, path: &str) -> PathBuf {
        match &self.system_root {
            Some(root) => root.join(path.trim_start_matches("C:").trim_start_matches('/')),
            None => PathBuf::from(path),
        }
    }

    /// Windows' `%ProgramData%`.
    pub(crate) fn program_data(&self) -> PathBuf {
        match (&self.system_root, self.env.get("ProgramData")) {
            (None, Some(folder)) => PathBuf::from(folder),
            _ => self.system("C:/ProgramData"),
        }
    }

    /// Where macOS keeps the configuration profile `file`: the user's, then the machine's. Other
    /// systems have none.
    pub(crate) fn managed_preferences(&self, file: &str) -> Vec<PathBuf> {
        if self.os != Os::MacOs {
            return Vec::new();
        }
        let machine = self.system("/Library/Managed Preferences");
        let user = self.home.file_name().map(|name| machine.join(name));
        user.into_iter().chain([machine]).map(|folder| folder.join(file)).collect()
    }

    pub fn is_root(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.system_root.as_deref() == Some(folder)
    }

    /// `folder` and those above it, nearest first, the root included.
    pub fn ancestors<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        std::iter::successors(Some(folder), |at| at.parent().filter(|_| !self.is_root(at)))
    }

    /// `path` taken from the working folder, with `.` and `..` folded away.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        normalize(&self.cwd.join(path))
    }

    /// Whether a path stored by a harness names `path`. Only Windows ignores case and the kind of slash.
    pub fn same_path(&self, stored: &str, path: &Path) -> bool {
        self.spelling(Path::new(stored)) == self.spelling(path)
    }

    /// The same text for all the ways to write one path.
    pub(crate) fn spelling(&self, path: &Path) -> String {
        let path = path.to_string_lossy();
        if self.os == Os::Windows { windows_spelling(&path) } else { path.into_owned() }
    }

    /// A file's bytes; `None` if there is no such file.
    pub(crate) fn read(&self, path: &Path) -> Option<Result<Vec<u8>, Diagnostic>> {
        unless_absent(self.files.read(path), path, "Make it a regular file that you can read")
    }

    /// The same for a file that is no JSON config, and so has a lower limit.
    pub(crate) fn read_small(&self, path: &Path) -> Option<Result<Vec<u8>, Diagnostic>> {
        let check = |bytes: Vec<u8>| Diagnostic::unless_small(path, &bytes).map_or(Ok(bytes), Err);
        Some(self.read(path)?.and_then(check))
    }

    /// A small file's text, for callers to whom missing and unreadable are the same.
    pub fn read_text(&self, path: &Path) -> Option<String> {
        Some(text_of(&self.read_small(path)?.ok()?).into_owned())
    }

    /// A folder's children; none if there is no such folder.
    pub(crate) fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let fix = "Make it a folder that you can read";
        unless_absent(self.files.list(folder), folder, fix).unwrap_or(Ok(Vec::new()))
    }

    /// Unlike [`Self::exists`], it is true for a link loop, and inside a folder that cannot be read.
    pub(crate) fn may_exist(&self, path: &Path) -> bool {
        !self.files.metadata(path).is_err_and(|error| says_absent(&error))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.files.metadata(path).is_ok()
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        self.files.metadata(path).is_ok_and(|found| found.is_dir)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.metadata(path).is_ok_and(|found| !found.is_dir)
    }
}

fn says_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename)
}

fn unless_absent<T>(
    result: io::Result<T>,
    path: &Path,
    fix: &str,
) -> Option<Result<T, Diagnostic>> {
    let unreadable =
        |error: io::Error| Diagnostic::unreadable(&Location::file(path), error.to_string(), fix);
    (!result.as_ref().is_err_and(says_absent)).then(|| result.map_err(unreadable))
}

/// The last part of a path; empty if it has none.
pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Folds `.` and `..` away without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if folded.file_name().is_some() => _ = folded.pop(),
            Component::ParentDir if folded.has_root() => {}
            other => folded.push(other),
        }
    }
    folded
}

fn windows_spelling(path: &str) -> String {
    path.trim_start_matches(r"\\?\").replace('\\', "/").to_lowercase()
}
