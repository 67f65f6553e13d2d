//! The one reader behind every description.

use std::collections::HashMap;
use std::path::Path;

use super::session::DescribedSession;
use super::{Description, Source};
use crate::document::Code;
use crate::harness::{Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope, State, Stop};
use crate::model::placeholder::Placeholder;
use crate::model::record;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::reading::mcp_json::server::Server;

impl Harness for Description {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn records(&self, host: &Host) -> Option<Vec<record::Source>> {
        self.records.map(|sources| sources(host))
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        let host = reading.host;
        let sources = (self.sources)(host);
        let own_files =
            sources.iter().filter(|source| !source.shared).map(|source| source.file.clone());
        let misplaced = self.misplaced.iter().map(|(file, _)| host.cwd.join(file));
        if !own_files.chain((self.folders)(host)).chain(misplaced).any(|path| host.may_exist(&path))
        {
            return self.default_session();
        }
        let sources = distinct(host, sources);
        let mut rules = (self.rules)(reading);
        let mut servers: Vec<Server> =
            sources.iter().flat_map(|source| source.read(reading)).collect();
        servers.extend(rules.more_servers(reading));
        for (file, right) in self.misplaced {
            let file = host.cwd.join(file);
            self.format.vocabulary.report_misplaced(reading, &file, Scope::Project, right);
        }
        servers.iter_mut().for_each(|server| rules.gate(host, server));
        shadow(&mut servers);
        let mut session = DescribedSession::new(self.profile.name, self.tool_limit, rules);
        servers.into_iter().for_each(|server| session.add(reading, server, &host.cwd));
        Box::new(session)
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        if let Some((_, right)) = self.misplaced.iter().find(|(wrong, _)| file.ends_with(wrong)) {
            return self.format.vocabulary.report_misplaced(reading, file, Scope::Project, right);
        }
        let manifest = self.manifests.iter().find(|name| file.ends_with(name));
        let servers = match manifest.and_then(|name| file.ancestors().nth(name.split('/').count()))
        {
            Some(folder) => self.format.read_manifest(reading, file, folder),
            None => self.format.read(reading, file, Scope::Project),
        };
        for server in servers {
            reading.add(server.entry);
        }
    }

    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        // A `plugin.json` at the top of a project may well be another program's.
        let is_for_agents =
            |text: String| text.contains("agent-plugins") || text.contains("mcpServers");
        self.manifests.iter().any(|name| {
            let text = host.read_text(&folder.join(name));
            text.is_some_and(|text| folder != host.cwd || name.contains('/') || is_for_agents(text))
        })
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(DescribedSession::new(self.profile.name, self.tool_limit, (self.default_rules)()))
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        let format = (self.other_format)(entry).unwrap_or(self.format);
        format.variables.expands(setting.field, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        self.format.variables.advice(setting, variable)
    }
}

impl Source {
    pub fn read(&self, reading: &mut Reading) -> Vec<Server> {
        let earlier = reading.setup.problems.len();
        let servers = self.format.read(reading, &self.file, self.scope);
        if self.shared {
            use Code::{IgnoredKey, IgnoredLaunchKey, UnreadKey};
            let mut found = reading.setup.problems.split_off(earlier);
            found.retain(|problem| {
                !matches!(problem.code, IgnoredKey | IgnoredLaunchKey | UnreadKey)
            });
            reading.setup.problems.extend(found);
        }
        servers
    }
}

/// In the home folder, a project's file may be the user's own.
fn distinct(host: &Host, mut sources: Vec<Source>) -> Vec<Source> {
    if host.cwd == host.files.real_path(&host.home) {
        let own = sources.iter().filter(|source| source.scope != Scope::Project);
        let own: Vec<_> = own.map(|source| host.files.real_path(&source.file)).collect();
        sources.retain(|source| source.scope != Scope::Project || !own.contains(&source.file));
    }
    sources
}

/// Lets the first definition of each name shadow the later ones. One that is invalid, unread or
/// waiting for trust shadows nothing.
fn shadow(servers: &mut [Server]) {
    let mut winners: HashMap<String, Stop> = HashMap::new();
    for Server { entry, .. } in servers {
        if let Some(shadowed) = winners.get(&entry.name) {
            entry.stop_loading(shadowed.clone());
        } else if matches!(entry.state(), State::Loaded | State::Disabled | State::Blocked) {
            winners.insert(entry.name.clone(), Stop::shadowed(entry.scope, &entry.at));
        }
    }
}
