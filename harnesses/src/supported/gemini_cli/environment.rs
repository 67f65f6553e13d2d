//! The session's variables, and which files they come from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expansion;
use super::places::{FOLDER, Places};
use super::redaction::Redaction;
use super::settings::Settings;
use crate::document::Node;
use crate::host::Env;
use crate::reading::{Reading, dotenv};

const IGNORE_LOCAL: [&str; 2] = ["advanced", "ignoreLocalEnv"];
const EXCLUDED: [&str; 2] = ["advanced", "excludedEnvVars"];
const ALWAYS_EXCLUDED: [&str; 2] = ["DEBUG", "DEBUG_MODE"];

/// What has a say in a launch beside the definition itself.
#[derive(Clone, Default)]
pub struct Influences {
    pub files: BTreeSet<Arc<Path>>,
    pub project: bool,
}

impl Influences {
    pub fn add(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.project |= other.project;
    }
}

#[derive(Clone)]
pub struct EnvFile {
    pub variables: Env,
    pub origin: Influences,
}

impl EnvFile {
    pub fn load(reading: &mut Reading, places: &Places, path: &Path) -> Option<Self> {
        let pairs = dotenv::parse(&String::from_utf8_lossy(&reading.side_file(path)?));
        pairs.iter().for_each(|(name, value)| reading.remember(name, value));
        let mut variables = Env::new(reading.host.os);
        variables.extend(pairs);
        let project = !places.is_users_env_file(path);
        Some(Self { variables, origin: Influences { files: [path.into()].into(), project } })
    }
}

pub struct Environment<'p> {
    places: &'p Places<'p>,
    pub all: Env,
    pub redaction: Redaction,
    /// What servers inherit.
    pub redacted: Env,
    /// Whatever makes these differ from the shell's variables.
    pub influences: Influences,
}

impl<'p> Environment<'p> {
    /// Adds the session's one env file to the variables of `settings`.
    pub fn load(reading: &mut Reading, places: &'p Places, settings: &mut Settings) -> Self {
        let mut influences = Influences::default();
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
            influences = file.origin;
        }
        let keys = [IGNORE_LOCAL, EXCLUDED, Redaction::SETTING];
        influences.project |= keys.iter().any(|key| settings.project_sets(key));
        let nodes = keys.iter().filter_map(|key| settings.highest(key));
        influences.files.extend(nodes.map(|node| node.at.path.clone()));
        let redaction = Redaction::new(settings);
        let redacted = redaction.apply(&settings.env);
        Self { places, all: settings.env.clone(), redaction, redacted, influences }
    }

    /// A variable's value, from the first of `files` that has it or else from the session.
    pub fn lookup(
        &self,
        reading: &mut Reading,
        name: &str,
        files: &[EnvFile],
        influences: &mut Influences,
    ) -> Option<String> {
        let file = files.iter().find(|file| file.variables.get(name).is_some());
        match file {
            Some(file) => influences.add(&file.origin),
            None if reading.host.env.get(name).is_none() => influences.add(&self.influences),
            None => {}
        }
        let value = file.map_or(&self.all, |file| &file.variables).get(name)?;
        influences.project |= self.places.is_in_project(Path::new(value));
        reading.remember(name, value);
        Some(value.to_owned())
    }
}

fn find_env_file(places: &Places, settings: &Settings) -> Option<PathBuf> {
    let host = places.host;
    let ignores_local = matches!(settings.flag(&IGNORE_LOCAL), Some((true, _)));
    let folders = host.ancestors(&host.cwd).chain([places.home.as_path()]);
    let mut candidates = folders.flat_map(|folder| {
        let plain = (!ignores_local || folder == places.home).then(|| folder.join(".env"));
        [folder.join(FOLDER).join(".env")].into_iter().chain(plain)
    });
    // Gemini CLI itself passes over a path that it cannot follow.
    candidates.find(|path| host.exists(path))
}

/// A copy of `node` in which every string went through the first pass of expansion.
pub fn expanded(node: &Node, lookup: &mut impl FnMut(&str) -> Option<String>) -> Node {
    node.with_strings(&mut |scalar| Some(expansion::on_reading(scalar.as_str()?, &mut *lookup)))
}
