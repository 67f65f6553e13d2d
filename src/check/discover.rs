//! Finds a project's config files, misplaced ones too.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use harnesses::host::normalize;
use ignore::WalkBuilder;
use indexmap::IndexSet;

use super::owners;
use crate::error::{Error, Result};

/// Other people's files, which a repository may not have told git to ignore.
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", ".venv", "vendor", "target"];

/// Leaves out what the project's own `.gitignore` files keep out of a commit.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let names = file_names();
    let walk = WalkBuilder::new(project)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(|entry| !is_skipped(entry.file_name()))
        .build();
    let named = walk.flatten().filter(|entry| names.contains(&entry.file_name()));
    let mut files: Vec<PathBuf> =
        named.map(ignore::DirEntry::into_path).filter(|it| is_config(project, it)).collect();
    files.sort();
    files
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

fn file_names() -> Vec<&'static OsStr> {
    patterns().filter_map(|pattern| Path::new(pattern).file_name()).collect()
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
