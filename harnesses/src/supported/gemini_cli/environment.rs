//! The session's variables, and which files they come from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::places::{FOLDER, Places};
use super::redaction::Redaction;
use super::settings::Settings;
use crate::host::Env;
use crate::reading::{Reading, dotenv};

const IGNORE_LOCAL: [&str; 2] = ["advanced", "ignoreLocalEnv"];
const EXCLUDED: [&str; 2] = ["advanced", "excludedEnvVars"];
const ALWAYS_EXCLUDED: [&str; 2] = ["DEBUG", "DEBUG_MODE"];

/// What a launch depends on beside the definition itself: which files, and whether the project
/// controls any of it.
#[derive(Clone, Default)]
pub struct Provenance {
    pub files: BTreeSet<Arc<Path>>,
    pub project: bool,
}

impl Provenance {
    pub fn add(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.project |= other.project;
    }
}

#[derive(Clone)]
pub struct EnvFile {
    pub variables: Env,
    pub provenance: Provenance,
}

impl EnvFile {
    pub fn load(reading: &mut Reading, places: &Places, path: &Path) -> Option<Self> {
        let pairs = dotenv::parse(&String::from_utf8_lossy(&reading.side_file(path)?));
        pairs.iter().for_each(|(name, value)| reading.remember(name, value));
        let mut variables = Env::new(reading.host.os);
        variables.extend(pairs);
        let project = !places.is_users_env_file(path);
        Some(Self { variables, provenance: Provenance { files: [path.into()].into(), project } })
    }
}

pub struct Environment<'p> {
    places: &'p Places<'p>,
    pub all: Env,
    pub redaction: Redaction,
    /// The variables that servers inherit.
    pub redacted: Env,
    /// The env file and settings that make these variables differ from those of the shell.
    pub provenance: Provenance,
}

impl<'p> Environment<'p> {
    /// Adds the session's one env file to the variables of `settings`.
    pub fn load(reading: &mut Reading, places: &'p Places, settings: &mut Settings) -> Self {
        let mut provenance = Provenance::default();
        if let Some(path) = find_env_file(places, settings)
            && let Some(file) = EnvFile::load(reading, places, &path)
        {
            let excluded = settings.union(&EXCLUDED);
            let is_plain = !path.to_string_lossy().contains(FOLDER);
            let is_excluded = |name: &str| {
                ALWAYS_EXCLUDED.contains(&name) || excluded.iter().any(|item| item.text == name)
            };
            let added = file.variables.filtered(|name, _| {
                settings.env.get(name).is_none() && !(is_plain && is_excluded(name))
            });
            settings.env.set_all(&added);
            provenance = file.provenance;
        }
        let keys = [IGNORE_LOCAL, EXCLUDED, Redaction::SETTING];
        provenance.project |= keys.iter().any(|key| settings.project_sets(key));
        let nodes = keys.iter().filter_map(|key| settings.highest(key));
        provenance.files.extend(nodes.map(|node| node.at.path.clone()));
        let redaction = Redaction::new(settings);
        let redacted = redaction.apply(&settings.env);
        Self { places, all: settings.env.clone(), redaction, redacted, provenance }
    }

    /// A variable's value, from the first of `files` that has it or else from the session.
    pub fn lookup(
        &self,
        reading: &mut Reading,
        name: &str,
        files: &[EnvFile],
        provenance: &mut Provenance,
    ) -> Option<String> {
        let file = files.iter().find(|file| file.variables.get(name).is_some());
        match file {
            Some(file) => provenance.add(&file.provenance),
            None if reading.host.env.get(name).is_none() => provenance.add(&self.provenance),
            None => {}
        }
        let value = file.map_or(&self.all, |file| &file.variables).get(name)?;
        provenance.project |= self.places.is_in_project(Path::new(value));
        reading.remember(name, value);
        Some(value.to_owned())
    }
}

fn find_env_file(places: &Places, settings: &Settings) -> Option<PathBuf> {
    let host = places.host;
    let ignores_local = settings.switch(&IGNORE_LOCAL, true).is_some();
    let folders = host.ancestors(&host.cwd).chain([places.home.as_path()]);
    let mut candidates = folders.flat_map(|folder| {
        let plain = (!ignores_local || folder == places.home).then(|| folder.join(".env"));
        [folder.join(FOLDER).join(".env")].into_iter().chain(plain)
    });
    // Gemini CLI itself passes over a path that it cannot follow.
    candidates.find(|path| host.exists(path))
}
