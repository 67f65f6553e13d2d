//! The report of `usage`.

use std::cmp::Reverse;

use harnesses::model::entry::{EntryId, Scope, State};
use harnesses::model::offer::tool_name;
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::advice::{self, Advice};
use crate::audit::usage::{ServerCalls, Tally, Usage, Use};
use crate::audit::{Audit, Cost, Loadout};
use crate::base::place::Folders;
use crate::base::redact::{Mask, Safe};
use crate::report::SCHEMA_VERSION;

/// Which servers and tools each harness's records show to be called. Times are RFC 3339, in UTC.
#[derive(Serialize, JsonSchema)]
pub struct UsageReport {
    pub schema_version: u32,
    pub headline: Safe,
    pub since: Option<Safe>,
    /// By id.
    pub harnesses: IndexMap<Safe, HarnessUse>,
    pub calls: Vec<CallRow>,
    /// The servers that load here, or would after a prompt, and were never called.
    pub unused: Vec<Unused>,
    /// Those that load here and those that the records name, the most called first.
    pub servers: Vec<ServerUse>,
    pub advice: Vec<Advice>,
    #[serde(flatten)]
    pub folders: Folders,
    #[serde(skip)]
    pub generated_at: Timestamp,
}

/// What a harness's figures rest on. The counts are null if its use is unknown.
#[derive(Serialize, JsonSchema)]
pub struct HarnessUse {
    pub name: Safe,
    /// Why its use is unknown.
    pub unknown: Option<Safe>,
    /// Conversations. A fork is one; a resumed one or a subagent is not another.
    pub sessions: Option<usize>,
    /// Replies of the model, subagents' included.
    pub requests: Option<usize>,
    pub first: Option<Safe>,
    pub last: Option<Safe>,
    pub days: Option<usize>,
    /// There are under 10 conversations or 7 days.
    pub few_records: bool,
    /// Records that were damaged, too long or of an unknown type.
    pub passed_over: usize,
    pub unreadable: Vec<Unreadable>,
    /// When its servers were launched, if their tools are known from an earlier run.
    pub remembered_at: Option<Safe>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "UnreadableRecords")]
pub struct Unreadable {
    pub path: Safe,
    pub cause: Safe,
}

#[derive(Serialize, JsonSchema)]
pub struct CallRow {
    pub harness: Safe,
    /// The name in the config.
    pub server: Safe,
    /// As its server lists it if the list is known, and else as recorded.
    pub tool: Safe,
    pub project: Option<Safe>,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Counts {
    /// Errors are included, and denied calls are not.
    pub calls: usize,
    /// Null if the format does not store them.
    pub errors: Option<usize>,
    /// Calls that the model made and the server never got.
    pub denied: usize,
    pub last_used: Option<Safe>,
    /// The sum over the results whose size is stored.
    pub result_bytes: Option<usize>,
    pub largest_result_bytes: Option<usize>,
    #[serde(skip)]
    pub tally: Tally,
}

#[derive(Serialize, JsonSchema)]
pub struct Unused {
    pub harness: Safe,
    pub server: Safe,
}

#[derive(Serialize, JsonSchema)]
pub struct ServerUse {
    pub harness: Safe,
    pub server: Safe,
    /// False if only the records have it, as with an account connector or a removed server.
    pub configured: bool,
    /// Its entry is for every project.
    pub global: bool,
    /// Null if its use is unknown.
    pub counts: Option<Counts>,
    /// Why its use is unknown.
    pub unknown: Option<Safe>,
    pub projects: Vec<Safe>,
    /// The conversations that were offered it, where the records tell.
    pub offered_in: Option<usize>,
    /// How many tools reach the model. This and the rest are null if its tools are not known.
    pub tools: Option<usize>,
    /// In every request, so a deferred tool counts only with its name.
    pub tokens: Option<usize>,
    pub uncalled_tools: Option<Vec<Safe>>,
    pub uncalled_tokens: Option<usize>,
}

/// Makes the rows of one harness.
struct Rows<'a> {
    audit: &'a Audit,
    loadout: &'a Loadout,
    usage: &'a Usage,
    mask: &'a Mask,
}

