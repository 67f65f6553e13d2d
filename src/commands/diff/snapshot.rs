//! A report of either kind, arranged for comparing.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;

use crate::base::place::Folders;
use crate::base::redact::{Safe, SafeJson};
use crate::judge::policy::Finding;
use crate::report::installed::{EntryRow, Installed, Listing, Request, State, Status, command};
use crate::report::lint::Lint;

pub struct Snapshot {
    /// The command that made the report.
    pub command: &'static str,
    /// The version of toolscore that made it; empty for `lint`, which does not store it.
    pub release: Safe,
    /// Facts of the run that are no change, but may explain one.
    pub circumstances: Vec<(&'static str, Safe)>,
    pub request: Request,
    pub folders: Folders,
    pub harnesses: IndexMap<Safe, Harness>,
    pub servers: IndexMap<Key, Server>,
    pub findings: Vec<Finding>,
}

pub struct Harness {
    pub name: Safe,
    pub tokens: Option<usize>,
    /// How many files and entries could not be read.
    pub unknown: usize,
}

/// A server is known by its name in a harness, so that swapping its package is a change to it.
/// The one server of a `lint` report has the default key.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub harness: Option<Safe>,
    pub name: Safe,
    /// Some harnesses load several servers of one name.
    pub namesake: usize,
}

pub struct Server {
    pub entry: EntryRow,
    pub listing: Option<Rc<Listing>>,
    /// Whether each tool that reaches the model is deferred.
    pub exposed: HashMap<Safe, bool>,
    /// The tools that `--ignore` passes over.
    pub ignored: HashSet<Safe>,
}

impl Snapshot {
    pub fn of_installed(report: Installed) -> Result<Self, &'static str> {
        let Installed { machine, request, harnesses, .. } = report;
        let mut servers = Vec::new();
        for server in report.servers {
            let listings: Vec<Rc<Listing>> = server.listings.into_iter().map(Rc::new).collect();
            for mut entry in server.configured_in {
                if entry.runs.is_none() {
                    entry.command = entry.command.as_ref().map(command::masked_again);
                }
                let listing = entry.listing.and_then(|index| listings.get(index)).cloned();
                if entry.status == Status::Listed && listing.is_none() {
                    return Err("is damaged: a listed server has no list of tools");
                }
                servers.push(Server::new(entry, listing));
            }
        }
        let mut servers = by_key(servers);
        for (id, harness) in &harnesses {
            for load in &harness.load {
                let key = Key { harness: Some(id.clone()), name: load.server.clone(), namesake: 0 };
                if let Some(server) = servers.get_mut(&key) {
                    server.exposed.insert(load.tool.clone(), load.deferred);
                }
            }
        }
        let unapproved = if request.include_unapproved { "on" } else { "off" };
        Ok(Self {
            command: "installed",
            release: report.toolscore_version.clone(),
            circumstances: vec![
                ("machine", machine.id),
                ("project", machine.folders.project.clone()),
                ("toolscore's version", report.toolscore_version),
                ("--include-unapproved", unapproved.into()),
            ],
            request,
            folders: machine.folders,
            harnesses: harnesses
                .into_iter()
                .map(|(id, row)| {
                    (id, Harness { name: row.name, tokens: row.tokens, unknown: row.unknown })
                })
                .collect(),
            servers,
            findings: report.verdict.findings,
        })
    }

    pub fn of_lint(report: Lint) -> Self {
        let server = report.server;
        let name = server.name.clone().unwrap_or(server.configured_as.clone());
        let entry = EntryRow { name, enabled: true, status: Status::Listed, ..EntryRow::default() };
        let listing = Listing {
            server_name: server.name,
            server_version: server.version,
            protocol_version: server.protocol_version,
            instructions: server.instructions,
            tools: report.tools.into_iter().map(|tool| tool.definition).collect(),
        };
        Self {
            command: "lint",
            release: Safe::default(),
            circumstances: vec![("source", server.source), ("--name", server.configured_as)],
            request: Request::default(),
            folders: Folders::default(),
            harnesses: report
                .harnesses
                .into_iter()
                .map(|cost| {
                    (
                        cost.harness,
                        Harness { name: cost.name, tokens: Some(cost.tokens), unknown: 0 },
                    )
                })
                .collect(),
            servers: [(Key::default(), Server::new(entry, Some(Rc::new(listing))))].into(),
            findings: report.verdict.findings,
        }
    }

    /// Whether the run's flags let it look at this harness and server.
    pub fn covers(&self, harness: Option<&Safe>, server: Option<&Safe>) -> bool {
        let allows = |named: &[Safe], name: Option<&Safe>| {
            named.is_empty() || name.is_none_or(|name| named.contains(name))
        };
        allows(&self.request.harnesses, harness) && allows(&self.request.only, server)
    }

    /// How many files and entries of the server's harness could not be read.
    pub fn unknowns(&self, key: &Key) -> usize {
        key.harness.as_ref().and_then(|id| self.harnesses.get(id)).map_or(0, |row| row.unknown)
    }
}

impl Server {
    /// A tool without a name is under the empty one.
    pub fn tools_by_name(&self) -> IndexMap<Safe, Vec<&SafeJson>> {
        let mut tools: IndexMap<_, Vec<_>> = IndexMap::new();
        for tool in self.listing.iter().flat_map(|listing| &listing.tools) {
            tools.entry(tool.text_at("/name").unwrap_or_default()).or_default().push(tool);
        }
        tools
    }

    fn new(entry: EntryRow, listing: Option<Rc<Listing>>) -> Self {
        Self { entry, listing, exposed: HashMap::new(), ignored: HashSet::new() }
    }
}

/// Keeps every entry that loads, and for a name that does not load the entry nearest to loading.
fn by_key(mut servers: Vec<Server>) -> IndexMap<Key, Server> {
    // The report's own order is by cost, which differs from run to run.
    servers.sort_by_cached_key(|Server { entry, .. }| {
        let overruled = matches!(entry.state, State::Shadowed | State::Merged | State::Unread);
        (entry.name.clone(), !entry.enabled, overruled, entry.command.clone())
    });
    let mut seen: HashMap<(Safe, Safe), usize> = HashMap::new();
    let mut keyed = IndexMap::new();
    for server in servers {
        let (harness, name) = (server.entry.harness.clone(), server.entry.name.clone());
        let count = seen.entry((harness.clone(), name.clone())).or_default();
        if *count == 0 || server.entry.enabled {
            keyed.insert(Key { harness: Some(harness), name, namesake: *count }, server);
        }
        *count += 1;
    }
    keyed
}
