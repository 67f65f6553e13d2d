//! What one harness gives its model, and what that costs.

use std::sync::Arc;

use harnesses::Host;
use harnesses::document::{Code, Diagnostic};
use harnesses::model::entry::{Entry, EntryId, State};
use harnesses::model::offer::{Connected, Offer, Offered};
use jiff::Timestamp;
use serde_json::Value;

use super::config::Config;
use super::cost::Cost;
use super::diagnosis::{Diagnosis, Programs};
use super::duplicates::{self, Duplicate};
use super::outcome::{EntryOutcome, Examiner};
use super::plan::{HarnessPlan, Step};
use super::request::Request;
use super::status::Status;
use super::tokens::Counter;
use crate::base::redact::Mask;
use crate::mcp::catalog::Listed;

pub struct Loadout {
    pub config: Config,
    /// By [`EntryId`].
    pub(super) outcomes: Vec<EntryOutcome>,
    pub diagnoses: Vec<Diagnosis>,
    /// The listed servers. [`Offered::server`] is an index into them.
    pub members: Vec<Member>,
    pub offer: Offer,
    /// By index into the offer's tools.
    tool_costs: Vec<Cost>,
    pub cost: Cost,
    pub duplicates: Vec<Duplicate>,
    /// Whether the guard started a server outside the project.
    pub used_empty_folder: bool,
}

/// An entry, with what the audit found out about it.
#[derive(Clone, Copy)]
pub struct Audited<'a> {
    pub id: EntryId,
    pub entry: &'a Entry,
    pub outcome: &'a EntryOutcome,
}

/// A server whose tools were listed.
pub struct Member {
    pub entry: EntryId,
    /// The entry's name, masked.
    pub name: String,
    pub listed: Arc<Listed>,
    /// Its tools, as indexes into the offer.
    pub offered: Vec<usize>,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
pub struct Counts {
    /// The servers that load.
    pub loading: usize,
    /// Those of them that were not listed.
    pub unlisted: usize,
    /// Entries whose state is not known, and files that could not be read.
    pub unknown: usize,
}

impl Loadout {
    /// `results` holds the status of each of the plan's jobs.
    pub(super) fn new(
        host: &Host,
        request: &Request,
        plan: HarnessPlan,
        results: &[Status],
        mask: &Mask,
    ) -> Self {
        let HarnessPlan { mut config, steps } = plan;
        let used_empty_folder =
            steps.iter().any(|step| matches!(step, Step::Run { in_empty_folder: true, .. }));
        let programs = Programs::default();
        let mut examiner = Examiner { host, request, config: &config, results, programs };
        let (mut outcomes, mut diagnoses) = (Vec::new(), Vec::new());
        for (id, step) in steps.iter().enumerate() {
            outcomes.push(examiner.outcome(id, step, &mut diagnoses));
        }
        // A server that was started in the empty folder may have failed only because of that.
        if !used_empty_folder && let Some(problem) = required_failure(&config, &outcomes) {
            config.setup.refuse(problem);
            outcomes.iter_mut().for_each(|outcome| outcome.status = Status::Inactive);
        }
        let mut loadout = Self {
            duplicates: duplicates::find(&config.setup.entries, &outcomes),
            config,
            outcomes,
            diagnoses,
            members: Vec::new(),
            offer: Offer::default(),
            tool_costs: Vec::new(),
            cost: Cost::default(),
            used_empty_folder,
        };
        loadout.offer_tools(mask);
        loadout
    }

    /// Gives the harness the tool lists in `outcomes`, and counts what its model gets of them.
    pub(super) fn offer_tools(&mut self, mask: &Mask) {
        let member = |Audited { id, entry, outcome }| {
            Some(Member::new(id, mask.apply(&entry.name).into_owned(), outcome.listed()?))
        };
        self.members = self.audited().filter_map(member).collect();
        if self.members.is_empty() {
            return;
        }
        self.offer = self.config.session.offer(&self.connected());
        let counter = &mut self.config.counter;
        if counter.known.is_empty() {
            counter.learn(&Vec::from_iter(self.offer.tools.iter().flat_map(Offered::wires)));
        }
        self.tool_costs =
            self.offer.tools.iter().map(|tool| Cost::of_tool(tool, counter)).collect();
        self.cost = attribute_costs(&self.offer, &self.tool_costs, counter, &mut self.members);
    }

    /// When the oldest of the remembered launches was, if its figures come from any.
    pub fn remembered_at(&self) -> Option<Timestamp> {
        let remembered = self.outcomes.iter().filter_map(|outcome| outcome.remembered.as_ref());
        remembered.map(|launch| launch.at).min()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.config.setup.entries
    }

    pub fn outcome(&self, entry: EntryId) -> &EntryOutcome {
        &self.outcomes[entry]
    }

    pub fn audited(&self) -> impl Iterator<Item = Audited<'_>> {
        let pairs = self.entries().iter().zip(&self.outcomes).enumerate();
        pairs.map(|(id, (entry, outcome))| Audited { id, entry, outcome })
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

    pub fn cost_of(&self, tool: usize) -> Cost {
        self.tool_costs[tool]
    }

    /// Where the nearest known version stands in for the real one, a sentence that says so.
    pub fn version_doubt(&self) -> Option<String> {
        self.config.release.doubt().filter(|_| !self.entries().is_empty())
    }

    /// The same for the model.
    pub fn model_doubt(&self) -> Option<String> {
        self.config.model.doubt().filter(|_| !self.members.is_empty())
    }

    pub fn counts(&self) -> Counts {
        let loading = self.outcomes.iter().filter(|outcome| outcome.is_active()).count();
        let unknown = self.entries().iter().filter(|entry| entry.state() == State::Unknown).count();
        Counts {
            loading,
            unlisted: loading - self.members.len(),
            unknown: unknown + self.config.setup.unreadable_files(),
        }
    }

    /// The cost of the listed servers; `None` if something loads, or may, and nothing was listed.
    pub fn known_cost(&self) -> Option<Cost> {
        let Counts { loading, unknown, .. } = self.counts();
        (loading + unknown == 0 || !self.members.is_empty()).then_some(self.cost)
    }
}

/// Gives each member its tools and its cost, and returns the cost of the whole offer.
fn attribute_costs(
    offer: &Offer,
    tool_costs: &[Cost],
    counter: &Counter,
    members: &mut [Member],
) -> Cost {
    let mut total = tool_costs.iter().copied().sum();
    for (index, tool) in offer.tools.iter().enumerate() {
        members[tool.server].offered.push(index);
        members[tool.server].cost += tool_costs[index];
    }
    for extra in &offer.extras {
        let cost = Cost::of_extra(extra, counter);
        total += cost;
        if let Some(server) = extra.server {
            members[server].cost += cost;
        }
    }
    total
}

fn required_failure(config: &Config, outcomes: &[EntryOutcome]) -> Option<Diagnostic> {
    config.setup.entries.iter().zip(outcomes).find_map(|(entry, outcome)| {
        let (at, Status::Failed(failed)) = (entry.required.as_ref()?, &outcome.status) else {
            return None;
        };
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
        outcome.fails().then(|| problem.server(&entry.name))
    })
}

impl Member {
    fn new(entry: EntryId, name: String, listed: &Arc<Listed>) -> Self {
        Self { entry, name, listed: listed.clone(), offered: Vec::new(), cost: Cost::default() }
    }

    fn connected(&self) -> Connected<'_> {
        Connected { entry: Some(self.entry), name: &self.name, catalogue: &self.listed.catalogue }
    }
}
