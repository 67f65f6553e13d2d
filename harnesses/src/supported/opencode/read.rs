//! Reads the sources in OpenCode's order.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::definition::Definition;
use super::places::{self, Places};
use super::servers::Merger;
use super::session::OpenCodeSession;
use super::settings::{self, Layer, SYNTAX};
use super::substitute::{self, Text};
use super::templates::{Templates, has_placeholder};
use super::tools::code_mode;
use super::tools::permissions::Merged;
use super::tools::wire::Provider;
use super::{NAME, agents, misplaced, state};
use crate::document::{self, Code, Diagnostic, Dialect, Document, Location, Node, Syntax};
use crate::host::{Env, Os};
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn session(reading: &mut Reading) -> OpenCodeSession {
    let host = reading.host;
    let places = Places::new(host);
    let logins = state::organisation_logins(reading);
    let mut env = host.env.clone();
    env.extend(logins.iter().map(|(name, token)| (name, token)));
    let mut reader = Reader::new(reading, Some(env));
    let own_file = reader.read_sources(&places);

    let Reader { templates, layers, sources, .. } = reader;
    let definitions: Vec<&Definition> = sources.iter().flat_map(|it| &it.definitions).collect();
    let has_unseen_sources = !logins.is_empty() || has_plugins(reading, &places, &layers);
    let merger = Merger { templates: &templates, places: Some(&places), has_unseen_sources };
    let switches = merger.add_entries(reading, &definitions);
    misplaced::find_files(reading, &places);

    let merged = Merged::of(&layers);
    report_missing_agent(reading, &merged, has_unseen_sources);
    let model = merged.model().or_else(|| state::recent_model(reading));
    OpenCodeSession {
        own_file,
        switches,
        server_names: reading.setup.entries.iter().map(|entry| entry.name.clone()).collect(),
        provider: model.map_or_else(Provider::default, |it| Provider::of(&it, merged.providers())),
        code_mode: code_mode::is_on(host),
        ignores_case: host.os == Os::Windows,
        layers,
    }
}

/// Reads one config file with its placeholders left as written.
pub fn alone(reading: &mut Reading, file: &Path) {
    let mut reader = Reader::new(reading, None);
    reader.read_file(file, Scope::Project);
    let Reader { templates, sources, .. } = reader;
    let definitions: Vec<&Definition> = sources.iter().flat_map(|it| &it.definitions).collect();
    Merger { templates: &templates, places: None, has_unseen_sources: true }
        .add_entries(reading, &definitions);
}

fn has_plugins(reading: &Reading, places: &Places, layers: &[Layer]) -> bool {
    let listed = |layer: &Layer| layer.root.get("plugin").is_some_and(|it| it.items().count() > 0);
    let stored = |folder: &PathBuf| {
        ["plugin", "plugins"].iter().any(|it| reading.host.is_dir(&folder.join(it)))
    };
    layers.iter().any(listed) || places.folders().iter().any(stored)
}

fn report_missing_agent(reading: &mut Reading, merged: &Merged, has_unseen_sources: bool) {
    let Err(at) = merged.default_agent() else { return };
    if has_unseen_sources {
        return reading
            .note("No file defines the default agent, so its own tool rules are not counted.");
    }
    // A file that was rejected may be the one that defines the agent.
    if reading.setup.refusal.is_none() {
        let message = format!(
            "{NAME} fails every prompt, because the default agent is missing, hidden or a subagent"
        );
        let fix = "Name a visible primary agent in `default_agent`";
        reading.report(Diagnostic::new(Code::RefusesToStart, &at, message, fix));
    }
}

struct Source {
    layer: Layer,
    definitions: Vec<Definition>,
}

struct Reader<'r, 'h> {
    reading: &'r mut Reading<'h>,
    /// What `{env:}` draws on. `None` leaves every placeholder as written.
    env: Option<Env>,
    templates: Templates,
    /// Both lowest precedence first. Markdown agents are layers, but define no servers.
    layers: Vec<Layer>,
    sources: Vec<Rc<Source>>,
    seen: HashMap<PathBuf, Option<Rc<Source>>>,
}

impl<'r, 'h> Reader<'r, 'h> {
    fn new(reading: &'r mut Reading<'h>, env: Option<Env>) -> Self {
        let (templates, seen) = Default::default();
        Self { reading, env, templates, layers: Vec::new(), sources: Vec::new(), seen }
    }

