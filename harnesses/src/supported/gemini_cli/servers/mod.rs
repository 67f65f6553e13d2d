//! Decides, for each name, which definition wins and whether it starts.

mod declared;

use std::collections::HashMap;

use indexmap::IndexMap;

use super::environment::Environment;
use super::launch::Launcher;
use super::plugins::Extension;
use super::policy::{self, Gates};
use super::settings::{self, Layer, Settings};
use super::tools::filter::ToolFilters;
use super::{NAME, definition, ownership, server_command, variables};
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Entry, EntryId, Scope, State, Stop};
use crate::reading::Reading;
use declared::Declared;
pub use declared::definitions;

/// Adds the servers of a settings file that does not count.
pub fn add_stopped(reading: &mut Reading, layer: &Layer, stop: &Stop) {
    for (name, definition, _) in definitions(layer) {
        let entry = definition::entry(name, layer.level.scope(), &definition);
        reading.add(entry.halted(stop.clone()));
    }
}

/// What the servers' definitions say about their tools.
#[derive(Default)]
pub struct ToolSettings {
    /// Only of the entries that have any.
    pub filters: HashMap<EntryId, ToolFilters>,
    /// The servers with `trust`, and where that is set.
    pub trusted: IndexMap<String, Location>,
}

impl ToolSettings {
    fn set_filters(&mut self, entry: EntryId, definition: &Node) {
        match ToolFilters::of(definition) {
            Some(filters) => self.filters.insert(entry, filters),
            None => self.filters.remove(&entry),
        };
    }
}

/// The definitions of one name.
#[derive(Default)]
struct Rivals<'a> {
    /// Lowest first.
    in_settings: Vec<Declared<'a>>,
    in_extensions: Vec<Declared<'a>>,
}

pub struct Resolver<'a, 'h> {
    reading: &'a mut Reading<'h>,
    environment: &'a Environment<'a>,
    gates: &'a Gates,
    /// What stops every server.
    general_stop: Option<&'a Stop>,
    /// By folded name, the system entries that run a file which others can change.
    unprotected: HashMap<String, Location>,
    tool_settings: ToolSettings,
}

impl<'a, 'h> Resolver<'a, 'h> {
    pub fn new(
        reading: &'a mut Reading<'h>,
        environment: &'a Environment<'a>,
        gates: &'a Gates,
        general_stop: Option<&'a Stop>,
    ) -> Self {
        let (unprotected, tool_settings) = Default::default();
        Self { reading, environment, gates, general_stop, unprotected, tool_settings }
    }

    pub fn add_all(mut self, settings: &'a Settings, extensions: &'a [Extension]) -> ToolSettings {
        let mut by_name: IndexMap<&str, Rivals> = IndexMap::new();
        let command_fault = self.report_command_fault(settings);
        for layer in &settings.layers {
            if let Some(stop) = &command_fault {
                add_stopped(self.reading, layer, stop);
                continue;
            }
            for server in Declared::in_layer(self.reading, self.environment, layer) {
                self.review(&server, layer);
                by_name.entry(server.name).or_default().in_settings.push(server);
            }
        }
        for extension in extensions {
            for server in Declared::in_extension(self.reading, self.environment, extension) {
                by_name.entry(server.name).or_default().in_extensions.push(server);
            }
        }
        by_name.into_values().for_each(|rivals| self.settle(rivals));
        self.tool_settings
    }

    /// A system file's line is never fatal, since it is screened before it is used.
    fn report_command_fault(&mut self, settings: &Settings) -> Option<Stop> {
        let mut layers = settings.layers.iter().rev();
        let (layer, line) = layers.find_map(|it| Some((it, server_command::line_in(&it.root)?)))?;
        let fault =
            server_command::fault(line).filter(|_| layer.level.scope() != Scope::Managed)?;
        Some(self.reading.invalid(fault))
    }

    fn review(&mut self, server: &Declared, layer: &Layer) {
        definition::review(self.reading, server.name, &server.written, false);
        let line = server_command::line_in(&layer.root).filter(|_| server.is_server_command);
        if layer.level.scope() == Scope::Managed
            && (ownership::runs_unprotected_file(self.reading.host, &server.expanded)
                || line.and_then(server_command::fault).is_some())
        {
            self.unprotected.insert(policy::folded(server.name), server.written.at.clone());
        }
    }

    fn settle(&mut self, Rivals { mut in_settings, in_extensions }: Rivals<'a>) {
        in_settings.sort_by_key(|server| server.is_server_command);
        let own = in_settings.pop();
        if let Some(own) = &own {
            in_settings.iter().for_each(|loser| self.add_halted(loser, own.shadow()));
            if let Some(trust) = own.expanded.get("trust").filter(|it| settings::is_on(it)) {
                self.tool_settings.trusted.insert(own.name.to_owned(), trust.at.clone());
            }
        }
        let inactive = in_extensions.iter().find_map(|server| server.extension?.stop.clone());
        match (own, self.first_active(in_extensions), inactive) {
            (Some(own), Some(provided), _) => self.combine(&own, &provided),
            (Some(own), None, Some(stop)) if definition::is_fragment(&own.written) => {
                self.add_halted(&own, stop);
            }
            (Some(own), None, _) => _ = self.start(&own, !in_settings.is_empty()),
            (None, Some(provided), _) => _ = self.start(&provided, false),
            (None, None, _) => {}
        }
    }

