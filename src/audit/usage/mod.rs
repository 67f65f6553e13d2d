//! Which servers and tools a harness's own records show to be called. Only `usage` and `trim` ask.

mod names;
mod tally;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::host::Cache;
use harnesses::model::entry::{Entry, EntryId, Scope};
use harnesses::model::offer::{Offered, tool_name};
use harnesses::model::record::{Records, ToolName};
use jiff::Timestamp;
use rayon::prelude::*;

pub use self::tally::Tally;
use super::{Audit, Loadout, Status};
use crate::base::redact::Mask;

/// With fewer conversations or days than these, a server may just not have been needed yet.
const ENOUGH_SESSIONS: usize = 10;
const ENOUGH_DAYS: usize = 7;
/// If more than one source in this many cannot be read, no server is called unused.
const SOURCES_PER_UNREADABLE: usize = 10;

/// A folder that a conversation ran in. `None` if the records do not tell it.
pub type Project = Option<Arc<str>>;

/// One harness's records.
#[derive(Default)]
pub struct Usage {
    /// Why the records say nothing of use, as a clause.
    pub gap: Option<&'static str>,
    pub sessions: usize,
    pub requests: usize,
    pub period: Option<(Timestamp, Timestamp)>,
    pub projects: BTreeSet<Project>,
    pub servers: BTreeMap<String, ServerCalls>,
    pub passed_over: usize,
    pub unreadable: BTreeMap<PathBuf, &'static str>,
    is_mostly_read: bool,
    /// How many conversations were offered each server, if the records tell.
    offered: Option<HashMap<String, usize>>,
    /// Servers that may be behind a call that was counted for another.
    ambiguous: HashSet<String>,
}

#[derive(Default)]
pub struct ServerCalls {
    /// Whether a config has it, here or in a project that called it.
    pub is_configured: bool,
    pub tools: BTreeMap<String, BTreeMap<Project, Tally>>,
}

/// What the records say of one entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Called(usize),
    Unused,
    /// With the reason, as a clause.
    Unknown(&'static str),
}

/// One for each of the audit's loadouts. The mask learns the secrets of any further config read.
pub fn read(audit: &Audit, since: Option<Timestamp>, mask: &mut Mask) -> Vec<Usage> {
    audit.loadouts.iter().map(|loadout| Usage::read(&audit.host, loadout, since, mask)).collect()
}

impl Usage {
    fn read(host: &Host, loadout: &Loadout, since: Option<Timestamp>, mask: &mut Mask) -> Self {
        let Some(sources) = loadout.config.harness.records(host) else {
            return Self { gap: Some("toolscore cannot read its records"), ..Self::default() };
        };
        let empty = || Records::new(since);
        let parts = sources.par_iter().fold(empty, |mut records, source| {
            records.read(host, source);
            records
        });
        let records = parts.reduce(empty, Records::merged);
        let gap = match (records.period, records.unreadable.is_empty()) {
            (Some(_), _) => None,
            (None, false) => Some("the records could not be read"),
            (None, true) if since.is_some() => Some("there are no records in the period"),
            (None, true) => Some("there are no records"),
        };
        let count = |(server, sessions): (&String, &HashSet<_>)| {
            (server.clone(), sessions.iter().filter(|id| records.sessions.contains_key(id)).count())
        };
        let mut usage = Self {
            gap,
            sessions: records.sessions.len(),
            requests: records.requests.len(),
            period: records.period,
            projects: records.sessions.values().cloned().collect(),
            passed_over: records.passed_over,
            is_mostly_read: records.unreadable.len() * SOURCES_PER_UNREADABLE <= records.sources,
            offered: records.offered.as_ref().map(|offered| offered.iter().map(count).collect()),
            unreadable: records.unreadable.clone(),
            ..Self::default()
        };
        usage.count_calls(&records, host, loadout, mask);
        usage
    }

