//! Folder trust, without which no server of any scope loads.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::places::Places;
use super::profile::NAME;
use super::settings::{self, Settings};
use crate::document::{Diagnostic, Document, Location, Node};
use crate::host::{Host, Os};
use crate::model::entry::{State, Stop};
use crate::reading::{Consequence, Reading, javascript};

const LEVELS: [&str; 3] = ["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"];
const GRANT: &str = "Run `gemini` in this folder and trust it with `/permissions trust`";

pub enum Trust {
    /// A variable or setting skips the question.
    Waived,
    /// The trust file grants it, or prompts count as accepted.
    Granted,
    Withheld(Stop),
}

impl Trust {
    pub fn decide(reading: &mut Reading, places: &Places, settings: &Settings) -> Self {
        if let Some(stop) = withheld_by_variable(reading.host, settings) {
            return Self::Withheld(stop);
        }
        if reading.host.config_var("GEMINI_CLI_TRUST_WORKSPACE") == Some("true")
            || settings.switch(&["security", "folderTrust", "enabled"], false).is_some()
        {
            return Self::Waived;
        }
        Self::stored(reading, places)
    }

    /// The project's settings and env file cannot grant trust, but they can take it back.
    pub fn recheck(self, reading: &mut Reading, places: &Places, settings: &Settings) -> Self {
        match self {
            Self::Waived => Self::decide(reading, places, settings),
            Self::Granted => {
                withheld_by_variable(reading.host, settings).map_or(self, Self::Withheld)
            }
            Self::Withheld(_) => self,
        }
    }

    pub fn stop(&self) -> Option<&Stop> {
        if let Self::Withheld(stop) = self { Some(stop) } else { None }
    }

    fn stored(reading: &mut Reading, places: &Places) -> Self {
        let (host, path) = (reading.host, places.trust_file());
        let document = reading.load(&path, settings::SYNTAX);
        if let Some(fault) = &*host.cached(&path, "fault", || document.as_ref().and_then(fault_of))
        {
            return Self::Withheld(reading.reject(fault, Consequence::RefusesToStart));
        }
        match document.as_ref().and_then(|file| deciding_rule(host, &file.root)) {
            Some(rule) if rule.as_str() == Some("DO_NOT_TRUST") => {
                Self::Withheld(Stop::distrusted(&rule.at, GRANT))
            }
            Some(_) => {
                reading.setup.project_trusted = !places.is_in_project(&path);
                Self::Granted
            }
            None if host.accept_prompts => Self::Granted,
            None => Self::Withheld(Stop::awaits_trust(Some(Location::file(&path)), GRANT)),
        }
    }
}

fn withheld_by_variable(host: &Host, settings: &Settings) -> Option<Stop> {
    let is_callers = |name| !host.own_home && host.env.get(name).is_some();
    let (name, _) = [("GEMINI_RESTRICTED_MODE", "true"), ("GEMINI_CLI_TRUST_WORKSPACE", "false")]
        .into_iter()
        .find(|(name, value)| settings.env.get(name) == Some(value) && !is_callers(name))?;
    let text = format!("`{name}` makes the folder untrusted, so no server loads");
    let reason = Diagnostic::explanation(text).at(&Location::variable(name));
    Some(State::Disabled.because(reason.fix(format!("Unset `{name}`"))))
}

fn fault_of(file: &Document) -> Option<Diagnostic> {
    file.fault.clone().or_else(|| {
        let is_known = |level: &Node| level.as_str().is_some_and(|word| LEVELS.contains(&word));
        let (_, level) = file.root.members().find(|(_, level)| !is_known(level))?;
        let fix = "Write `TRUST_FOLDER`, `TRUST_PARENT` or `DO_NOT_TRUST`";
        Some(Diagnostic::malformed(&level.at, "an unknown trust level", fix))
    })
}

/// Of the rules that cover the working folder, the first with the longest key.
fn deciding_rule<'n>(host: &Host, rules: &'n Node) -> Option<&'n Node> {
    let covered = |key: &str, level: &Node| {
        let named = stored_path(host, key);
        let parent = named.parent().filter(|_| level.as_str() == Some("TRUST_PARENT"));
        comparable(host, &host.files.real_path(parent.unwrap_or(&named)))
    };
    // The rules are indexed once by the folder that each covers. Those with a relative key go under
    // `None`, because their folder depends on the working folder.
    let by_folder = host.cached(&rules.at.path, "trust", || {
        let mut indexes: HashMap<Option<PathBuf>, Vec<usize>> = HashMap::new();
        for (index, (key, level)) in rules.members().enumerate() {
            let is_absolute = Path::new(key).has_root() || key.get(1..2) == Some(":");
            indexes.entry(is_absolute.then(|| covered(key, level))).or_default().push(index);
        }
        indexes
    });
    let cwd = comparable(host, &host.cwd);
    let folders = cwd.ancestors().map(|folder| Some(folder.to_owned())).chain([None]);
    let indexes: BTreeSet<_> =
        folders.filter_map(|folder| by_folder.get(&folder)).flatten().collect();
    let candidates = indexes.into_iter().filter_map(|index| rules.as_table()?.get_index(*index));
    let covering = candidates.filter(|(key, level)| cwd.starts_with(covered(key, level)));
    covering.min_by_key(|(key, _)| Reverse(javascript::length(key))).map(|(_, level)| level)
}

fn stored_path(host: &Host, key: &str) -> PathBuf {
    host.resolve(if host.os == Os::Windows { key.replace('\\', "/") } else { key.to_owned() })
}

fn comparable(host: &Host, path: &Path) -> PathBuf {
    match host.os {
        Os::Linux => path.to_owned(),
        Os::MacOs | Os::Windows => path.to_string_lossy().to_lowercase().into(),
    }
}

/// The folders that the user has answered the trust question in.
pub fn listed_folders(places: &Places) -> Vec<PathBuf> {
    let file = Reading::new(places.host, NAME).load(&places.trust_file(), settings::SYNTAX);
    let rules = file.iter().flat_map(|file| file.root.members());
    rules.map(|(key, _)| stored_path(places.host, key)).collect()
}
