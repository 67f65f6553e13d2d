//! Reads the sources in OpenCode's order.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::definition::Definition;
use super::places::{self, Places};
use super::profile::{Major, NAME};
use super::servers::Merger;
use super::session::OpenCodeSession;
use super::settings::{self, Layer};
use super::substitute::Parser;
use super::tools::ToolRules;
use super::tools::permissions::MergedSettings;
use super::{agents, misplaced, state};
use crate::document::{Code, Diagnostic, Dialect, Document, Location, Node, Syntax};
use crate::host::Env;
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn session(reading: &mut Reading) -> OpenCodeSession {
    let host = reading.host;
    let places = Places::new(host);
    let logins = state::organisation_logins(reading);
    let mut env = host.env.clone();
    env.extend(logins.iter().map(|(name, token)| (name, token)));
    let mut reader = Reader::new(reading, Some(env));
    let user_file = reader.read_sources(&places);

    let Reader { parser: Parser { templates, .. }, layers, sources, .. } = reader;
    let has_unseen_sources = !logins.is_empty() || has_plugins(reading, &places, &layers);
    let merger =
        Merger { reading, templates: &templates, places: Some(&places), has_unseen_sources };
    let switches = merger.add_entries(sources.iter().flat_map(|source| &source.definitions));
    misplaced::find_files(reading, &places);

    let merged = MergedSettings::of(&layers);
    report_missing_agent(reading, &merged, has_unseen_sources);
    OpenCodeSession { user_file, switches, tools: ToolRules::new(reading, &merged, layers) }
}

/// Judges one committed file alone, with its placeholders left as written.
pub fn check_file(reading: &mut Reading, file: &Path) {
    let mut reader = Reader::new(reading, None);
    reader.read_file(file, Scope::Project);
    let Reader { parser: Parser { templates, .. }, sources, .. } = reader;
    let merger = Merger { reading, templates: &templates, places: None, has_unseen_sources: true };
    merger.add_entries(sources.iter().flat_map(|source| &source.definitions));
}

fn has_plugins(reading: &Reading, places: &Places, layers: &[Layer]) -> bool {
    let is_stored =
        |name| places.folders().iter().any(|folder| reading.host.is_dir(&folder.join(name)));
    layers.iter().any(|layer| layer.root.items_of("plugin").next().is_some())
        || ["plugin", "plugins"].into_iter().any(is_stored)
}

fn report_missing_agent(reading: &mut Reading, merged: &MergedSettings, has_unseen_sources: bool) {
    let Err(at) = merged.default_agent() else { return };
    if has_unseen_sources {
        reading.note("No file defines the default agent, so its own tool rules are not counted.");
    } else if reading.setup.refusal.is_none() {
        // An earlier refusal is enough, and the rejected file may be the one that defines the
        // agent.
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
    parser: Parser,
    /// Layers and sources are kept lowest precedence first. Markdown agents are layers but not
    /// sources, because they define no servers.
    layers: Vec<Layer>,
    sources: Vec<Rc<Source>>,
    /// A file that is reached twice counts twice, but is parsed and reported on only once.
    seen: HashMap<PathBuf, Option<Rc<Source>>>,
}

impl<'r, 'h> Reader<'r, 'h> {
    fn new(reading: &'r mut Reading<'h>, env: Option<Env>) -> Self {
        let (parser, seen) = (Parser::new(Major::One, env), HashMap::new());
        Self { reading, parser, layers: Vec::new(), sources: Vec::new(), seen }
    }

    /// Returns the file for the user's own changes.
    fn read_sources(&mut self, places: &Places) -> PathBuf {
        let host = self.reading.host;
        for file in places.global_files() {
            self.read_file(&file, places.scope_of(&file));
        }
        let user_file = self.user_file(places);
        for file in host.config_path("OPENCODE_CONFIG").into_iter().chain(places.project_files()) {
            self.read_file(&file, places.scope_of(&file));
        }
        for folder in places.folders() {
            for file in places::files_in(&folder).iter().filter(|_| places.holds_files(&folder)) {
                self.read_file(file, places.scope_of(file));
            }
            self.layers.extend(agents::read_folder(self.reading, &folder));
        }
        if let Some(document) = self.parser.parse_inline(self.reading, host) {
            self.add(document, Scope::User, None);
        }
        for file in places::files_in(&places.managed_folder()) {
            self.read_file(&file, Scope::Managed);
        }
        let profile = places.managed_preferences();
        if let Some(document) =
            profile.and_then(|path| self.parser.parse_profile(self.reading, &path))
        {
            self.add(document, Scope::Managed, None);
        }
        self.read_permission_variable();
        user_file
    }

    /// The highest of the global files. If there is none, an empty layer stands in for the file
    /// that an edit would create.
    fn user_file(&mut self, places: &Places) -> PathBuf {
        self.layers.last().and_then(|layer| layer.file.clone()).unwrap_or_else(|| {
            let file = places.global.join("opencode.json");
            let root = Node::empty_table(Location::file(&file));
            self.layers.push(Layer { root, file: Some(file.clone()) });
            file
        })
    }

    fn read_file(&mut self, path: &Path, scope: Scope) {
        if let Some(source) = self.seen.get(path) {
            self.layers.extend(source.iter().map(|source| source.layer.clone()));
            return self.sources.extend(source.clone());
        }
        let source = self.parser.parse_file(self.reading, path).map(|document| {
            self.add(document, scope, (scope != Scope::Managed).then(|| path.into()))
        });
        self.seen.insert(path.to_owned(), source);
    }

    fn read_permission_variable(&mut self) {
        const VARIABLE: &str = "OPENCODE_PERMISSION";
        let Some(text) = self.reading.host.config_var(VARIABLE) else { return };
        let at = Location::variable(VARIABLE);
        let document = Document::parse(&at.path, text.as_bytes(), Syntax::Json(Dialect::STRICT));
        if let Some(fault) = document.fault {
            let outcome = format!("{NAME} ignores `{VARIABLE}`");
            self.reading.report(fault.leads_to(Code::IgnoredKey, &outcome));
        } else {
            self.layers
                .push(Layer { root: Node::holding("permission", document.root), file: None });
        }
    }

    /// Validates a source and puts it above those read so far. A rejected one sets nothing.
    fn add(&mut self, document: Document, scope: Scope, file: Option<PathBuf>) -> Rc<Source> {
        let definitions =
            settings::validate(self.reading, &self.parser.templates, &document, scope);
        let root = document.root;
        let root = if document.fault.is_none() { root } else { Node::empty_table(root.at) };
        let source = Rc::new(Source { layer: Layer { root, file }, definitions });
        self.layers.push(source.layer.clone());
        self.sources.push(source.clone());
        source
    }
}
