//! A report of either kind, arranged for comparing.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;

use crate::audit::tokens::Basis;
use crate::base::group::grouped_by;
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
    pub settings: Vec<Setting>,
    pub request: Request,
    pub folders: Folders,
    pub harnesses: IndexMap<Safe, Harness>,
    pub servers: IndexMap<ServerKey, Server>,
    pub findings: Vec<Finding>,
}

/// A fact about how a report was made. A difference in it is not a change, but may explain one.
pub struct Setting {
    pub name: &'static str,
    pub value: Safe,
}

pub struct Harness {
    pub name: Safe,
    pub tokens: Option<usize>,
    pub basis: Basis,
    /// How many files and entries could not be read.
    pub unknown: usize,
}

/// A server is known by its name in a harness, so that swapping its package is a change to it.
/// The one server of a `lint` report has the default key.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ServerKey {
    pub harness: Option<Safe>,
    pub name: Safe,
    /// Counts from 0, since some harnesses load several servers of the same name.
    pub occurrence: usize,
}

pub struct Server {
    pub entry: EntryRow,
    pub listing: Option<Rc<Listing>>,
    /// Whether each tool that reaches the model is deferred.
    pub deferred_by_tool: HashMap<Safe, bool>,
    /// The tools that `--ignore` leaves out.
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
                let key = ServerKey {
                    harness: Some(id.clone()),
                    name: load.server.clone(),
                    occurrence: 0,
                };
                if let Some(server) = servers.get_mut(&key) {
                    server.deferred_by_tool.insert(load.tool.clone(), load.deferred);
                }
            }
        }
        let harnesses = harnesses.into_iter().map(|(id, row)| {
            (
                id,
                Harness {
                    name: row.name,
                    tokens: row.tokens,
                    basis: row.token_basis,
                    unknown: row.unknown,
                },
            )
        });
        let unapproved = if request.include_unapproved { "on" } else { "off" };
        Ok(Self {
            command: "installed",
            release: report.toolscore_version.clone(),
            settings: vec![
                Setting { name: "machine", value: machine.id },
                Setting { name: "project", value: machine.folders.project.clone() },
                Setting { name: "toolscore's version", value: report.toolscore_version },
                Setting { name: "--include-unapproved", value: unapproved.into() },
            ],
            request,
            folders: machine.folders,
            harnesses: harnesses.collect(),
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
        let harnesses = report.harnesses.into_iter().map(|cost| {
            (
                cost.harness,
                Harness {
                    name: cost.name,
                    tokens: Some(cost.tokens),
                    basis: cost.token_basis,
                    unknown: 0,
                },
            )
        });
        Self {
            command: "lint",
            release: Safe::default(),
            settings: vec![
                Setting { name: "source", value: server.source },
                Setting { name: "--name", value: server.configured_as },
            ],
            request: Request::default(),
            folders: Folders::default(),
            harnesses: harnesses.collect(),
            servers: [(ServerKey::default(), Server::new(entry, Some(Rc::new(listing))))].into(),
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
    pub fn unknown_count(&self, key: &ServerKey) -> usize {
        key.harness.as_ref().and_then(|id| self.harnesses.get(id)).map_or(0, |row| row.unknown)
    }
}

impl Server {
    /// A tool without a name is filed under the empty string.
    pub fn tools_by_name(&self) -> IndexMap<Safe, Vec<&SafeJson>> {
        let tools = self.listing.iter().flat_map(|listing| &listing.tools);
        grouped_by(tools, |tool| tool.text_at("/name").unwrap_or_default())
    }

    fn new(entry: EntryRow, listing: Option<Rc<Listing>>) -> Self {
        Self { entry, listing, deferred_by_tool: HashMap::new(), ignored: HashSet::new() }
    }
}

/// Keeps every entry that loads. If no entry of a name loads, it keeps the one nearest to loading.
fn by_key(mut servers: Vec<Server>) -> IndexMap<ServerKey, Server> {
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
            keyed.insert(ServerKey { harness: Some(harness), name, occurrence: *count }, server);
        }
        *count += 1;
    }
    keyed
}
