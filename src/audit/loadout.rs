//! What one harness gives its model, and what that costs.

use std::iter::Sum;
use std::ops::AddAssign;
use std::sync::Arc;

use harnesses::Host;
use harnesses::document::{Code, Diagnostic};
use harnesses::model::entry::{Entry, EntryId, State};
use harnesses::model::offer::{Connected, ExtraKind, Fate, Offer, Offered};
use serde_json::Value;

use super::Config;
use super::identity::Identity;
use super::plan::Step;
use super::tokens::count_wire;
use super::twins::{self, Twins};
use crate::base::cores::{self, LIGHT_BATCH};
use crate::base::redact::Mask;
use crate::mcp::catalog::{Failed, Listed};

pub struct Loadout {
    pub config: Config,
    /// One for each entry.
    pub statuses: Vec<Status>,
    pub identities: Vec<Option<Identity>>,
    /// The listed servers, as [`Offered::server`] counts them.
    pub members: Vec<Member>,
    pub offer: Offer,
    /// One for each of the offer's tools.
    pub tool_costs: Vec<Cost>,
    pub cost: Cost,
    pub twins: Vec<Twins>,
    /// The guard had a server start outside the project.
    pub used_empty_folder: bool,
}

#[derive(Clone)]
pub enum Status {
    /// The entry does not load, or `--only` leaves it out.
    Inactive,
    /// It loads, but starting it was not asked for. It would be skipped if there is a reason.
    NotLaunched(Option<Diagnostic>),
    Skipped(Diagnostic),
    Unlaunchable(Diagnostic),
    Failed(Arc<Failed>),
    Listed(Arc<Listed>),
}

pub struct Member {
    pub entry: EntryId,
    /// The entry's name, masked.
    pub name: String,
    pub listed: Arc<Listed>,
    /// Its tools, as indexes into the offer.
    pub offered: Vec<usize>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Those that reach the model, in full or on demand.
    pub tools: usize,
    /// Tokens in every request, and the part of them that is definitions sent in full.
    pub up_front: usize,
    pub definitions: usize,
    pub if_all_loaded: usize,
}

impl Loadout {
    pub(super) fn new(
        host: &Host,
        mut config: Config,
        steps: Vec<Step>,
        results: &[Status],
        mask: &Mask,
    ) -> Self {
        let used_empty_folder =
            steps.iter().any(|it| matches!(it, Step::Run { in_empty_folder: true, .. }));
        let mut statuses: Vec<Status> =
            steps.into_iter().map(|step| Status::after(step, results)).collect();
        // A server that the guard moved may have failed for that alone.
        if !used_empty_folder && let Some(problem) = required_failure(&config, &statuses) {
            config.setup.refuse(problem);
            statuses.fill(Status::Inactive);
        }
        let entries = &config.setup.entries;
        let member = |(entry, status): (EntryId, &Status)| {
            let Status::Listed(listed) = status else { return None };
            let name = mask.apply(&entries[entry].name).into_owned();
            Some(Member {
                entry,
                name,
                listed: listed.clone(),
                offered: Vec::new(),
                cost: Cost::default(),
            })
        };
        let mut members: Vec<Member> = statuses.iter().enumerate().filter_map(member).collect();
        let connected: Vec<Connected> = members.iter().map(Member::connected).collect();
        let offer =
            if connected.is_empty() { Offer::default() } else { config.session.offer(&connected) };

        let tool_costs: Vec<Cost> = cores::map(&offer.tools, LIGHT_BATCH, Cost::of_tool).collect();
        let mut cost = tool_costs.iter().copied().sum();
        for (index, tool) in offer.tools.iter().enumerate() {
            members[tool.server].offered.push(index);
            members[tool.server].cost += tool_costs[index];
        }
        for extra in &offer.extras {
            let added = Cost::of_extra(extra.kind, count_wire(&extra.wire));
            cost += added;
            if let Some(server) = extra.server {
                members[server].cost += added;
            }
        }
        let identities = entries.iter().map(|it| Identity::of_entry(it, Some(host))).collect();
        let twins = Vec::new();
        let loadout = Self {
            config,
            statuses,
            identities,
            members,
            offer,
            tool_costs,
            cost,
            twins,
            used_empty_folder,
        };
        Self { twins: twins::find(&loadout), ..loadout }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.config.setup.entries
    }

