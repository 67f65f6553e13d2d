//! Reads the sources in OpenCode 2's order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::definition::{self, Definition};
use super::layer::Layer;
use super::servers::Chooser;
use super::service::Service;
use super::session::OpenCode2Session;
use super::settings::Settings;
use super::{agents, places};
use crate::document::{Document, Location, Node};
use crate::host::{Env, Host};
use crate::model::entry::Scope;
use crate::reading::{Consequence, Reading};
use crate::supported::opencode::definition::VOCABULARY;
use crate::supported::opencode::places::{Places, files_in};
use crate::supported::opencode::profile::Major;
use crate::supported::opencode::settings::report_repeats;
use crate::supported::opencode::substitute::Parser;

pub fn session(reading: &mut Reading) -> OpenCode2Session {
    let service = Service::read(reading);
    let places = places::of(&service.host);
    let mut reader = Reader::new(reading, Some(service.host.env.clone()));
    let user_layer = reader.read_sources(&service.host, &places);

    let Reader { parser, layers, definitions, .. } = reader;
    let machine = Some((&service, &places));
    let chooser = Chooser { reading, templates: &parser.templates, layers: &layers, machine };
    let servers = chooser.add_entries(&definitions);
    places::find_skipped_files(reading, &service.host, &places);
    OpenCode2Session::new(reading, layers, user_layer, servers)
}

/// Judges one committed file alone, with its placeholders left as written.
pub fn check_file(reading: &mut Reading, file: &Path) {
    let mut reader = Reader::new(reading, None);
    reader.read_file(file, Scope::Project);
    let Reader { parser, layers, definitions, .. } = reader;
    let chooser = Chooser { reading, templates: &parser.templates, layers: &layers, machine: None };
    chooser.add_entries(&definitions);
}

struct Reader<'r, 'h> {
    reading: &'r mut Reading<'h>,
    parser: Parser,
    /// Layers and definitions are kept lowest precedence first.
    layers: Vec<Layer>,
    definitions: Vec<Definition>,
    seen: HashSet<PathBuf>,
}

impl<'r, 'h> Reader<'r, 'h> {
    fn new(reading: &'r mut Reading<'h>, env: Option<Env>) -> Self {
        let (layers, definitions, seen) = Default::default();
        Self { reading, parser: Parser::new(Major::Two, env), layers, definitions, seen }
    }

    /// Returns the index of the layer for the user's own changes.
    fn read_sources(&mut self, host: &Host, places: &Places) -> usize {
        for file in files_in(&places.global) {
            self.read_file(&file, places.scope_of(&file));
        }
        if self.layers.is_empty() {
            // An empty layer stands in for the file that an edit would create.
            let file = places.global.join("opencode.json");
            let root = Node::empty_table(Location::file(&file));
            self.add_layer(&root, places.scope_of(&file), Some(file));
        }
        let user_layer = self.layers.len() - 1;
        self.read_agents(&places.global, Scope::User);
        let named = host.config_path("OPENCODE_CONFIG");
        for file in named.into_iter().chain(places::project_files(host, places)) {
            self.read_file(&file, places.scope_of(&file));
        }
        for folder in places::project_folders(host, places) {
            for file in files_in(&folder) {
                self.read_file(&file, places.scope_of(&file));
            }
            self.read_agents(&folder, Scope::Project);
        }
        if let Some(document) = self.parser.parse_inline(self.reading, host) {
            self.add(&document, Scope::User, None);
        }
        self.read_managed_sources(places);
        user_layer
    }

    fn read_managed_sources(&mut self, places: &Places) {
        let folder = places.managed_folder();
        for file in files_in(&folder) {
            self.read_file(&file, Scope::Managed);
        }
        self.read_agents(&folder, Scope::Managed);
        let profile = places.managed_preferences();
        if let Some(document) =
            profile.and_then(|path| self.parser.parse_profile(self.reading, &path))
        {
            self.add(&document, Scope::Managed, None);
        }
    }

    fn read_file(&mut self, path: &Path, scope: Scope) {
        if !self.seen.insert(path.to_owned()) {
            return self.repeat_file(path);
        }
        if let Some(document) = self.parser.parse_file(self.reading, path) {
            self.add(&document, scope, (scope != Scope::Managed).then(|| path.into()));
        }
    }

    /// A file that is reached twice counts twice, but is parsed and reported on only once.
    fn repeat_file(&mut self, path: &Path) {
        let layer = self.layers.iter().find(|layer| *layer.written.at.path == *path).cloned();
        self.layers.extend(layer);
        self.definitions.sort_by_key(|definition| *definition.node.at.path == *path);
    }

    fn read_agents(&mut self, folder: &Path, scope: Scope) {
        for root in agents::read_folder(self.reading, folder) {
            self.add_layer(&root, scope, None);
        }
    }

    /// Validates a source and puts it above those read so far. A rejected one sets nothing.
    fn add(&mut self, document: &Document, scope: Scope, file: Option<PathBuf>) {
        let root = &document.root;
        let mut definitions = definition::all_in(root, scope);
        if let Some(stop) = self.reading.rejection(document, Consequence::SkipsFile) {
            definitions.iter_mut().for_each(|definition| definition.stop = Some(stop.clone()));
            self.add_layer(&Node::empty_table(root.at.clone()), scope, file);
        } else {
            report_repeats(self.reading, &self.parser.templates, document, scope);
            definitions.iter_mut().for_each(|definition| definition.validate(self.reading));
            self.add_layer(root, scope, file);
        }
        let written = self.parser.templates.restore(root);
        VOCABULARY.report_unread_keys(self.reading, &written, scope, &[&["mcp", "servers"]]);
        self.definitions.extend(definitions);
    }

    fn add_layer(&mut self, root: &Node, scope: Scope, file: Option<PathBuf>) {
        let mut settings = Settings::of(root);
        for problem in settings.problems.drain(..) {
            self.reading.report(problem);
        }
        let written = self.parser.templates.restore(root);
        self.layers.push(Layer { settings, root: root.clone(), written, scope, file });
    }
}
