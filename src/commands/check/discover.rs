//! Finds a project's config files, including misplaced ones.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use harnesses::host::normalize;
use ignore::WalkBuilder;
use indexmap::IndexSet;

use super::git;
use crate::audit::files::owners;
use crate::base::error::{Error, Result};

/// These hold third-party files, and are skipped even if git does not ignore them.
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", ".venv", "vendor", "target"];

/// Every file and folder name in the harnesses' patterns.
static KNOWN_NAMES: LazyLock<HashSet<&OsStr>> =
    LazyLock::new(|| patterns().flat_map(|pattern| Path::new(pattern).iter()).collect());

#[derive(Default)]
pub struct Discovered {
    pub files: Vec<PathBuf>,
    /// The folders that could not be searched, each with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// The config files that a commit could hold: all but those that git ignores and does not track.
pub fn files(project: &Path) -> Discovered {
    let mut found = walk(project, true);
    if project.ancestors().any(has_index) {
        match git::text(project, &["ls-files", "-z"]) {
            Ok(names) => {
                let tracked = names.split_terminator('\0').map(|name| project.join(name));
                tracked.for_each(|path| found.add(project, path));
            }
            // Any ignored file may then be a tracked one.
            Err(_) => found.files = walk(project, false).files,
        }
    }
    found.files.sort();
    found.files.dedup();
    found.unreadable.sort();
    found
}

fn has_index(folder: &Path) -> bool {
    folder.join(".git").is_file() || folder.join(".git/index").exists()
}

fn walk(project: &Path, obeys_gitignore: bool) -> Discovered {
    let walk = WalkBuilder::new(project)
        .standard_filters(false)
        .git_ignore(obeys_gitignore)
        .require_git(false)
        .filter_entry(|entry| !is_skipped(entry.file_name()))
        .build();
    let mut found = Discovered::default();
    for entry in walk {
        match entry {
            Ok(entry) => found.add(project, entry.into_path()),
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), |cause| cause.kind().to_string());
                found.unreadable.push((path_of(&error).unwrap_or(project).to_owned(), cause));
            }
        }
    }
    found
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

impl Discovered {
    /// Adds the path if it is a config file, or the config files behind it if it is a link. The
    /// walk follows no link, since one may lead anywhere.
    fn add(&mut self, project: &Path, path: PathBuf) {
        let is_absent = |path: &Path| {
            let kind = path.symlink_metadata().err().map(|error| error.kind());
            matches!(kind, Some(ErrorKind::NotFound | ErrorKind::NotADirectory))
        };
        let is_present_config = |path: &PathBuf| is_config(project, path) && !is_absent(path);
        if !path.file_name().is_some_and(|name| KNOWN_NAMES.contains(name)) {
            return;
        }
        if path.is_symlink() {
            self.files.extend(behind_link(&path).filter(is_present_config));
        }
        self.files.extend(Some(path).filter(is_present_config));
    }
}

/// Where a config file would be if `link` led to a harness's folder, such as `.cursor`.
pub fn behind_link(link: &Path) -> impl Iterator<Item = PathBuf> {
    patterns().flat_map(move |pattern| {
        let folders = Path::new(pattern).ancestors().skip(1).filter(|folder| *folder != "");
        let fitting = folders.filter(move |folder| link.ends_with(folder));
        fitting.filter_map(move |folder| {
            Some(link.join(Path::new(pattern).strip_prefix(folder).ok()?))
        })
    })
}

/// Checks the files named on the command line, and drops duplicates.
pub fn named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = IndexSet::new();
    for path in paths {
        let shown = path.display();
        let cannot = |error| {
            let advice = "Name a file that exists, or none to check them all";
            Error::new(format!("cannot read {shown}: {error}"), advice)
        };
        // Links are not resolved, since a file's name tells which harness reads it.
        let absolute = normalize(&std::path::absolute(path).map_err(cannot)?);
        if path.metadata().map_err(cannot)?.is_dir() {
            let advice = "Pass it alone, or as --project DIR";
            return Err(Error::new(format!("{shown} is a folder"), advice));
        }
        if owners(&absolute).is_empty() {
            let message = format!("no harness reads a project file named {shown}");
            let advice =
                "Name a harness's project file, such as .mcp.json, or none to check them all";
            return Err(Error::new(message, advice));
        }
        found.insert(absolute);
    }
    Ok(Vec::from_iter(found))
}

/// The project rules would wrongly advise moving a user's own config into the repository.
pub fn refuse_user_config(paths: &[PathBuf], project: &Path, home: &Path) -> Result<()> {
    let is_user_config = |path: &&PathBuf| {
        let absolute = normalize(&std::path::absolute(path).unwrap_or_default());
        !absolute.starts_with(project) && patterns().any(|pattern| absolute == home.join(pattern))
    };
    let Some(path) = paths.iter().find(is_user_config) else { return Ok(()) };
    let message =
        format!("{} is a user's own config, and `check` is for a project's", path.display());
    Err(Error::new(message, "Run `toolscore`, which checks it with the same rules"))
}

fn patterns() -> impl Iterator<Item = &'static str> {
    harnesses::all().into_iter().flat_map(|harness| harness.profile().project_files).copied()
}

/// A plain `mcp.json` deep in a project is most likely some other program's.
pub fn is_config(project: &Path, file: &Path) -> bool {
    let inside = file.strip_prefix(project).unwrap_or(file);
    let at_top = file.parent() == Some(project);
    patterns().any(|pattern| file.ends_with(pattern) && (at_top || pattern != "mcp.json"))
        && !inside.iter().any(is_skipped)
}

fn is_skipped(name: &OsStr) -> bool {
    SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped)
}
