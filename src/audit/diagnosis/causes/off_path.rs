//! The program is installed, but not in a folder on the server's `PATH`.

use std::path::PathBuf;

use harnesses::Host;
use harnesses::model::launch::Process;

use crate::audit::diagnosis::{Diagnosis, Evidence, program};
use crate::audit::identity::releases_in;

/// Where installers and version managers put programs, below the home folder. `*` is any release.
const OWN_FOLDERS: [&str; 20] = [
    ".local/bin",
    "bin",
    ".cargo/bin",
    "go/bin",
    ".bun/bin",
    ".deno/bin",
    ".dotnet/tools",
    ".npm-global/bin",
    ".volta/bin",
    ".asdf/shims",
    ".pyenv/shims",
    ".local/share/mise/shims",
    ".local/share/pnpm",
    ".nix-profile/bin",
    ".nvm/versions/node/*/bin",
    ".local/share/fnm/node-versions/*/installation/bin",
    ".local/share/mise/installs/node/*/bin",
    "Library/Python/*/bin",
    "AppData/Roaming/npm",
    "scoop/shims",
];
const SYSTEM_FOLDERS: [&str; 5] = [
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/local/go/bin",
    "/snap/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];
const PROJECT_FOLDERS: [&str; 3] = [".venv/bin", "venv/bin", "node_modules/.bin"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) =
        program::missing(evidence).filter(|(host, process)| !process.program_is_path(host.os))?;
    let name = process.program();
    let found = find(host, process, name)?;
    let folder = found.parent()?.display();
    let message = format!("`{name}` is installed in {folder}, which is not on its PATH");
    let fix = program::full_path_fix(evidence, host, &found);
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(0)))
}

/// Where a program is that `process` does not find. An entry can replace the shell's `PATH`.
pub fn find(host: &Host, process: &Process, name: &str) -> Option<PathBuf> {
    let own = OWN_FOLDERS.iter().flat_map(|pattern| folders(host, pattern));
    let system = SYSTEM_FOLDERS.iter().map(|folder| host.system(folder));
    let project = PROJECT_FOLDERS.iter().map(|folder| process.working_folder(host).join(folder));
    let in_folder =
        |folder: PathBuf| program::find_beside(host, process, &folder.join(name).to_string_lossy());
    let in_shell = Process::new([name], host.env.clone()).find_program(host);
    in_shell.or_else(|| own.chain(system).chain(project).find_map(in_folder))
}

fn folders(host: &Host, pattern: &str) -> Vec<PathBuf> {
    let Some((parent, rest)) = pattern.split_once("/*/") else {
        return vec![host.home.join(pattern)];
    };
    releases_in(host, &host.home.join(parent)).map(|release| release.join(rest)).collect()
}
