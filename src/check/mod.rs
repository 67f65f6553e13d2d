//! Judges project config files alone, so that the answer is the same on every machine.

pub mod discover;
pub mod staged;

use std::path::{Path, PathBuf};

use harnesses::reading::Setup;
use harnesses::{Harness, Host};

use crate::redact::Mask;

pub struct Checked {
    pub path: PathBuf,
    pub harness: &'static dyn Harness,
    pub setup: Setup,
}

/// Which of a project's files a run looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Project,
    Staged,
    /// By name, or by harness.
    Chosen,
}

/// The harnesses that a file is meant for: those whose pattern covers the most of its path, so
/// that `.cursor/mcp.json` is not also taken for a stray `mcp.json`.
pub fn owners(file: &Path) -> Vec<&'static dyn Harness> {
    let claim = |harness: &&dyn Harness| {
        let fitting = harness.profile().project_files.iter().filter(|it| file.ends_with(it));
        fitting.map(|pattern| pattern.len()).max()
    };
    let mut all = harnesses::all();
    let longest = all.iter().filter_map(claim).max();
    all.retain(|harness| longest.is_some() && claim(harness) == longest);
    all
}

pub fn read(
    host: &Host,
    files: &[PathBuf],
    wanted: &[&'static dyn Harness],
    mask: &mut Mask,
) -> Vec<Checked> {
    let mut checked = Vec::new();
    for path in files {
        for harness in owners(path) {
            let setup = harness.check_file(host, path);
            mask.learn_setup(&setup, &host.env);
            if wanted.iter().any(|it| it.profile().id == harness.profile().id) {
                checked.push(Checked { path: path.clone(), harness, setup });
            }
        }
    }
    checked
}
