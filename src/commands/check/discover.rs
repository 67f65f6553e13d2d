//! Finds a project's config files, misplaced ones too.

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

/// Other people's files, which a repository may not have told git to ignore.
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", ".venv", "vendor", "target"];

/// Every file and folder name in the harnesses' patterns.
static KNOWN_NAMES: LazyLock<HashSet<&OsStr>> =
    LazyLock::new(|| patterns().flat_map(|pattern| Path::new(pattern).iter()).collect());

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    /// The folders that could not be searched, each with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// The config files that a commit could hold: all but those that git ignores and does not track.
pub fn files(project: &Path) -> Found {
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

fn walk(project: &Path, obeys_gitignore: bool) -> Found {
    let walk = WalkBuilder::new(project)
        .standard_filters(false)
        .git_ignore(obeys_gitignore)
        .require_git(false)
        .filter_entry(|entry| !is_skipped(entry.file_name()))
        .build();
    let mut found = Found::default();
    for entry in walk {
        match entry {
            Ok(entry) => found.add(project, entry.into_path()),
            Err(error) => {
                let cause =
                    error.io_error().map_or_else(|| error.to_string(), |it| it.kind().to_string());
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

impl Found {
    /// Adds the path if it is a config file, or the config files behind it if it is a link. The
    /// walk follows no link, since one may lead anywhere.
    fn add(&mut self, project: &Path, path: PathBuf) {
        let is_absent = |path: &Path| {
            let kind = path.symlink_metadata().err().map(|error| error.kind());
            matches!(kind, Some(ErrorKind::NotFound | ErrorKind::NotADirectory))
        };
        let is_own = |path: &PathBuf| is_config(project, path) && !is_absent(path);
        let has_known_name = path.file_name().is_some_and(|name| KNOWN_NAMES.contains(name));
        if has_known_name && path.is_symlink() {
            self.files.extend(behind_link(&path).filter(is_own));
        }
        self.files.extend(Some(path).filter(|it| has_known_name && is_own(it)));
    }
}

/// Where a config file would be if `link` led to a harness's folder, such as `.cursor`.
pub fn behind_link(link: &Path) -> impl Iterator<Item = PathBuf> {
    patterns().flat_map(move |pattern| {
        let folders = Path::new(pattern).ancestors().skip(1).filter(|it| *it != "");
        let fitting = folders.filter(move |folder| link.ends_with(folder));
        fitting.filter_map(move |folder| {
            Some(link.join(Path::new(pattern).strip_prefix(folder).ok()?))
        })
    })
}

/// The files given by name, each once.
pub fn named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = IndexSet::new();
    for path in paths {
        let shown = path.display();
        let cannot = |error| {
            let advice = "Name a file that exists, or none to check them all";
            Error::new(format!("cannot read {shown}: {error}"), advice)
        };
        // Links stay, since a file's name tells whose it is.
        let whole = normalize(&std::path::absolute(path).map_err(cannot)?);
        if path.metadata().map_err(cannot)?.is_dir() {
            return Err(Error::new(
                format!("{shown} is a folder"),
                "Pass it alone, or as --project DIR",
            ));
        } else if owners(&whole).is_empty() {
            let advice =
                "Name a harness's project file, such as .mcp.json, or none to check them all";
            return Err(Error::new(
                format!("no harness reads a project file named {shown}"),
                advice,
            ));
        } else {
            found.insert(whole);
        }
    }
    Ok(Vec::from_iter(found))
}

/// Judged as a project's, a user's own config would get the advice to move it into the repository.
pub fn refuse_users_own(paths: &[PathBuf], project: &Path, home: &Path) -> Result<()> {
    let is_users_own = |path: &&PathBuf| {
        let whole = normalize(&std::path::absolute(path).unwrap_or_default());
        !whole.starts_with(project) && patterns().any(|pattern| whole == home.join(pattern))
    };
    let Some(path) = paths.iter().find(is_users_own) else { return Ok(()) };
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
