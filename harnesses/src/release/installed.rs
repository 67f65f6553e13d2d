//! Finds the version of an installed command from the files around it, without running it.

use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::Value;

use super::Program;
use crate::host::{Env, Host, normalize};
use crate::model::launch::Process;

/// Where installers put a command, below the home folder.
const OWN_FOLDERS: [&str; 6] = [
    ".local/bin",
    ".opencode/bin",
    ".npm-global/bin",
    ".bun/bin",
    ".local/share/pnpm",
    "AppData/Roaming/npm",
];
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin"];

/// A larger file is the program itself, and no package manager's script that starts it.
const MAX_SHIM_BYTES: u64 = 16 << 10;

pub fn version(host: &Host, program: Program) -> Option<Version> {
    let file = host.files.real_path(&find_command(host, program.command)?);
    let mut packages =
        host.ancestors(&file).skip(1).map(Path::to_owned).chain(shim_targets(host, &file));
    let packaged = packages.find_map(|folder| package_version(host, &folder, program));
    packaged.or_else(|| {
        version_in_path(file.strip_prefix(&host.home).unwrap_or(&file), program.command)
    })
}

/// The file that the user's shell would run. Another user's `PATH` is not known, and a scheduled
/// job's is short, so the usual folders are tried too.
fn find_command(host: &Host, command: &str) -> Option<PathBuf> {
    let on_path = || Process::new([command], host.env.clone()).find_program(host);
    let in_folder = |folder: PathBuf| {
        Process::new([folder.join(command).to_string_lossy()], Env::new(host.os)).find_program(host)
    };
    let own = OWN_FOLDERS.iter().map(|folder| host.home.join(folder));
    let mut usual = own.chain(SYSTEM_FOLDERS.iter().map(|folder| host.system(folder)));
    let is_on_host =
        |file: &PathBuf| host.system_root.as_ref().is_none_or(|root| file.starts_with(root));
    host.own_home.then(on_path).flatten().filter(is_on_host).or_else(|| usual.find_map(in_folder))
}

fn package_version(host: &Host, folder: &Path, program: Program) -> Option<Version> {
    let manifest: Value =
        serde_json::from_str(&host.read_text(&folder.join("package.json"))?).ok()?;
    manifest["name"].as_str().filter(|name| program.packages.contains(name))?;
    Version::parse(manifest["version"].as_str()?).ok()
}

/// The folders on the way to what `file` starts, if it is a script of pnpm, or of npm on Windows.
/// These scripts name their target from a variable that holds their own folder.
fn shim_targets(host: &Host, file: &Path) -> Vec<PathBuf> {
    let is_small = host.files.metadata(file).is_ok_and(|found| found.size <= MAX_SHIM_BYTES);
    let script =
        is_small.then(|| host.read_text(file)).flatten().unwrap_or_default().replace('\\', "/");
    let quoted = script.split('"').filter(|text| text.contains("node_modules/"));
    let relative = quoted.filter_map(|text| {
        ["$basedir/", "%dp0%/", "%~dp0/"].iter().find_map(|variable| text.strip_prefix(variable))
    });
    let targets = relative.map(|path| normalize(&file.with_file_name(path)));
    targets.flat_map(|target| Vec::from_iter(host.ancestors(&target).map(Path::to_owned))).collect()
}

/// The version in a path such as `Cellar/opencode/1.2.3/bin/opencode`, `claude/versions/1.2.3` or
/// `store/HASH-codex-1.2.3/bin/codex`.
fn version_in_path(file: &Path, command: &str) -> Option<Version> {
    let parts: Vec<&str> = file.iter().filter_map(|part| part.to_str()).collect();
    let names_command = |part: &str| part.split(['-', '.', '@']).any(|word| word == command);
    let first = parts.iter().position(|part| names_command(part))?;
    (first..parts.len()).find_map(|index| {
        let parent = if index > first { parts[index - 1] } else { parts[index] };
        let holds_releases = names_command(parent) || ["versions", "releases"].contains(&parent);
        let mut words = parts[index].split(['-', '_']).filter(|_| holds_releases);
        words.find_map(|word| Version::parse(word.trim_start_matches('v')).ok())
    })
}
