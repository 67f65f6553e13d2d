//! Judges project config files alone, so that the answer is the same on every machine.

use std::path::{Path, PathBuf};

use harnesses::document::{Location, Locator, text_of};
use harnesses::reading::Setup;
use harnesses::{Harness, Host};
use secrecy::SecretString;

use super::diagnosis::{Diagnosis, Evidence, Program, diagnose};
use crate::base::debug;
use crate::base::redact::{Mask, safe, shapes};

/// The most credentials that are reported for one file.
const MAX_TOKENS: usize = 1000;

/// One file, as one harness reads it.
pub struct Checked {
    pub path: PathBuf,
    pub harness: &'static dyn Harness,
    pub setup: Setup,
    pub diagnoses: Vec<Diagnosis>,
    /// The credentials of a well-known shape anywhere in what was read, comments included.
    pub tokens: Vec<Token>,
}

pub struct Token {
    pub at: Location,
    /// With its article: "a GitHub token".
    pub kind: &'static str,
    pub text: SecretString,
}

/// Which of a project's files a run looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Project,
    Staged,
    /// The user chose the files by name or by harness.
    Chosen,
}

/// The harnesses that a file is meant for: those whose pattern covers the most of its path, so
/// that `.cursor/mcp.json` is not also taken for a stray `mcp.json`.
pub fn owners(file: &Path) -> Vec<&'static dyn Harness> {
    let longest_match = |harness: &&dyn Harness| {
        let matching =
            harness.profile().project_files.iter().filter(|pattern| file.ends_with(pattern));
        matching.map(|pattern| pattern.len()).max()
    };
    let mut all = harnesses::all();
    let longest = all.iter().filter_map(longest_match).max();
    all.retain(|harness| longest.is_some() && longest_match(harness) == longest);
    all
}

/// A `.mcp.json` in a plugin is meant for the harness whose plugin it is.
fn plugin_owner(host: &Host, file: &Path) -> Option<&'static dyn Harness> {
    let folder = file.parent().filter(|_| file.ends_with(".mcp.json"))?;
    harnesses::all().into_iter().find(|harness| harness.has_plugin_in(host, folder))
}

pub fn read(
    host: &Host,
    files: &[PathBuf],
    wanted: &[&'static dyn Harness],
    mask: &mut Mask,
) -> Vec<Checked> {
    let mut checked = Vec::new();
    for path in files {
        for harness in plugin_owner(host, path).map_or_else(|| owners(path), |owner| vec![owner]) {
            let setup = harness.check_file(host, path);
            mask.learn_setup(&setup, &host.env);
            if wanted.iter().any(|other| other.profile().id == harness.profile().id) {
                let is_readable = setup.unreadable_files() == 0;
                let read = setup.searched.iter().filter(|(_, found)| *found && is_readable);
                let tokens = read.flat_map(|(file, _)| tokens_in(host, file)).collect();
                let diagnoses = diagnoses(harness, &setup);
                checked.push(Checked { path: path.clone(), harness, setup, diagnoses, tokens });
            }
        }
    }
    checked.iter().for_each(|file| log_searched(file.harness, &file.setup, mask));
    checked
}

fn diagnoses(harness: &'static dyn Harness, setup: &Setup) -> Vec<Diagnosis> {
    let problems = &setup.problems;
    let of_entry = |(id, entry)| {
        diagnose(
            id,
            &Evidence {
                harness,
                entry,
                identity: None,
                problems,
                host: None,
                attempt: None,
                program: Program::default(),
            },
        )
    };
    setup.entries.iter().enumerate().flat_map(of_entry).collect()
}

/// Tells the debug log which files a harness's reader looked for.
pub(super) fn log_searched(harness: &dyn Harness, setup: &Setup, mask: &Mask) {
    for (path, found) in &setup.searched {
        let verb = if *found { "read" } else { "found no" };
        debug::log(|| safe!("{}: {} {}", harness.profile().id, verb, mask.path(path)));
    }
}

fn tokens_in(host: &Host, file: &Path) -> Vec<Token> {
    let bytes = host.files.read(file).unwrap_or_default();
    let text = text_of(&bytes);
    let locator = Locator::new(file.into(), &text);
    let found = shapes::find(&text).into_iter().take(MAX_TOKENS);
    found
        .map(|(shape, range)| Token {
            at: locator.locate(range.start),
            kind: shape.name,
            text: text[range].into(),
        })
        .collect()
}