    pub fn connected(&self) -> Vec<Connected<'_>> {
        self.members.iter().map(Member::connected).collect()
    }

    pub fn member(&self, entry: EntryId) -> Option<&Member> {
        let found = self.members.binary_search_by_key(&entry, |member| member.entry);
        found.ok().map(|index| &self.members[index])
    }

    pub fn entry_of(&self, tool: &Offered) -> &Entry {
        &self.entries()[self.members[tool.server].entry]
    }

    /// The tool as its server listed it.
    pub fn definition(&self, tool: &Offered) -> &Value {
        &self.members[tool.server].listed.catalogue.tools[tool.tool]
    }

    /// How many servers load, and how many of those were not listed.
    pub fn loading(&self) -> (usize, usize) {
        let loading = self.statuses.iter().filter(|it| !matches!(it, Status::Inactive)).count();
        (loading, loading - self.members.len())
    }

    /// Entries whose state is not known, and files that could not be read.
    pub fn unknowns(&self) -> usize {
        self.config.setup.unreadable_files()
            + self.entries().iter().filter(|entry| entry.state() == State::Unknown).count()
    }

    /// The cost of the listed servers; `None` if something loads, or may, and nothing was listed.
    pub fn known_cost(&self) -> Option<Cost> {
        let nothing_loads = self.loading().0 == 0 && self.unknowns() == 0;
        (nothing_loads || !self.members.is_empty()).then_some(self.cost)
    }
}

fn required_failure(config: &Config, statuses: &[Status]) -> Option<Diagnostic> {
    config.setup.entries.iter().zip(statuses).find_map(|(entry, status)| {
        let (at, Status::Failed(failed)) = (entry.required.as_ref()?, status) else { return None };
        let message = format!(
            "{} refuses to start because a required server fails: {}",
            config.profile().name,
            failed.cause
        );
        let problem = Diagnostic::new(
            Code::RefusesToStart,
            at,
            message,
            "Repair the server, or do not require it",
        );
        // The harness may hold a login, which toolscore never reads.
        (!failed.needs_auth).then(|| problem.server(&entry.name))
    })
}

impl Member {
    fn connected(&self) -> Connected<'_> {
        Connected { entry: Some(self.entry), name: &self.name, catalogue: &self.listed.catalogue }
    }
}

impl Status {
    fn after(step: Step, results: &[Self]) -> Self {
        match step {
            Step::Nothing => Self::Inactive,
            Step::NotAsked => Self::NotLaunched(None),
            Step::Withheld { reason, asked: false } => Self::NotLaunched(Some(reason)),
            Step::Withheld { reason, asked: true } => Self::Skipped(reason),
            Step::Unlaunchable(reason) => Self::Unlaunchable(reason),
            Step::Run { job, .. } => results.get(job).cloned().unwrap_or(Self::NotLaunched(None)),
        }
    }
}

impl From<Result<Listed, Failed>> for Status {
    fn from(result: Result<Listed, Failed>) -> Self {
        result.map_or_else(|failed| Self::Failed(failed.into()), |it| Self::Listed(it.into()))
    }
}

impl Cost {
    pub fn of_offer(offer: &Offer) -> Self {
        let extras = offer.extras.iter().map(|it| Self::of_extra(it.kind, count_wire(&it.wire)));
        offer.tools.iter().map(Self::of_tool).chain(extras).sum()
    }

    pub fn of_tool(tool: &Offered) -> Self {
        match &tool.fate {
            Fate::Sent(wire) => {
                Self { tools: 1, ..Self::of_extra(ExtraKind::Definitions, count_wire(wire)) }
            }
            Fate::Deferred { announcement, definition } => {
                let up_front = count_wire(announcement);
                Self {
                    tools: 1,
                    up_front,
                    definitions: 0,
                    if_all_loaded: up_front + count_wire(definition),
                }
            }
            Fate::Filtered(_) | Fate::Dropped(_) | Fate::Replaced(_) => Self::default(),
        }
    }

    fn of_extra(kind: ExtraKind, tokens: usize) -> Self {
        Self {
            tools: 0,
            up_front: if kind == ExtraKind::OnDemand { 0 } else { tokens },
            definitions: if kind == ExtraKind::Definitions { tokens } else { 0 },
            if_all_loaded: tokens,
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.tools += other.tools;
        self.up_front += other.up_front;
        self.definitions += other.definitions;
        self.if_all_loaded += other.if_all_loaded;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |mut total, cost| {
            total += cost;
            total
        })
    }
}
