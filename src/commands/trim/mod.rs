//! Plans what to switch off. Every figure of a plan comes from reading the harness again, with the
//! plan's edits laid over its files in memory.
//!
//! ```text
//! goal -> choice (lossless, unused, budget) -> edits -> prediction -> apply
//! ```

mod apply;
pub(super) mod args;
mod budget;
mod choice;
mod goal;
mod lossless;
mod options;
mod prediction;
pub mod report;
mod snippet;
mod unused;
mod view;

use harnesses::model::edit::{Edit, Trim};
use harnesses::model::offer::Offered;

pub use choice::{Choice, HideCause, OffCause, ToolId};
pub use goal::{Budget, Goal, Pattern};
pub use prediction::Prediction;

use crate::audit::usage::Usage;
use crate::audit::{Audit, Audited, Loadout};

/// Each round hides the unwanted tools that the last one uncovered.
const MAX_ROUNDS: usize = 8;
/// A suggestion that is known to save less than this is not worth its drawback, and is left out.
const WORTHWHILE_PERCENT: usize = 10;

pub struct Plan<'a> {
    pub loadout: &'a Loadout,
    /// `None` if the records were not read.
    pub usage: Option<&'a Usage>,
    pub choice: Choice,
    pub after: Prediction,
    /// If the budget cannot be met: the fewest tokens that can be reached.
    pub least_tokens: Option<usize>,
    pub suggestions: Vec<Suggestion>,
}

/// A step that is no part of the plan.
pub struct Suggestion {
    pub step: String,
    /// In every request, on top of the plan.
    pub tokens_saved: Option<usize>,
}

/// One harness, and what is wanted of it.
struct Planner<'a, 'g> {
    audit: &'a Audit,
    loadout: &'a Loadout,
    goal: &'g Goal,
    /// `None` if the records were not read.
    usage: Option<&'a Usage>,
}

/// `usage` has one item for each loadout, or none.
pub fn plan<'a>(audit: &'a Audit, usage: &'a [Usage], goal: &Goal) -> Vec<Plan<'a>> {
    let planner = |(index, loadout)| Planner { audit, loadout, goal, usage: usage.get(index) };
    audit.loadouts.iter().enumerate().map(|loadout| planner(loadout).plan()).collect()
}

impl<'a> Planner<'a, '_> {
    fn plan(&self) -> Plan<'a> {
        let mut choice = Choice::default();
        let listed = self.loadout.offer.tools.iter().filter(|tool| tool.reaches_model());
        self.hide_unwanted(&mut choice, listed);
        self.switch_off_dropped(&mut choice);
        self.switch_off_dead(&mut choice);
        self.switch_off_twins(&mut choice);
        self.give_up_unused(&mut choice);
        let mut after = self.settle(&mut choice);
        let mut least_tokens = None;
        if let Some(budget) =
            self.goal.budget(self.loadout).filter(|budget| after.cost.up_front > *budget)
        {
            match self.fit(&choice, budget) {
                Ok(fitted) => (choice, after) = fitted,
                Err(least) => least_tokens = Some(least.min(after.cost.up_front)),
            }
        }
        let suggestions = self.suggestions(&choice, &after);
        Plan { loadout: self.loadout, usage: self.usage, choice, after, least_tokens, suggestions }
    }

    /// A listed server goes with its last tool. This covers those whose tools are not known.
    fn switch_off_dropped(&self, choice: &mut Choice) {
        for Audited { id, entry, outcome } in self.loadout.audited() {
            let has_tools = self.loadout.member(id).is_some_and(|member| member.cost.tools > 0);
            if outcome.is_active() && !has_tools && self.goal.drops_server(&entry.name) {
                choice.off.insert(id, OffCause::Dropped);
            }
        }
    }

    /// Returns whether there was a new one to hide.
    fn hide_unwanted<'t>(
        &self,
        choice: &mut Choice,
        tools: impl Iterator<Item = &'t Offered>,
    ) -> bool {
        let before = choice.hidden.len();
        for tool in tools {
            if let Some(cause) = self.goal.cause_to_hide(self.loadout, tool) {
                choice.hide(tool, cause);
            }
        }
        choice.hidden.len() > before
    }

    /// Predicts the load, and hides the unwanted tools that come to light, until there are none.
    /// Hiding a tool can uncover another, such as one that had the same exposed name.
    fn settle(&self, choice: &mut Choice) -> Prediction {
        let mut after = self.cheapest(choice);
        for _ in 0..MAX_ROUNDS {
            if !self.hide_unwanted(choice, after.load()) {
                break;
            }
            after = self.cheapest(choice);
        }
        after
    }

    /// The prediction with deferral switched on, unless that is known to save nothing.
    fn cheapest(&self, choice: &Choice) -> Prediction {
        let plain = self.predict(&self.audit.host, choice, false);
        let is_part_of_plan = |edit: &Edit| !matches!(edit, Edit::Suggestion { .. });
        if !self.deferral_edits(choice).iter().any(is_part_of_plan) {
            return plain;
        }
        let deferred = self.predict(&self.audit.host, choice, true);
        match plain.cost.up_front.saturating_sub(deferred.cost.up_front) {
            0 if plain.servers.is_empty() && !plain.unlisted.is_empty() => deferred,
            0 => plain,
            saved => Prediction { deferral_saves: Some(saved), ..deferred },
        }
    }

    fn deferral_edits(&self, choice: &Choice) -> Vec<Edit> {
        let edits = |trim: &Trim| self.loadout.config.session.edits(self.loadout.entries(), trim);
        let trim = choice.trim(self.loadout, true);
        let (with, without) = (edits(&trim), edits(&Trim { defer: false, ..trim }));
        with.into_iter().filter(|edit| !without.contains(edit)).collect()
    }

    fn suggestions(&self, choice: &Choice, after: &Prediction) -> Vec<Suggestion> {
        if after.cost.definitions == 0 && after.unlisted.is_empty() {
            return Vec::new();
        }
        let suggestion = |edit| {
            let Edit::Suggestion { step, variable } = edit else { return None };
            let Some((name, value)) = variable else {
                return Some(Suggestion { step, tokens_saved: None });
            };
            let mut host = self.audit.host.clone();
            host.env.set(name, value);
            let tokens = self.predict(&host, choice, after.defers).cost.up_front;
            let saved = after.cost.up_front.saturating_sub(tokens);
            let is_worthwhile = saved * 100 > after.cost.up_front * WORTHWHILE_PERCENT;
            is_worthwhile.then_some(Suggestion { step, tokens_saved: Some(saved) })
        };
        self.deferral_edits(choice).into_iter().filter_map(suggestion).collect()
    }
}
