//! Which files toolscore may write at all.

use std::ffi::OsStr;
use std::path::Path;

use harnesses::Host;
use harnesses::host::git;
use harnesses::model::entry::Scope;
use harnesses::reading::Setup;

use super::Refusal;
use super::file::{self, real_path};

/// Harnesses keep what they installed for the user in folders of these names.
const INSTALLED_FOLDERS: [&str; 4] = ["plugins", "installed-plugins", "extensions", "node_modules"];
/// An administrator's settings that reach the home folder have one of these in their name.
const MANAGED_NAMES: [&str; 2] = ["managed", "remote-settings"];

/// `setups` are those of every harness.
pub fn check<'s>(
    host: &Host,
    setups: impl Iterator<Item = &'s Setup>,
    path: &Path,
) -> Result<(), Refusal> {
    let entries = setups.flat_map(|setup| &setup.entries);
    let scopes: Vec<Scope> =
        entries.filter(|entry| *entry.at.path == *path).map(|entry| entry.scope).collect();
    let project = host.project().filter(|project| path.starts_with(project));
    let below = path.strip_prefix(project.as_ref().unwrap_or(&host.home)).ok();
    let is_installed = |part: &OsStr| INSTALLED_FOLDERS.iter().any(|name| part == *name);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let real = real_path(host, path);
    // A project's file may also lie above the working folder, or be named on the command line.
    let boundary = project.or_else(|| {
        let folder =
            path.parent().filter(|_| scopes.contains(&Scope::Project) && host.cwd != host.home)?;
        Some(git::root(host, folder).unwrap_or(folder.to_owned()))
    });
    let cause = if scopes.contains(&Scope::Plugin) || below.unwrap_or(path).iter().any(is_installed)
    {
        "it belongs to a plugin"
    } else if scopes.contains(&Scope::Managed)
        || MANAGED_NAMES.iter().any(|part| name.contains(part))
        || below.is_none() && is_systems(host, path)
    {
        "it is an administrator's"
    } else if !path.has_root() {
        "it comes from a variable"
    } else if boundary.is_some_and(|folder| !real.starts_with(host.files.real_path(&folder))) {
        "a link leads it out of the project"
    } else {
        return file::check_replaceable(&real).map_err(|error| Refusal::new(path, error));
    };
    Err(Refusal::new(path, cause))
}

fn is_systems(host: &Host, path: &Path) -> bool {
    let folders = ["/etc", "/Library", "C:/ProgramData", "C:/Program Files"];
    folders.iter().any(|folder| path.starts_with(host.system(folder)))
}