impl UsageReport {
    /// Unless `shows_all`, a harness with no trace on the machine is left out.
    pub fn new(
        audit: &Audit,
        usage: &[Usage],
        since: Option<Timestamp>,
        shows_all: bool,
        mask: &Mask,
    ) -> Self {
        let all = audit.loadouts.iter().zip(usage).map(|(loadout, usage)| Rows {
            audit,
            loadout,
            usage,
            mask,
        });
        let shown: Vec<Rows> = all.filter(|rows| shows_all || rows.is_relevant()).collect();
        let mut servers: Vec<ServerUse> = shown.iter().flat_map(Rows::servers).collect();
        servers.sort_by_key(|server| Reverse((server.calls(), server.tokens)));
        let unused = servers.iter().filter(|server| server.is_unused());
        let mut report = Self {
            schema_version: SCHEMA_VERSION,
            headline: Safe::default(),
            since: since.map(|since| time(since, mask)),
            harnesses: shown
                .iter()
                .map(|rows| (rows.id(), HarnessUse::new(rows.loadout, rows.usage, mask)))
                .collect(),
            calls: shown.iter().flat_map(Rows::calls).collect(),
            unused: unused
                .map(|server| Unused {
                    harness: server.harness.clone(),
                    server: server.server.clone(),
                })
                .collect(),
            servers,
            advice: Vec::new(),
            folders: Folders::of(&audit.host, mask),
            generated_at: audit.finished_at,
        };
        let project_counts =
            shown.iter().map(|rows| (rows.id(), rows.usage.projects.len())).collect();
        report.advice = advice::all(&report, &project_counts);
        report.headline = advice::headline(&report);
        report
    }

    /// Each tool's calls over all projects, by harness, server and tool.
    pub fn by_tool(&self) -> IndexMap<(&Safe, &Safe, &Safe), Tally> {
        let mut tools: IndexMap<_, Tally> = IndexMap::new();
        for row in &self.calls {
            tools.entry((&row.harness, &row.server, &row.tool)).or_default().add(row.counts.tally);
        }
        tools.sort_by_key(|_, tally| Reverse(tally.calls));
        tools
    }
}

impl HarnessUse {
    pub fn new(loadout: &Loadout, usage: &Usage, mask: &Mask) -> Self {
        let known = |count: usize| usage.gap.is_none().then_some(count);
        let unreadable = usage
            .unreadable
            .iter()
            .map(|(path, cause)| Unreadable { path: mask.path(path), cause: (*cause).into() });
        Self {
            name: loadout.config.profile().name.into(),
            unknown: usage.gap.map(Safe::from),
            sessions: known(usage.sessions),
            requests: known(usage.requests),
            first: usage.period.map(|(first, _)| time(first, mask)),
            last: usage.period.map(|(_, last)| time(last, mask)),
            days: known(usage.days()),
            few_records: usage.is_thin(),
            passed_over: usage.passed_over,
            unreadable: unreadable.collect(),
            remembered_at: loadout.remembered_at().map(|at| time(at, mask)),
        }
    }
}

impl ServerUse {
    pub fn calls(&self) -> Option<usize> {
        self.counts.as_ref().map(|counts| counts.calls)
    }

    pub fn is_unused(&self) -> bool {
        self.configured && self.calls() == Some(0)
    }
}