    /// Adds the extensions' other servers of this name as entries.
    fn first_active(&mut self, servers: Vec<Declared<'a>>) -> Option<Declared<'a>> {
        let mut first: Option<Declared> = None;
        for server in servers {
            match (server.extension.and_then(|it| it.stop.clone()), &first) {
                (Some(stop), _) => self.add_halted(&server, stop),
                (None, Some(winner)) => self.add_halted(&server, winner.shadow()),
                (None, None) => {
                    definition::review(self.reading, server.name, &server.written, true);
                    first = Some(server);
                }
            }
        }
        first
    }

    /// A complete settings entry starts twice: alone, and laid over the extension's.
    fn combine(&mut self, own: &Declared<'a>, provided: &Declared<'a>) {
        let merged = own.over(provided);
        let at = &own.written.at;
        if own.written.as_table().is_none() {
            self.start(own, false);
            self.start(provided, false);
        } else if definition::target(&own.expanded).is_none() {
            self.add_halted(provided, Stop::merged(own.scope(), at));
            self.start(&merged, false);
        } else if merged.reaches_same_server(own) {
            let text = "the settings entry of this name takes its place, and is started twice";
            let fix = "Remove `command` and `url` from the settings entry, or rename it";
            self.add_halted(
                provided,
                State::Shadowed.because(Diagnostic::explanation(text).at(at).fix(fix)),
            );
            // One entry stands for both: the later launch, and the wider filters.
            let id = self.start(&merged, false);
            self.tool_settings.set_filters(id, &own.expanded);
        } else {
            self.start(own, false);
            let mut second = Declared { level: None, ..merged };
            second.written.to_mut().at = provided.written.at.clone();
            self.start(&second, false);
        }
    }

    fn add_halted(&mut self, server: &Declared, stop: Stop) {
        self.reading.add(server.entry().halted(stop));
    }

    fn start(&mut self, server: &Declared, replaces_another: bool) -> EntryId {
        let mut entry = server.entry();
        let mut influences = server.influences.clone();
        match self.stop(server, replaces_another) {
            Some(stop) => entry.halt(stop),
            None => {
                let launcher = Launcher {
                    reading: self.reading,
                    environment: self.environment,
                    server: server.name,
                    extension: server.extension,
                    influences: &mut influences,
                };
                entry.launch = Some(launcher.launch(&server.expanded));
                influences.project |= self.gates.project_lets_in(server.name);
                self.report_unset_variables(server, &entry);
            }
        }
        entry.sources.extend(influences.files);
        entry.shaped_by_project |= influences.project;
        let id = self.reading.add(entry);
        self.tool_settings.set_filters(id, &server.expanded);
        id
    }

    fn stop(&mut self, server: &Declared, replaces_another: bool) -> Option<Stop> {
        if let Some(problem) = definition::fault(server.name, &server.written) {
            let is_partial = replaces_another && definition::is_fragment(&server.written);
            let problem = if is_partial { partial_entry(problem) } else { problem };
            return Some(self.reading.invalid(problem));
        }
        if definition::target(&server.expanded).is_none() {
            let reason =
                Diagnostic::explanation("its command or URL is empty once variables are filled in")
                    .at(&server.written.at)
                    .fix("Give the variable a value");
            return Some(State::Invalid.because(reason));
        }
        if let Some(at) = self.unprotected.get(&policy::folded(server.name)) {
            let text =
                "the system entry of this name could run code that others than root can change";
            let fix =
                "Have it run one file that only root can write, in folders that only root can";
            let reason = Diagnostic::explanation(text).at(at).fix(fix);
            return Some(State::Blocked.because(reason));
        }
        self.gates.stop(server.name).or_else(|| self.general_stop.cloned())
    }

    fn report_unset_variables(&mut self, server: &Declared, entry: &Entry) {
        let extension_may_set = |extension: &Extension, name: &str| {
            let mut in_keychain = extension.manifest.declared_variables();
            extension.env_files.iter().any(|file| file.variables.get(name).is_some())
                || in_keychain.any(|declared| declared == (name, true))
        };
        let is_set = |name: &str| {
            self.environment.all.get(name).is_some()
                || server.extension.is_some_and(|extension| extension_may_set(extension, name))
        };
        self.reading.setup.problems.extend(variables::unset(entry, is_set));
    }
}

fn partial_entry(problem: Diagnostic) -> Diagnostic {
    Diagnostic {
        message: format!(
            "the entry has no `command` or `url`, and {NAME} does not merge it with the lower one \
             that it replaces, so the server is lost"
        ),
        fix: "Repeat the whole definition here, or remove the entry".into(),
        ..problem
    }
}
