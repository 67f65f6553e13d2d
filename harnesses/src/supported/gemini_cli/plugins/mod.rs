//! Plugins, which Gemini CLI calls extensions, and whether each is active in the working folder.

pub mod manifest;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::NAME;
use super::environment::{EnvFile, Environment, Influences};
use super::places::Places;
use super::settings::{Item, Settings};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Scope, State, Stop};
use crate::model::wildcard;
use crate::reading::shape::{Shape, TEXTS, map, record};
use crate::reading::{Consequence, Reading, javascript};
use manifest::Manifest;

const ALLOWED_SOURCES: [&str; 2] = ["security", "allowedExtensions"];
const BLOCK_GIT: [&str; 2] = ["security", "blockGitExtensions"];
const USES_ENV_FILES: [&str; 2] = ["experimental", "extensionConfig"];

const SWITCHES: Shape = map(&record(&[("overrides", TEXTS)], &[]));

pub struct Extension {
    pub manifest: Manifest,
    pub folder: PathBuf,
    /// Why it is not active.
    pub stop: Option<Stop>,
    /// The workspace's file, then its own.
    pub env_files: Vec<EnvFile>,
    pub influences: Influences,
}

impl Extension {
    /// The value of a placeholder in the manifest.
    pub fn lookup(
        &self,
        reading: &mut Reading,
        environment: &Environment,
        name: &str,
        influences: &mut Influences,
    ) -> Option<String> {
        let host = reading.host;
        let path = match name {
            "extensionPath" => &self.folder,
            "workspacePath" => {
                influences.project = true;
                &host.cwd
            }
            "/" | "pathSeparator" => Path::new(host.os.pick("/", "/", r"\")),
            _ => return environment.lookup(reading, name, &self.env_files, influences),
        };
        Some(path.to_string_lossy().into_owned())
    }

    pub fn excluded_tools(&self, settings: &Settings) -> Vec<Item> {
        self.manifest.root.get("excludeTools").map(|it| settings.items(it)).unwrap_or_default()
    }
}

/// In the order of their folders.
pub fn load(reading: &mut Reading, places: &Places, settings: &Settings) -> Vec<Extension> {
    let folders = reading.list(&places.extensions());
    let mut extensions: Vec<Extension> =
        folders.iter().filter_map(|folder| load_one(reading, places, settings, folder)).collect();
    if extensions.is_empty() {
        return extensions;
    }
    let switches = load_switches(reading, places);
    let uses_env_files = !matches!(settings.flag(&USES_ENV_FILES), Some((false, _)));
    let workspace_env = EnvFile::load(reading, places, &places.host.cwd.join(".env"));
    let mut names = HashSet::new();
    for extension in extensions.iter_mut().filter(|extension| extension.stop.is_none()) {
        let name = extension.manifest.name();
        if !names.insert(name.to_owned()) {
            report_twin(reading, &extension.manifest);
        }
        let own_env = EnvFile::load(reading, places, &places.extensions().join(name).join(".env"));
        if uses_env_files {
            extension.env_files = workspace_env.iter().cloned().chain(own_env).collect();
        }
        extension.stop = match &switches {
            Some(Ok(switches)) => switched_off(switches, name, &places.host.cwd),
            Some(Err(doubt)) => Some(doubt.clone()),
            None => None,
        };
    }
    extensions
}

fn load_one(
    reading: &mut Reading,
    places: &Places,
    settings: &Settings,
    installed_in: &Path,
) -> Option<Extension> {
    let record = installed_in.join(".gemini-extension-install.json");
    let record = reading.side_settings(&record, manifest::SYNTAX);
    let field = |key| record.as_ref()?.text(key);
    let (kind, source) = (field("type"), field("source"));
    let folder = match source {
        Some(source) if kind == Some("link") => reading.host.resolve(source),
        _ => installed_in.to_owned(),
    };
    let manifest = Manifest::load(reading, &folder.join(manifest::FILE), Scope::Plugin)?;
    let stop = forbidden(places, settings, kind, source).or_else(|| manifest.rejection.clone());
    let project = places.is_in_project(&reading.host.files.real_path(&folder))
        || [ALLOWED_SOURCES, BLOCK_GIT, USES_ENV_FILES]
            .iter()
            .any(|key| settings.project_sets(key));
    let influences = Influences { project, ..Influences::default() };
    Some(Extension { manifest, folder, stop, env_files: Vec::new(), influences })
}

fn forbidden(
    places: &Places,
    settings: &Settings,
    kind: Option<&str>,
    source: Option<&str>,
) -> Option<Stop> {
    let patterns = settings.list(&ALLOWED_SOURCES);
    if patterns.is_empty() {
        let (blocks, at) = settings.flag(&BLOCK_GIT)?;
        let reason =
            Diagnostic::explanation("`security.blockGitExtensions` forbids extensions from git")
                .at(at)
                .fix("Install the extension from a local folder");
        let from_git = matches!(kind, Some("git" | "github-release"));
        return (blocks && from_git).then_some(State::Blocked.because(reason));
    }
    let source = source.map(|source| places.host.files.real_path(Path::new(source)));
    let mut state = State::Blocked;
    for pattern in &patterns {
        let Some(source) = &source else { break };
        match Regex::new(&pattern.text) {
            Ok(regex) if regex.is_match(&source.to_string_lossy()) => return None,
            // JavaScript has look-around, which is valid there and cannot be tried here.
            Err(_) if pattern.text.contains("(?") => state = State::Unknown,
            _ => {}
        }
    }
    let text = match state {
        State::Unknown => "a pattern in `security.allowedExtensions` could not be tried",
        _ => "the extension's source matches nothing in `security.allowedExtensions`",
    };
    let reason = Diagnostic::explanation(text)
        .at(&settings.highest(&ALLOWED_SOURCES)?.at)
        .fix("Add a pattern for the source that it was installed from");
    Some(Stop { state, reason })
}

fn report_twin(reading: &mut Reading, manifest: &Manifest) {
    let at = &javascript::truthy(&manifest.root, "name").unwrap_or(&manifest.root).at;
    reading.report(Diagnostic::new(
        Code::RefusesToStart,
        at,
        format!("{NAME} crashes at start because two extensions have the same name"),
        "Remove one of their folders from `~/.gemini/extensions`",
    ));
}

/// A file with any fault is passed over, which leaves every extension on. `Err` if it is unreadable.
fn load_switches(reading: &mut Reading, places: &Places) -> Option<Result<Node, Stop>> {
    let path = places.extensions().join("extension-enablement.json");
    let document = reading.load_if_present(&path, manifest::SYNTAX)?;
    let fault = document.fault.or_else(|| SWITCHES.fault(&[], &document.root));
    let Some(fault) = fault else { return Some(Ok(document.root)) };
    let stop = reading.reject(&fault, Consequence::SkipsFile);
    fault.is_unreadable().then_some(Err(stop))
}

/// The last rule that covers the folder decides.
fn switched_off(switches: &Node, name: &str, cwd: &Path) -> Option<Stop> {
    let folder = cwd.to_string_lossy().replace('\\', "/");
    let folder = format!("/{}/", folder.trim_matches('/')).replace("//", "/");
    let covers = |rule: &str| wildcard::matches(rule.strip_prefix('!').unwrap_or(rule), &folder);
    let rules = switches.find(&[name, "overrides"])?.as_list()?;
    let rule = rules.iter().rfind(|rule| rule.as_str().is_some_and(covers))?;
    let fix = format!("Run `gemini extensions enable {name} --scope workspace`");
    rule.as_str()?.starts_with('!').then(|| Stop::plugin_off(name, &rule.at, fix))
}
