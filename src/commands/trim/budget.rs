//! Fits a budget while giving up few tools: whatever saves most for each tool lost goes first.
//!
//! That is the costliest tool, or else a whole server, whose instructions go with its last tool.

use std::collections::BTreeMap;

use harnesses::model::offer::{ExtraKind, Offered};

use super::{Choice, HideCause, OffCause, Planner, Prediction, ToolId};
use crate::audit::Cost;

/// A harness may fill freed room with other tools. After this many rounds, each round cuts twice as
/// much as the last, so that the search ends soon.
const EXACT_ROUNDS: u32 = 8;
/// How many of the hidden tools are tried again at the end.
const MAX_RESTORED: usize = 32;

/// What one server can still give up.
#[derive(Default)]
struct Candidates<'p> {
    /// Cheapest first.
    tools: Vec<Candidate<'p>>,
    /// The tokens that switching the whole server off would save.
    tokens: usize,
    has_kept_tool: bool,
}

#[derive(Clone, Copy)]
struct Cut {
    member: usize,
    whole_server: bool,
    tools: usize,
    tokens: usize,
}

struct Candidate<'p> {
    tool: &'p Offered,
    tokens: usize,
}

/// A tool that was hidden for the budget. The cheaper is the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GivenUp {
    tokens: usize,
    tool: ToolId,
}

impl Planner<'_> {
    /// `Err` holds the fewest tokens that can be reached, if that is over the budget.
    pub(super) fn fit(&self, start: &Choice, budget: usize) -> Result<(Choice, Prediction), usize> {
        let (mut choice, mut given_up) = (start.clone(), Vec::new());
        let mut after = self.settle(&mut choice);
        let mut round = 0_u32;
        while let Some(excess @ 1..) = after.cost.up_front.checked_sub(budget) {
            let factor = 2_usize.saturating_pow(round.saturating_sub(EXACT_ROUNDS));
            let decisions = |choice: &Choice| choice.hidden.len() + choice.off.len();
            let before = decisions(&choice);
            given_up.extend(self.cut(&mut choice, &after, excess.saturating_mul(factor)));
            if decisions(&choice) == before {
                return Err(after.cost.up_front);
            }
            after = self.settle(&mut choice);
            round += 1;
        }
        // The last cut may have freed enough for earlier ones to be undone.
        given_up.sort();
        for GivenUp { tokens, tool } in given_up.into_iter().take(MAX_RESTORED) {
            if after.cost.up_front + tokens > budget {
                break;
            }
            let mut restored = choice.clone();
            restored.hidden.remove(&tool);
            let prediction = self.settle(&mut restored);
            if prediction.cost.up_front <= budget {
                (choice, after) = (restored, prediction);
            }
        }
        Ok((choice, after))
    }

    /// Gives up `excess` tokens, going by what each tool costs now.
    fn cut(&self, choice: &mut Choice, now: &Prediction, mut excess: usize) -> Vec<GivenUp> {
        let (mut candidates, mut given_up) = (self.candidates(choice, now), Vec::new());
        while excess > 0 {
            let cuts = candidates.iter().flat_map(|(member, server)| server.cuts(*member));
            let Some(cut) = cuts.max_by(|a, b| a.compare(*b, excess)) else { break };
            let Some(server) = candidates.get_mut(&cut.member) else { break };
            for Candidate { tool, tokens } in server.tools.split_off(server.tools.len() - cut.tools)
            {
                choice.hide(tool, HideCause::Budget);
                given_up.push(GivenUp { tokens, tool: ToolId::of(tool) });
            }
            server.tokens -= cut.tokens;
            if cut.whole_server {
                candidates.remove(&cut.member);
            }
            if cut.tools == 0 {
                choice.off.insert(self.loadout.members[cut.member].entry, OffCause::NoToolLeft);
            }
            // Only a new prediction can tell what is saved by hiding a tool that costs nothing itself.
            excess = if cut.tokens == 0 { 0 } else { excess.saturating_sub(cut.tokens) };
        }
        given_up
    }

    fn candidates<'p>(
        &self,
        choice: &Choice,
        now: &'p Prediction,
    ) -> BTreeMap<usize, Candidates<'p>> {
        let counter = &self.loadout.config.counter;
        let mut candidates: BTreeMap<usize, Candidates> = BTreeMap::new();
        for tool in now.load().filter(|tool| !choice.hides(tool)) {
            let (server, tokens) =
                (candidates.entry(tool.server).or_default(), Cost::of_tool(tool, counter));
            server.tokens += tokens.up_front;
            if self.goal.keeps(self.loadout, tool) {
                server.has_kept_tool = true;
            } else {
                server.tools.push(Candidate { tool, tokens: tokens.up_front });
            }
        }
        for extra in now.offer.extras.iter().filter(|extra| extra.kind != ExtraKind::OnDemand) {
            if let Some(member) = extra.server {
                candidates.entry(member).or_default().tokens +=
                    Cost::of_extra(extra, counter).up_front;
            }
        }
        candidates.values_mut().for_each(|server| server.tools.sort_by_key(|tool| tool.tokens));
        candidates
    }
}

impl Candidates<'_> {
    fn cuts(&self, member: usize) -> impl Iterator<Item = Cut> {
        let whole =
            Cut { member, whole_server: true, tools: self.tools.len(), tokens: self.tokens };
        let costliest = self.tools.last().filter(|_| self.has_kept_tool || self.tools.len() > 1);
        let single = costliest.map(|tool| Cut {
            member,
            whole_server: false,
            tools: 1,
            tokens: tool.tokens,
        });
        single.into_iter().chain((!self.has_kept_tool).then_some(whole))
    }
}

impl Cut {
    /// The cut that saves more tokens for each tool lost is the greater, and of two equal ones the
    /// smaller. Tokens saved beyond `excess` do not count.
    fn compare(self, other: Self, excess: usize) -> std::cmp::Ordering {
        let worth = |cut: Self, rival: Self| cut.tokens.min(excess) * rival.tools.max(1);
        let smaller = (other.tools, other.tokens).cmp(&(self.tools, self.tokens));
        worth(self, other).cmp(&worth(other, self)).then(smaller)
    }
}
