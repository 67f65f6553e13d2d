//! The guard makes it safe to audit a fresh clone: none of its code runs, and no variable is sent
//! to its URLs.
//!
//! The guard applies to each harness that has not stored trust for the project.

use std::path::Path;

use harnesses::Host;
use harnesses::document::{Diagnostic, Location};
use harnesses::model::entry::Entry;
use harnesses::model::launch::{Process, Target};

use super::config::Config;
use super::users;

/// Why the guard does not let an entry start.
pub fn refusal(host: &Host, config: &Config, entry: &Entry, target: &Target) -> Option<Diagnostic> {
    let cause = if entry.shaped_by_project {
        "the project defines or alters it"
    } else if started_process(target).is_some_and(|process| is_relative(host, process)) {
        "its command or folder is relative to the project"
    } else {
        return None;
    };
    let text =
        format!("{cause}, and {} has no stored trust for this project", config.profile().name);
    Some(Diagnostic::explanation(text).fix("Pass --allow-project if you trust the project's files"))
}

/// Why root must not start an entry, whatever the flags: another user would choose what it runs.
pub fn refusal_as_root(host: &Host, entry: &Entry, target: &Target) -> Option<Diagnostic> {
    let folder = started_process(target).map(|process| process.working_folder(host));
    let mut places = entry.sources.iter().map(AsRef::as_ref).chain(folder.as_deref());
    let writable = places.find_map(users::writable_by_others)?;
    let text = format!("toolscore runs as root, and another user can write {}", writable.display());
    Some(
        Diagnostic::explanation(text)
            .at(&Location::file(&writable))
            .fix("Run toolscore as that user"),
    )
}

/// Starts a process in `empty` instead of the project, where `npx` and `python -m` would pick up
/// the project's files. Returns whether there was one to move.
pub fn redirect(host: &Host, target: &mut Target, empty: &Path) -> bool {
    let process = match target {
        Target::Stdio(process) => Some(process),
        Target::Remote(remote) => remote.header_helper.as_mut().map(|helper| &mut helper.process),
    };
    let Some(process) = process else { return false };
    // Harnesses and shells name the project in variables, which a command could follow back.
    let names_project = |(name, value): &(&str, &str)| {
        host.same_path(value, &host.cwd) && !["HOME", "USERPROFILE"].contains(name)
    };
    let names: Vec<String> =
        process.env.iter().filter(names_project).map(|(name, _)| name.to_owned()).collect();
    process.env.extend(names.iter().map(|name| (name, empty.to_string_lossy())));
    let moved = process.folder.is_none();
    process.folder.get_or_insert_with(|| empty.to_owned());
    moved
}

/// Whether the program or the working folder depends on which project it is started in.
pub fn is_relative(host: &Host, process: &Process) -> bool {
    process.program_is_path(host.os) && !Path::new(process.program()).has_root()
        || process.folder.as_ref().is_some_and(|folder| !folder.has_root())
}

/// The server itself, or the header helper of a remote server.
fn started_process(target: &Target) -> Option<&Process> {
    match target {
        Target::Stdio(process) => Some(process),
        Target::Remote(remote) => remote.header_helper.as_ref().map(|helper| &helper.process),
    }
}
