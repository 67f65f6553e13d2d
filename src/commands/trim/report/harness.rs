//! One harness's plan.

use std::collections::{BTreeMap, HashSet};

use harnesses::model::entry::EntryId;
use harnesses::model::offer::Offered;
use schemars::JsonSchema;
use serde::Serialize;

use super::Change;
use crate::audit::tokens::Basis;
use crate::audit::{Cost, Counts, EntryOutcome, Loadout, Status};
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::trim::{HideCause, OffCause, Plan, ToolId};
use crate::commands::usage::report::HarnessUse;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;
use crate::render::common::is_deferred;
use crate::report::installed::Load;

#[derive(Serialize, JsonSchema)]
pub struct HarnessPlan {
    pub name: Safe,
    /// The basis of every token figure but `definition_tokens`.
    pub token_basis: Basis,
    pub refuses_to_start: bool,
    /// The conversation records that were read for it; null if the run needs none.
    pub records: Option<HarnessUse>,
    /// It sends most tools only on demand, so hiding them saves little.
    pub already_defers: bool,
    pub before: Figures,
    pub after: Figures,
    /// In every request.
    pub tokens_saved: Option<usize>,
    /// If the budget cannot be met: the fewest tokens that can be reached. No tool is then given up for it.
    pub least_tokens: Option<usize>,
    /// What to do, in order.
    pub changes: Vec<Change>,
    /// Every change was tried on the harness's files in memory. If false, `after` and `load` take the rest on trust.
    pub verified: bool,
    pub switched_off: Vec<SwitchedOff>,
    /// The tools that the model loses. A twin's are not among them.
    pub hidden: Vec<Hidden>,
    /// The changes turn deferral on, and what that saves in every request.
    pub defers: bool,
    pub deferral_saves: Option<usize>,
    /// Servers and tools that should go, but that the changes do not reach.
    pub out_of_reach: Vec<Safe>,
    /// Servers that would still load but were not listed. The plan and its figures leave them out.
    pub unlisted: Vec<UnlistedServer>,
    /// Entries whose state could not be read, and files that could not be.
    pub unknown: usize,
    /// Further steps with a price of their own. No figure counts on them.
    pub suggestions: Vec<Suggestion>,
    /// The tools that the model gets after the changes.
    pub load: Vec<Load>,
}

