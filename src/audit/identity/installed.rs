//! Finds the npm or Python package that installed a command, from files alone.

use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::host::Env;
use harnesses::model::launch::Process;
use serde_json::Value;

use super::software::{Origin, Software, Source};
use super::spec;

/// A launcher that a package manager wrote is a short script. Anything larger is not read.
const MAX_LAUNCHER_BYTES: u64 = 16 << 10;

/// These folders are searched when `PATH` is unknown, as it is for another user.
const USUAL_SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin"];
const USUAL_HOME_FOLDERS: [&str; 4] =
    [".local/bin", ".npm-global/bin", ".bun/bin", "AppData/Roaming/npm"];

/// Where a server's commands are looked up.
pub struct Lookup<'a> {
    pub host: &'a Host,
    pub env: &'a Env,
    pub folder: PathBuf,
}

struct Package {
    source: Source,
    name: String,
    version: Option<String>,
}

impl Lookup<'_> {
    pub fn package(&self, origin: &Origin) -> Option<Software> {
        let Package { source, name, version } = match origin {
            Origin::Program(program) => {
                let file = self.host.files.real_path(&self.find(program)?);
                self.npm_package(&file).or_else(|| self.behind_launcher(&file))?
            }
            Origin::Script(path) => {
                self.npm_package(&self.host.files.real_path(&self.folder.join(path)))?
            }
            Origin::PythonModule { interpreter, module } => {
                let folder = format!("{}/", module.split('.').next()?);
                let file = format!("{module}.py,");
                // A virtual environment's interpreter is a link out of it, which is not followed.
                self.python_package(&self.find(interpreter)?, "RECORD", |line| {
                    line.starts_with(&folder) || line.starts_with(&file)
                })?
            }
            Origin::Fetched(_) | Origin::Elsewhere => return None,
        };
        Some(Software { version, ..Software::new(source, name, origin.clone()) })
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        let mut process = Process::new([program], self.env.clone());
        process.folder = Some(self.folder.clone());
        if self.env.get("PATH").is_none() {
            let host = self.host;
            let versions = releases_in(host, &host.home.join(".nvm/versions/node"));
            let folders = (USUAL_HOME_FOLDERS.iter().map(|folder| host.home.join(folder)))
                .chain(versions.map(|version| version.join("bin")))
                .chain(USUAL_SYSTEM_FOLDERS.iter().map(|folder| host.system(folder)));
            process.env.set("PATH", std::env::join_paths(folders).ok()?.to_str()?);
        }
        process.find_program(self.host)
    }

    fn npm_package(&self, file: &Path) -> Option<Package> {
        let (folder, name) = npm_package_in(file.to_str()?)?;
        let manifest = self.host.read_text(&folder.join("package.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_str(&manifest).unwrap_or_default();
        let version = manifest["version"].as_str().map(str::to_owned);
        Some(Package { source: Source::Npm, name, version })
    }

    /// pnpm, and npm on Windows, write a script that names the package's file. pip writes one that
    /// its package lists as an entry point, on Windows as a program.
    fn behind_launcher(&self, file: &Path) -> Option<Package> {
        let is_small = self.host.files.metadata(file).ok()?.size <= MAX_LAUNCHER_BYTES;
        let text = is_small.then(|| self.host.read_text(file)).flatten().unwrap_or_default();
        let mut quoted = text.split('"').map(|part| part.replace('\\', "/"));
        let launcher_folders = ["$basedir/", "%dp0%/", "%~dp0/"];
        let target = quoted.rfind(|part| {
            part.contains("node_modules/")
                && launcher_folders.iter().any(|start| part.starts_with(start))
        });
        if let Some(target) = target {
            let path = file.with_file_name(target.split_once('/')?.1);
            return self.npm_package(&self.host.files.real_path(&path));
        }
        let is_python = text.starts_with("#!") && text.contains("python")
            || file.parent()?.ends_with("Scripts");
        let name = file.file_name()?.to_str().filter(|_| is_python)?.trim_end_matches(".exe");
        self.python_package(file, "entry_points.txt", |line| {
            line.split_once('=').is_some_and(|(command, _)| command.trim() == name)
        })
    }

    /// Finds the package in the environment of `program` whose `record` file has a matching line.
    fn python_package(
        &self,
        program: &Path,
        record: &str,
        matches: impl Fn(&str) -> bool,
    ) -> Option<Package> {
        let list = |folder: PathBuf| self.host.files.list(&folder).unwrap_or_default();
        let prefix = program.parent()?.parent()?;
        let libraries = list(prefix.join("lib")).into_iter().filter(|library| {
            library.file_name().is_some_and(|name| name.to_string_lossy().starts_with("python"))
        });
        let libraries = libraries.chain([prefix.join("Lib"), prefix.to_owned()]);
        let sites = libraries
            .flat_map(|library| [library.join("site-packages"), library.join("dist-packages")]);
        sites.flat_map(list).find_map(|folder| {
            let stem = folder.file_name()?.to_str()?.strip_suffix(".dist-info")?;
            let (name, version) = stem.split_once('-')?;
            let is_owner = self.host.read_text(&folder.join(record))?.lines().any(&matches);
            let (name, version) = (spec::pypi_name(name), Some(version.to_owned()));
            is_owner.then_some(Package { source: Source::Pypi, name, version })
        })
    }
}

/// The folder and the name of the package that a path leads into.
pub fn npm_package_in(path: &str) -> Option<(PathBuf, String)> {
    let path = path.replace('\\', "/");
    let (above, below) = path.rsplit_once("node_modules/")?;
    let parts = below.split('/').take(if below.starts_with('@') { 2 } else { 1 });
    let (name, _) = spec::npm(&parts.collect::<Vec<_>>().join("/"))?;
    Some((format!("{above}node_modules/{name}").into(), name))
}

/// The folders in which a version manager keeps its releases, the newest first.
pub fn releases_in(host: &Host, parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut releases = host.files.list(parent).unwrap_or_default();
    releases.sort_by_cached_key(|release| {
        let name = release.file_name().unwrap_or_default().to_string_lossy();
        Vec::from_iter(name.split(['v', '.']).filter_map(|number| number.parse::<u32>().ok()))
    });
    releases.into_iter().rev()
}
