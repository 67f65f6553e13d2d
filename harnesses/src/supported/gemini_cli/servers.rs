//! Decides, for each name, which definition wins and whether it starts.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::candidate::Candidate;
use super::definition::{self, Definition};
use super::environment::Environment;
use super::launch::Launcher;
use super::plugins::Extension;
use super::policy::{self, ServerPolicy};
use super::profile::NAME;
use super::settings::{self, Settings};
use super::tools::filter::ServerTools;
use super::{ownership, server_command, variables};
use crate::document::{Diagnostic, Location};
use crate::model::entry::{EntryId, Scope, State, Stop};
use crate::reading::Reading;

/// The definitions of one name.
#[derive(Default)]
struct Candidates<'a> {
    /// Lowest precedence first.
    in_settings: Vec<Candidate<'a>>,
    in_extensions: Vec<Candidate<'a>>,
}

pub struct Resolver<'a, 'h> {
    reading: &'a mut Reading<'h>,
    environment: &'a Environment<'a>,
    policy: &'a ServerPolicy,
    /// Why no server at all loads in this session.
    session_stop: Option<&'a Stop>,
    /// The system entries that run a file which others than root can change, by normalized name.
    unprotected: HashMap<String, Location>,
    server_tools: ServerTools,
}

impl<'a, 'h> Resolver<'a, 'h> {
    pub fn new(
        reading: &'a mut Reading<'h>,
        environment: &'a Environment<'a>,
        policy: &'a ServerPolicy,
        session_stop: Option<&'a Stop>,
    ) -> Self {
        let (unprotected, server_tools) = Default::default();
        Self { reading, environment, policy, session_stop, unprotected, server_tools }
    }

    pub fn add_all(mut self, settings: &'a Settings, extensions: &'a [Extension]) -> ServerTools {
        let mut by_name: IndexMap<&str, Candidates> = IndexMap::new();
        let command_fault = self.report_command_fault(settings);
        for layer in &settings.layers {
            if let Some(stop) = &command_fault {
                layer.add_halted(self.reading, stop);
                continue;
            }
            for server in layer.servers() {
                let level = Some(layer.level);
                let server = Candidate::new(self.reading, self.environment, server, level, None);
                self.review(&server);
                by_name.entry(server.definition.name).or_default().in_settings.push(server);
            }
        }
        for extension in extensions {
            for server in extension.manifest.servers() {
                let server =
                    Candidate::new(self.reading, self.environment, server, None, Some(extension));
                by_name.entry(server.definition.name).or_default().in_extensions.push(server);
            }
        }
        by_name.into_values().for_each(|candidates| self.resolve(candidates));
        self.server_tools
    }

    /// Reports an `mcp.serverCommand` that stops every server in settings. One in a system file
    /// never does, because Gemini CLI blocks that server before it uses the line.
    fn report_command_fault(&mut self, settings: &Settings) -> Option<Stop> {
        let layer =
            settings.layers.iter().rfind(|layer| server_command::line_in(&layer.root).is_some())?;
        let fault = server_command::fault(server_command::line_in(&layer.root)?)?;
        (layer.level.scope() != Scope::Managed).then(|| self.reading.invalid(fault))
    }

    fn review(&mut self, server: &Candidate) {
        let Definition { name, written, line, .. } = &server.definition;
        server.definition.report_ignored(self.reading);
        if server.scope() == Scope::Managed
            && (ownership::runs_unprotected_file(self.reading.host, &server.expanded)
                || line.and_then(server_command::fault).is_some())
        {
            self.unprotected.insert(policy::normalized(name), written.at.clone());
        }
    }

    fn resolve(&mut self, Candidates { mut in_settings, in_extensions }: Candidates<'a>) {
        in_settings.sort_by_key(|server| server.definition.line.is_some());
        let configured = in_settings.pop();
        if let Some(configured) = &configured {
            in_settings.iter().for_each(|loser| self.add_halted(loser, configured.shadow()));
            let trust = configured.expanded.get("trust").filter(|node| settings::is_on(node));
            let name = configured.definition.name.to_owned();
            self.server_tools.trusted.extend(trust.map(|trust| (name, trust.at.clone())));
        }
        let inactive = in_extensions.iter().find_map(|server| server.extension?.stop.clone());
        match (configured, self.first_active(in_extensions), inactive) {
            (Some(configured), Some(provided), _) => self.combine(&configured, &provided),
            (Some(configured), None, Some(stop)) if configured.definition.is_partial() => {
                self.add_halted(&configured, stop);
            }
            (Some(configured), None, _) => _ = self.start(&configured, !in_settings.is_empty()),
            (None, Some(provided), _) => _ = self.start(&provided, false),
            (None, None, _) => {}
        }
    }