impl Rows<'_> {
    fn id(&self) -> Safe {
        self.loadout.config.profile().id.into()
    }

    fn is_relevant(&self) -> bool {
        let config = &self.loadout.config;
        config.profile().always_listed
            || config.is_present
            || self.usage.gap.is_none()
            || !self.usage.unreadable.is_empty()
    }

    fn recorded(&self) -> impl Iterator<Item = (&String, &ServerCalls)> {
        self.usage.servers.iter().filter(|(name, _)| self.audit.request.covers(name))
    }

    fn calls(&self) -> impl Iterator<Item = CallRow> {
        self.recorded().flat_map(move |(server, calls)| {
            calls.tools.iter().flat_map(move |(tool, by_project)| {
                by_project.iter().map(move |(project, tally)| CallRow {
                    harness: self.id(),
                    server: self.name(server),
                    tool: self.name(tool),
                    project: project.as_deref().map(|folder| self.mask.line(folder)),
                    counts: self.counts(*tally),
                })
            })
        })
    }

    fn servers(&self) -> Vec<ServerUse> {
        let mut entries: IndexMap<&String, Option<EntryId>> = IndexMap::new();
        for (id, entry) in self.loadout.entries().iter().enumerate() {
            if matches!(entry.state(), State::Loaded | State::Pending)
                && self.audit.request.covers(&entry.name)
            {
                entries.entry(&entry.name).or_insert(Some(id));
            }
        }
        for (name, _) in self.recorded().filter(|(_, calls)| calls.total().calls > 0) {
            entries.entry(name).or_insert(None);
        }
        entries.into_iter().map(|(name, entry)| self.server(name, entry)).collect()
    }

    fn server(&self, name: &str, entry: Option<EntryId>) -> ServerUse {
        let Self { loadout, usage, mask, .. } = *self;
        let calls = usage.servers.get(name);
        let unknown = match entry.map(|id| usage.of_entry(&self.audit.host, loadout, id)) {
            Some(Use::Unknown(reason)) => Some(reason),
            _ => None,
        };
        let member = entry.and_then(|id| loadout.member(id));
        let uncalled = member.filter(|_| unknown.is_none()).map(|member| {
            let is_uncalled = |index: &usize| {
                let tool = &loadout.offer.tools[*index];
                tool.reaches_model() && usage.calls_of(loadout, tool) == 0
            };
            member.offered.iter().copied().filter(is_uncalled).collect::<Vec<_>>()
        });
        let own_name =
            |index: &usize| self.name(tool_name(loadout.definition(&loadout.offer.tools[*index])));
        let projects = calls.into_iter().flat_map(ServerCalls::projects).flatten();
        ServerUse {
            harness: self.id(),
            server: self.name(name),
            configured: entry.is_some() || calls.is_some_and(|calls| calls.is_configured),
            global: entry.is_some_and(|id| loadout.entries()[id].scope == Scope::User),
            counts: unknown
                .is_none()
                .then(|| self.counts(calls.map(ServerCalls::total).unwrap_or_default())),
            unknown: unknown.map(Safe::from),
            projects: projects.map(|folder| mask.line(folder)).collect(),
            offered_in: usage.offered_in(name),
            tools: member.map(|member| member.cost.tools),
            tokens: member.map(|member| member.cost.up_front),
            uncalled_tokens: uncalled.as_ref().map(|tools| {
                tools.iter().map(|index| loadout.cost_of(*index)).sum::<Cost>().up_front
            }),
            uncalled_tools: uncalled.map(|tools| tools.iter().map(own_name).collect()),
        }
    }

    fn counts(&self, tally: Tally) -> Counts {
        let Tally { calls, denied, result_bytes, largest_result_bytes, .. } = tally;
        let last_used = tally.last_used.map(|at| time(at, self.mask));
        Counts {
            calls,
            errors: tally.known_errors(),
            denied,
            last_used,
            result_bytes,
            largest_result_bytes,
            tally,
        }
    }

    /// A model can make a name up, at any length.
    fn name(&self, name: &str) -> Safe {
        self.mask.line(name).cut(200)
    }
}

fn time(at: Timestamp, mask: &Mask) -> Safe {
    mask.line(&format!("{at:.0}"))
}