    /// Returns the file for the user's own changes.
    fn read_sources(&mut self, places: &Places) -> PathBuf {
        let host = self.reading.host;
        for file in places.global_files() {
            self.read_file(&file, places.scope_of(&file));
        }
        let own_file = self.own_file(places);
        for file in host.config_path("OPENCODE_CONFIG").into_iter().chain(places.project_files()) {
            self.read_file(&file, places.scope_of(&file));
        }
        for folder in places.folders() {
            for file in places::files_in(&folder).iter().filter(|_| places.holds_files(&folder)) {
                self.read_file(file, places.scope_of(file));
            }
            self.layers.extend(agents::read_folder(self.reading, &folder));
        }
        self.read_inline_config();
        for file in places.managed_files() {
            self.read_file(&file, Scope::Managed);
        }
        if let Some(profile) = places.managed_preferences() {
            self.read_profile(&profile);
        }
        self.read_permission_variable();
        own_file
    }

    /// The highest of the global files. If there is none, an empty layer keeps its place.
    fn own_file(&mut self, places: &Places) -> PathBuf {
        self.layers.last().and_then(|layer| layer.file.clone()).unwrap_or_else(|| {
            let file = places.global.join("opencode.json");
            let root = Node::empty_table(Location::file(&file));
            self.layers.push(Layer { root, file: Some(file.clone()) });
            file
        })
    }

    fn read_file(&mut self, path: &Path, scope: Scope) {
        let source = self.seen.get(path).cloned().unwrap_or_else(|| {
            let document = match self.reading.bytes(path)? {
                Ok(bytes) => self.parse(path, &bytes, path.parent().unwrap_or(path)),
                Err(fault) => Document::failed(fault),
            };
            Some(self.validate(document, scope, (scope != Scope::Managed).then(|| path.into())))
        });
        self.seen.insert(path.to_owned(), source.clone());
        source.into_iter().for_each(|source| self.push(source));
    }

    fn read_inline_config(&mut self) {
        const VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
        let host = self.reading.host;
        if let Some(text) = host.config_var(VARIABLE) {
            let document =
                self.parse(&Location::variable(VARIABLE).path, text.as_bytes(), &host.cwd);
            let source = self.validate(document, Scope::User, None);
            self.push(source);
        }
    }

    /// OpenCode turns the property list into JSON text, and reads that like any other source.
    fn read_profile(&mut self, path: &Path) {
        let Some(profile) = self.reading.load(path, Syntax::PropertyList) else { return };
        let document = match profile.fault {
            Some(fault) => Document::failed(fault),
            None => {
                let text = profile.root.to_json().to_string();
                self.parse(path, text.as_bytes(), path.parent().unwrap_or(path))
            }
        };
        let source = self.validate(document, Scope::Managed, None);
        self.push(source);
    }

    fn read_permission_variable(&mut self) {
        const VARIABLE: &str = "OPENCODE_PERMISSION";
        let Some(text) = self.reading.host.config_var(VARIABLE) else { return };
        let at = Location::variable(VARIABLE);
        let document = Document::parse(&at.path, text.as_bytes(), Syntax::Json(Dialect::STRICT));
        match document.fault {
            Some(fault) => {
                let outcome = format!("{NAME} ignores `{VARIABLE}`");
                self.reading.report(fault.leads_to(Code::IgnoredKey, &outcome));
            }
            None => {
                let root = Node::holding("permission", document.root);
                self.layers.push(Layer { root, file: None });
            }
        }
    }

    fn parse(&mut self, path: &Path, bytes: &[u8], folder: &Path) -> Document {
        // In UTF-16, which OpenCode rejects, the bytes show no placeholder.
        if !has_placeholder(&String::from_utf8_lossy(bytes)) {
            return self.reading.parse(path, bytes, SYNTAX);
        }
        if let Some(fault) = Diagnostic::unless_small(path, bytes) {
            return Document::failed(fault);
        }
        let text = Text { path, content: &document::text_of(bytes), folder };
        match &self.env {
            Some(env) => substitute::expand(self.reading, &mut self.templates, env, &text),
            None => substitute::leave(self.reading, &mut self.templates, &text),
        }
    }

    fn validate(&mut self, document: Document, scope: Scope, file: Option<PathBuf>) -> Rc<Source> {
        let definitions = settings::validate(self.reading, &self.templates, &document, scope);
        let root = document
            .accepted()
            .cloned()
            .unwrap_or_else(|| Node::empty_table(document.root.at.clone()));
        Rc::new(Source { layer: Layer { root, file }, definitions })
    }

    fn push(&mut self, source: Rc<Source>) {
        self.layers.push(source.layer.clone());
        self.sources.push(source);
    }
}
