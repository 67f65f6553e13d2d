//! Finds a repository from its files, without running git.

use std::path::{Path, PathBuf};

use super::{Host, normalize};

/// The nearest folder at or above `start` that is a repository or a linked worktree. A `.git`
/// folder without `HEAD` is neither.
pub fn root(host: &Host, start: &Path) -> Option<PathBuf> {
    host.ancestors(start).find(|folder| is_repository(host, folder)).map(Path::to_owned)
}

pub(crate) fn is_repository(host: &Host, folder: &Path) -> bool {
    let marker = folder.join(".git");
    host.is_file(&marker) || host.exists(&marker.join("HEAD"))
}

/// The session's folder and those above it up to the repository's root, nearest first.
pub(crate) fn folders_to_root(host: &Host) -> Vec<&Path> {
    let root = root(host, &host.cwd).unwrap_or_else(|| host.cwd.clone());
    host.ancestors(&host.cwd).take_while(|folder| folder.starts_with(&root)).collect()
}

/// The main checkout, if `root` is a linked worktree.
pub(crate) fn main_checkout(host: &Host, root: &Path) -> Option<PathBuf> {
    let pointer = host.read_text(&root.join(".git"))?;
    let git_dir = normalize(&root.join(pointer.trim().strip_prefix("gitdir:")?.trim()));
    let worktrees = git_dir.parent().filter(|folder| folder.ends_with("worktrees"))?;
    // A folder can claim to be any repository's worktree, and so inherit its trust. The repository
    // must agree.
    let back = host.read_text(&git_dir.join("gitdir"))?;
    let agrees = host.files.real_path(&git_dir.join(back.trim()))
        == host.files.real_path(&root.join(".git"));
    let checkout = worktrees.parent()?.parent()?;
    agrees.then(|| host.files.real_path(checkout))
}