/// As in an `installed` report: null is unknown.
#[derive(Serialize, JsonSchema)]
pub struct Figures {
    pub servers: Option<usize>,
    pub tools: Option<usize>,
    pub tokens: Option<usize>,
    pub definition_tokens: Option<usize>,
    pub tokens_if_all_loaded: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct SwitchedOff {
    pub server: Safe,
    pub cause: SwitchOffCause,
    pub reason: Safe,
    /// What it has in every request now; null if it was not listed.
    pub tokens: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SwitchOffCause {
    Twin,
    Dead,
    NoToolLeft,
    Unused,
}

#[derive(Serialize, JsonSchema)]
pub struct Hidden {
    pub server: Safe,
    pub tool: Safe,
    pub exposed_as: Safe,
    pub cause: HideCause,
    pub effect: Effect,
    /// What it has in every request now.
    pub tokens: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct UnlistedServer {
    pub server: Safe,
    pub reason: Safe,
}

#[derive(Serialize, JsonSchema)]
pub struct Suggestion {
    pub step: Safe,
    /// In every request, beyond what the changes save.
    pub tokens_saved: Option<usize>,
}

impl HarnessPlan {
    /// The hidden tools of the servers that stay on.
    pub fn hidden_singly(&self) -> impl Iterator<Item = &Hidden> {
        self.hidden
            .iter()
            .filter(|tool| self.switched_off.iter().all(|off| off.server != tool.server))
    }

    pub fn new(plan: &Plan, mask: &Mask) -> Self {
        let Plan { loadout, after, .. } = plan;
        let off = plan.choice.switched_off(loadout);
        let counts @ Counts { unknown, .. } = loadout.counts();
        let before = Figures::new(counts, loadout.cost);
        let (listed, unlisted) = (after.servers.len(), after.unlisted.len());
        let figures =
            Figures::new(Counts { loading: listed + unlisted, unlisted, unknown }, after.cost);
        let unlisted = after.unlisted.iter().map(|server| UnlistedServer {
            server: mask.line(&server.name),
            reason: why_unlisted(server.entry.map(|id| loadout.outcome(id)), mask),
        });
        let switched_off = off.iter().map(|(id, why)| SwitchedOff::new(loadout, *id, *why, mask));
        let suggestions = plan.suggestions.iter().map(|suggestion| Suggestion {
            step: mask.line(&suggestion.step),
            tokens_saved: suggestion.tokens_saved,
        });
        Self {
            name: loadout.config.profile().name.into(),
            token_basis: loadout.config.basis(),
            refuses_to_start: loadout.config.setup.refusal.is_some(),
            records: plan.usage.map(|usage| HarnessUse::new(loadout, usage, mask)),
            already_defers: is_deferred(loadout.cost.up_front, loadout.cost.if_all_loaded),
            tokens_saved: before.tokens.map(|tokens| tokens.saturating_sub(after.cost.up_front)),
            before,
            after: figures,
            least_tokens: plan.least_tokens,
            changes: after.edits.iter().map(|edit| Change::new(edit, mask)).collect(),
            verified: after.verified,
            switched_off: switched_off.collect(),
            hidden: hidden(plan, &off, mask),
            defers: after.defers,
            deferral_saves: after.deferral_saves,
            out_of_reach: out_of_reach(plan, &off).map(|name| mask.line(name)).collect(),
            unlisted: unlisted.collect(),
            unknown,
            suggestions: suggestions.collect(),
            load: after
                .load()
                .map(|tool| {
                    Load::new(loadout, tool, Cost::of_tool(tool, &loadout.config.counter), mask)
                })
                .collect(),
        }
    }
}

impl Figures {
    fn new(Counts { loading: servers, unlisted, unknown }: Counts, cost: Cost) -> Self {
        let cost = (servers > unlisted || servers + unknown == 0).then_some(cost);
        Self {
            servers: (servers > 0 || unknown == 0).then_some(servers),
            tools: cost.map(|cost| cost.tools),
            tokens: cost.map(|cost| cost.up_front),
            definition_tokens: cost.map(|cost| cost.definitions),
            tokens_if_all_loaded: cost.map(|cost| cost.if_all_loaded),
        }
    }
}

impl SwitchedOff {
    pub fn is_a_loss(&self) -> bool {
        matches!(self.cause, SwitchOffCause::NoToolLeft | SwitchOffCause::Unused)
    }

    fn new(loadout: &Loadout, entry: EntryId, cause: OffCause, mask: &Mask) -> Self {
        use SwitchOffCause::{Dead, NoToolLeft, Twin, Unused};
        let name = |id: EntryId| mask.line(&loadout.entries()[id].name);
        let (cause, reason) = match cause {
            OffCause::DuplicateOf(kept) => {
                (Twin, safe!("it is the same server as `{}`", name(kept)))
            }
            OffCause::MissingCommand => (Dead, "its command is not found".into()),
            OffCause::MissingFolder => (Dead, "its working folder does not exist".into()),
            OffCause::NoToolLeft => (NoToolLeft, "none of its tools is left".into()),
            OffCause::Dropped => (NoToolLeft, "--drop names it".into()),
            OffCause::Budget => (NoToolLeft, "it does not fit the budget".into()),
            OffCause::Unused => (Unused, "it was never called".into()),
        };
        let tokens = loadout.member(entry).map(|member| member.cost.up_front);
        Self { server: name(entry), cause, reason, tokens }
    }
}

/// Compares the loads before and after, so that a tool lost as a side effect shows too.
fn hidden(plan: &Plan, off: &BTreeMap<EntryId, OffCause>, mask: &Mask) -> Vec<Hidden> {
    let loadout = plan.loadout;
    let left: HashSet<ToolId> = plan.after.load().map(ToolId::of).collect();
    let is_lost = |tool: &Offered| {
        let is_twins =
            matches!(off.get(&loadout.members[tool.server].entry), Some(OffCause::DuplicateOf(_)));
        tool.reaches_model() && !is_twins && !left.contains(&ToolId::of(tool))
    };
    let row = |tool: &Offered| {
        let Load { server, tool: name, exposed_as, tokens, .. } =
            Load::new(loadout, tool, Cost::of_tool(tool, &loadout.config.counter), mask);
        let cause = plan
            .choice
            .hidden
            .get(&ToolId::of(tool))
            .map_or(HideCause::SideEffect, |hiding| hiding.cause);
        let effect = Tool::read(loadout.definition(tool)).effect;
        Hidden { server, tool: name, exposed_as, cause, effect, tokens }
    };
    loadout.offer.tools.iter().filter(|tool| is_lost(tool)).map(row).collect()
}

fn out_of_reach<'p>(
    plan: &'p Plan,
    off: &'p BTreeMap<EntryId, OffCause>,
) -> impl Iterator<Item = &'p str> {
    let Plan { loadout, choice, after, .. } = plan;
    let listed = after.servers.iter().map(|member| loadout.members[*member].entry);
    let loading = listed.chain(after.unlisted.iter().filter_map(|server| server.entry));
    let servers = loading.filter(|id| off.contains_key(id)).map(|id| &loadout.entries()[id].name);
    let tools = after.load().filter(|tool| choice.hides(tool)).map(|tool| &tool.exposed_as);
    servers.chain(tools).map(String::as_str)
}

fn why_unlisted(outcome: Option<&EntryOutcome>, mask: &Mask) -> Safe {
    match outcome.map(|outcome| &outcome.status) {
        _ if outcome.is_some_and(|outcome| outcome.remembered.is_some()) => {
            "its last launch listed no tools".into()
        }
        Some(Status::Skipped(reason) | Status::Unlaunchable(reason)) => mask.line(&reason.message),
        Some(Status::Failed(failed)) => safe!("it {}", failed.cause),
        Some(Status::NotLaunched(_)) => {
            "it needs --launch, and if it is remote also --remote".into()
        }
        Some(Status::Inactive | Status::Listed(_)) | None => {
            "it loads only after the changes".into()
        }
    }
}