    fn count_calls(&mut self, records: &Records, host: &Host, loadout: &Loadout, mask: &mut Mask) {
        let mut tallies: HashMap<(&ToolName, &Project), Tally> = HashMap::new();
        for call in records.calls.values() {
            tallies.entry((&call.name, &call.project)).or_default().add(Tally::of(call));
        }
        let names_of = |entries: &[Entry]| {
            Vec::from_iter(entries.iter().map(|entry| entry.name.clone()).collect::<BTreeSet<_>>())
        };
        let here = names_of(loadout.entries());
        let host = Host { cache: Some(Cache::default()), ..host.clone() };
        let mut in_project = |project: &str| {
            let (setup, _) =
                loadout.config.harness.setup(&Host { cwd: project.into(), ..host.for_one_audit() });
            mask.learn_setup(&setup, &host.env);
            names_of(&setup.entries)
        };
        let mut elsewhere: HashMap<&str, Vec<String>> = HashMap::new();
        for ((name, project), tally) in tallies {
            let configured = names::resolve(name, loadout, &here).or_else(|| {
                let project = project
                    .as_deref()
                    .filter(|project| is_on_machine(&host, Path::new(project)))?;
                names::resolve(
                    name,
                    loadout,
                    elsewhere.entry(project).or_insert_with(|| in_project(project)),
                )
            });
            let is_configured = configured.is_some();
            let Some(found) = configured.or_else(|| names::unconfigured(name)) else { continue };
            self.ambiguous.extend(found.rivals);
            let server = self.servers.entry(found.server).or_default();
            server.is_configured |= is_configured;
            server
                .tools
                .entry(found.tool)
                .or_default()
                .entry(project.clone())
                .or_default()
                .add(tally);
        }
    }

    /// The days from the first record to the last, both included.
    pub fn days(&self) -> usize {
        let hours =
            |(first, last): (Timestamp, Timestamp)| last.duration_since(first).as_hours() as usize;
        self.period.map_or(0, |period| hours(period) / 24 + 1)
    }

    pub fn is_thin(&self) -> bool {
        self.sessions < ENOUGH_SESSIONS || self.days() < ENOUGH_DAYS
    }

    /// How many conversations were offered the server, if the records tell.
    pub fn offered_in(&self, server: &str) -> Option<usize> {
        let offered = self.offered.as_ref()?;
        names::spellings(server).iter().map(|name| offered.get(name).copied().unwrap_or(0)).max()
    }

    pub fn of_entry(&self, host: &Host, loadout: &Loadout, id: EntryId) -> Use {
        let (entry, outcome) = (&loadout.entries()[id], loadout.outcome(id));
        let is_here = |project: &Project| {
            project.as_deref().is_some_and(|folder| Path::new(folder).starts_with(&host.cwd))
        };
        let is_projects = matches!(entry.scope, Scope::Project | Scope::Local);
        let has_failed = matches!(outcome.status, Status::Failed(_))
            || outcome.remembered.as_ref().is_some_and(|launch| launch.result.is_err());
        match self.servers.get(&entry.name).map_or(0, |server| server.total().calls) {
            calls @ 1.. => Use::Called(calls),
            _ if let Some(gap) = self.gap => Use::Unknown(gap),
            _ if !self.is_mostly_read => Use::Unknown("some records could not be read"),
            _ if self.offered_in(&entry.name) == Some(0) => {
                Use::Unknown("not loaded in any recorded conversation")
            }
            _ if self.ambiguous.contains(&entry.name) => {
                Use::Unknown("its tools' names look like another server's")
            }
            _ if is_projects && !self.projects.iter().any(is_here) => {
                Use::Unknown("no conversation ran in this project")
            }
            _ if self.offered.is_none() && has_failed => Use::Unknown("it may never have started"),
            _ => Use::Unused,
        }
    }

    pub fn calls_of(&self, loadout: &Loadout, tool: &Offered) -> usize {
        let listed = tool_name(loadout.definition(tool));
        let recorded = self
            .servers
            .get(&loadout.entry_of(tool).name)
            .into_iter()
            .flat_map(|server| &server.tools);
        let same = recorded.filter(|(name, _)| names::is_same_tool(name, listed));
        Tally::sum(same.flat_map(|(_, by_project)| by_project.values())).calls
    }
}

impl ServerCalls {
    pub fn total(&self) -> Tally {
        Tally::sum(self.tools.values().flat_map(BTreeMap::values))
    }

    /// The projects in which it was called.
    pub fn projects(&self) -> BTreeSet<&Project> {
        let tallies = self.tools.values().flatten();
        tallies.filter(|(_, tally)| tally.calls > 0).map(|(project, _)| project).collect()
    }
}

/// Whether a recorded folder lies below the machine's root.
fn is_on_machine(host: &Host, folder: &Path) -> bool {
    folder.has_root() && host.system_root.as_ref().is_none_or(|root| folder.starts_with(root))
}