    /// Returns the first server whose extension is active, and adds the others as stopped entries.
    fn first_active(&mut self, servers: Vec<Candidate<'a>>) -> Option<Candidate<'a>> {
        let mut first: Option<Candidate> = None;
        for server in servers {
            match (server.extension.and_then(|extension| extension.stop.clone()), &first) {
                (Some(stop), _) => self.add_halted(&server, stop),
                (None, Some(winner)) => self.add_halted(&server, winner.shadow()),
                (None, None) => {
                    server.definition.report_ignored(self.reading);
                    first = Some(server);
                }
            }
        }
        first
    }

    /// A complete settings entry starts twice: alone, and laid over the extension's.
    fn combine(&mut self, configured: &Candidate<'a>, provided: &Candidate<'a>) {
        let merged = configured.over(provided);
        let at = &configured.definition.written.at;
        if configured.definition.written.as_table().is_none() {
            self.start(configured, false);
            self.start(provided, false);
        } else if definition::target(&configured.expanded).is_none() {
            self.add_halted(provided, Stop::merged(configured.scope(), at));
            self.start(&merged, false);
        } else if merged.reaches_same_server(configured) {
            let text = "the settings entry of this name takes its place, and is started twice";
            let fix = "Remove `command` and `url` from the settings entry, or rename it";
            let reason = Diagnostic::explanation(text).at(at).fix(fix);
            self.add_halted(provided, State::Shadowed.because(reason));
            // One entry stands for both processes. It has the launch of the merged definition,
            // which starts later, and the filters of the settings entry, which hide less.
            let id = self.start(&merged, false);
            self.server_tools.set_filters(id, &configured.expanded);
        } else {
            self.start(configured, false);
            let mut second = Candidate { level: None, ..merged };
            second.definition.written.to_mut().at = provided.definition.written.at.clone();
            self.start(&second, false);
        }
    }

    fn add_halted(&mut self, server: &Candidate, stop: Stop) {
        self.reading.add(server.definition.entry(server.scope()).halted(stop));
    }

    fn start(&mut self, server: &Candidate, replaces_another: bool) -> EntryId {
        let mut entry = server.definition.entry(server.scope());
        let mut provenance = server.provenance.clone();
        match self.stop(server, replaces_another) {
            Some(stop) => entry.stop_loading(stop),
            None => {
                let launcher = Launcher {
                    reading: self.reading,
                    environment: self.environment,
                    server,
                    provenance: &mut provenance,
                };
                entry.launch = Some(launcher.launch());
                provenance.project |= self.policy.is_allowed_by_project(&entry.name);
                let is_set = |name: &str| {
                    self.environment.all.get(name).is_some()
                        || server.extension.is_some_and(|extension| extension.may_set(name))
                };
                self.reading.setup.problems.extend(variables::unset(&entry, is_set));
            }
        }
        entry.sources.extend(provenance.files);
        entry.shaped_by_project |= provenance.project;
        let id = self.reading.add(entry);
        self.server_tools.set_filters(id, &server.expanded);
        id
    }

    fn stop(&mut self, server: &Candidate, replaces_another: bool) -> Option<Stop> {
        let Definition { name, written, .. } = &server.definition;
        if let Some(problem) = server.definition.fault() {
            let is_partial = replaces_another && server.definition.is_partial();
            let problem = if is_partial { partial_entry(problem) } else { problem };
            return Some(self.reading.invalid(problem));
        }
        if definition::target(&server.expanded).is_none() {
            let text = "its command or URL is empty once variables are filled in";
            let reason = Diagnostic::explanation(text).at(&written.at);
            return Some(State::Invalid.because(reason.fix("Give the variable a value")));
        }
        if let Some(at) = self.unprotected.get(&policy::normalized(name)) {
            let text =
                "the system entry of this name could run code that others than root can change";
            let fix =
                "Have it run one file that only root can write, in folders that only root can";
            return Some(State::Blocked.because(Diagnostic::explanation(text).at(at).fix(fix)));
        }
        self.policy.stop(name).or_else(|| self.session_stop.cloned())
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
