//! Plugins, which Gemini CLI calls extensions, and whether each is active in the working folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::definition::{self, Definition, MANIFEST_KEYS};
use super::environment::{EnvFile, Provenance};
use super::places::{MANIFEST, Places};
use super::profile::NAME;
use super::settings::{self, STRICT_JSON, Settings};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::{Scope, State, Stop};
use crate::model::wildcard;
use crate::reading::shape::{Shape, TEXTS, map, record};
use crate::reading::{Consequence, Reading, javascript};

const ALLOWED_SOURCES: [&str; 2] = ["security", "allowedExtensions"];
const BLOCK_GIT: [&str; 2] = ["security", "blockGitExtensions"];
const USES_ENV_FILES: [&str; 2] = ["experimental", "extensionConfig"];

const SWITCHES: Shape = map(&record(&[("overrides", TEXTS)], &[]));

pub struct Manifest {
    pub root: Node,
    /// Why Gemini CLI skips the extension.
    pub rejection: Option<Stop>,
}

impl Manifest {
    pub fn load(reading: &mut Reading, path: &Path, scope: Scope) -> Option<Self> {
        let mut document = reading.load_if_present(path, STRICT_JSON)?;
        settings::review_server_table(reading, &mut document, scope);
        let fault = document.fault.or_else(|| manifest_fault(&document.root));
        let rejection = fault.map(|fault| reading.reject(&fault, Consequence::SkipsFile));
        Some(Self { root: document.root, rejection })
    }

    pub fn name(&self) -> &str {
        self.root.text("name").unwrap_or_default()
    }

    pub fn servers(&self) -> impl Iterator<Item = Definition<'_>> {
        definition::all_in(&self.root, MANIFEST_KEYS)
    }

    /// The settings that the extension asks its user for. Each names its variable in `envVar`.
    pub fn variables(&self) -> impl Iterator<Item = &Node> {
        self.root.items_of("settings")
    }
}

fn manifest_fault(root: &Node) -> Option<Diagnostic> {
    let required = ["name", "version"];
    if let Some(key) = required.into_iter().find(|key| javascript::truthy(root, key).is_none()) {
        return Some(Diagnostic::lacking(&format!("`{key}`"), root));
    }
    let name = root.get("name")?;
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !name.as_str().is_some_and(is_plain) {
        let fix = "Use only letters, digits and `-`";
        return Some(Diagnostic::malformed(&name.at, "an invalid extension name", fix));
    }
    let (_, null) = root.members_of("mcpServers").find(|(_, definition)| definition.is_null())?;
    Some(Diagnostic::malformed(&null.at, "a server that is `null`", "Remove the entry"))
}

pub struct Extension {
    pub manifest: Manifest,
    pub folder: PathBuf,
    /// Why it is not active.
    pub stop: Option<Stop>,
    /// The workspace's env file, then the extension's own.
    pub env_files: Vec<EnvFile>,
    pub provenance: Provenance,
}

impl Extension {
    /// The value of a placeholder that only a manifest may use.
    pub fn path_variable(&self, host: &Host, name: &str) -> Option<String> {
        let path = match name {
            "extensionPath" => &self.folder,
            "workspacePath" => &host.cwd,
            "/" | "pathSeparator" => Path::new(host.os.pick("/", "/", r"\")),
            _ => return None,
        };
        Some(path.to_string_lossy().into_owned())
    }

    /// Whether its env files set the variable, or the keychain, which is not read, may hold it.
    pub fn may_set(&self, name: &str) -> bool {
        let mut named = self.manifest.variables().filter(|node| node.text("envVar") == Some(name));
        self.env_files.iter().any(|file| file.variables.get(name).is_some())
            || named.any(|variable| javascript::truthy(variable, "sensitive").is_some())
    }
}

/// Loads the installed extensions, in the order of their folders.
pub fn load(reading: &mut Reading, places: &Places, settings: &Settings) -> Vec<Extension> {
    let installed = places.user.join("extensions");
    let folders = reading.list(&installed);
    let mut extensions: Vec<Extension> =
        folders.iter().filter_map(|folder| load_one(reading, places, settings, folder)).collect();
    if extensions.is_empty() {
        return extensions;
    }
    let switches = load_switches(reading, &installed.join("extension-enablement.json"));
    let uses_env_files = settings.switch(&USES_ENV_FILES, false).is_none();
    let workspace_env = EnvFile::load(reading, places, &places.host.cwd.join(".env"));
    let mut names = HashSet::new();
    for extension in extensions.iter_mut().filter(|extension| extension.stop.is_none()) {
        let name = extension.manifest.name();
        if !names.insert(name.to_owned()) {
            reading.report(duplicate_name(&extension.manifest.root));
        }
        let own_env = EnvFile::load(reading, places, &installed.join(name).join(".env"));
        if uses_env_files {
            extension.env_files = workspace_env.iter().cloned().chain(own_env).collect();
        }
        extension.stop = match &switches {
            Some(Ok(switches)) => switched_off(switches, name, &places.host.cwd),
            Some(Err(unreadable)) => Some(unreadable.clone()),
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
    let record = reading.side_settings(&record, STRICT_JSON);
    let field = |key| record.as_ref()?.text(key);
    let (kind, source) = (field("type"), field("source"));
    let folder = match source {
        Some(source) if kind == Some("link") => reading.host.resolve(source),
        _ => installed_in.to_owned(),
    };
    let manifest = Manifest::load(reading, &folder.join(MANIFEST), Scope::Plugin)?;
    let stop = source_stop(places, settings, kind, source).or_else(|| manifest.rejection.clone());
    let keys = [ALLOWED_SOURCES, BLOCK_GIT, USES_ENV_FILES];
    let project = places.is_in_project(&reading.host.files.real_path(&folder))
        || keys.iter().any(|key| settings.project_sets(key));
    let provenance = Provenance { project, ..Provenance::default() };
    Some(Extension { manifest, folder, stop, env_files: Vec::new(), provenance })
}

fn source_stop(
    places: &Places,
    settings: &Settings,
    kind: Option<&str>,
    source: Option<&str>,
) -> Option<Stop> {
    let patterns = settings.list(&ALLOWED_SOURCES);
    if patterns.is_empty() {
        let at = settings.switch(&BLOCK_GIT, true)?;
        let text = "`security.blockGitExtensions` forbids extensions from git";
        let fix = "Install the extension from a local folder";
        let stop = State::Blocked.because(Diagnostic::explanation(text).at(at).fix(fix));
        return matches!(kind, Some("git" | "github-release")).then_some(stop);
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

fn duplicate_name(manifest: &Node) -> Diagnostic {
    let message = format!("{NAME} crashes at start because two extensions have the same name");
    let fix = "Remove one of their folders from `~/.gemini/extensions`";
    Diagnostic::new(
        Code::RefusesToStart,
        &manifest.get("name").unwrap_or(manifest).at,
        message,
        fix,
    )
}

/// Gemini CLI skips this file if it has any fault, which leaves every extension on. The result is
/// `Err` if toolscore cannot read it.
fn load_switches(reading: &mut Reading, path: &Path) -> Option<Result<Node, Stop>> {
    let document = reading.load_if_present(path, STRICT_JSON)?;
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
