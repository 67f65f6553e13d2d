//! Fits a budget while giving up few tools: whatever saves most for each tool lost goes first.
//!
//! That is the costliest tool, or else a whole server, whose instructions go with its last tool.

use std::collections::BTreeMap;

use harnesses::model::offer::{ExtraKind, Offered};

use super::{Choice, HideCause, OffCause, Planner, Prediction, ToolId};
use crate::audit::Cost;
use crate::audit::tokens::count_wire;

/// Where a harness refills what was freed, later rounds aim ever lower, so that there are few.
const PATIENT_ROUNDS: u32 = 8;
const MAX_RETURNS: usize = 32;

/// What one server can still give up.
#[derive(Default)]
struct Stock<'p> {
    /// With their tokens, cheapest first.
    tools: Vec<(usize, &'p Offered)>,
    /// All that goes with the server.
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

/// Each tool given up, with its tokens.
type GivenUp = Vec<(usize, ToolId)>;

impl Planner<'_> {
    /// `Err` holds the fewest tokens that can be reached, if that is over the budget.
    pub(super) fn fit(&self, start: &Choice, budget: usize) -> Result<(Choice, Prediction), usize> {
        let (mut choice, mut given_up) = (start.clone(), GivenUp::new());
        let mut after = self.settle(&mut choice);
        let mut round = 0_u32;
        while let Some(excess @ 1..) = after.cost.up_front.checked_sub(budget) {
            let haste = 2_usize.saturating_pow(round.saturating_sub(PATIENT_ROUNDS));
            let decisions = |choice: &Choice| choice.hidden.len() + choice.off.len();
            let before = decisions(&choice);
            given_up.extend(self.cut(&mut choice, &after, excess.saturating_mul(haste)));
            if decisions(&choice) == before {
                return Err(after.cost.up_front);
            }
            after = self.settle(&mut choice);
            round += 1;
        }
        Ok(self.take_back((choice, after), given_up, budget))
    }

    /// Gives up `excess` tokens, going by what each tool costs now.
    fn cut(&self, choice: &mut Choice, now: &Prediction, mut excess: usize) -> GivenUp {
        let (mut stocks, mut given_up) = (self.stocks(choice, now), GivenUp::new());
        while excess > 0 {
            let cuts = stocks.iter().flat_map(|(member, stock)| stock.cuts(*member));
            let Some(cut) = cuts.max_by(|a, b| a.compare(*b, excess)) else { break };
            let Some(stock) = stocks.get_mut(&cut.member) else { break };
            for (tokens, tool) in stock.tools.split_off(stock.tools.len() - cut.tools) {
                choice.hide(tool, HideCause::Budget);
                given_up.push((tokens, ToolId::of(tool)));
            }
            stock.tokens -= cut.tokens;
            if cut.whole_server {
                stocks.remove(&cut.member);
            }
            if cut.tools == 0 {
                choice.off.insert(self.loadout.members[cut.member].entry, OffCause::NoToolLeft);
            }
            // What a cut of no cost of its own saves, only a new prediction can tell.
            excess = if cut.tokens == 0 { 0 } else { excess.saturating_sub(cut.tokens) };
        }
        given_up
    }

    fn stocks<'p>(&self, choice: &Choice, now: &'p Prediction) -> BTreeMap<usize, Stock<'p>> {
        let mut stocks: BTreeMap<usize, Stock> = BTreeMap::new();
        for tool in now.load().filter(|tool| !choice.hides(tool)) {
            let (stock, tokens) = (stocks.entry(tool.server).or_default(), Cost::of_tool(tool));
            stock.tokens += tokens.up_front;
            if self.goal.keeps(self.loadout, tool) {
                stock.has_kept_tool = true;
            } else {
                stock.tools.push((tokens.up_front, tool));
            }
        }
        for extra in now.offer.extras.iter().filter(|extra| extra.kind != ExtraKind::OnDemand) {
            if let Some(member) = extra.server {
                stocks.entry(member).or_default().tokens += count_wire(&extra.wire);
            }
        }
        stocks.values_mut().for_each(|stock| stock.tools.sort_by_key(|(tokens, _)| *tokens));
        stocks
    }

    /// The last cut may have freed enough for earlier ones to be undone.
    fn take_back(
        &self,
        mut best: (Choice, Prediction),
        mut given_up: GivenUp,
        budget: usize,
    ) -> (Choice, Prediction) {
        given_up.sort();
        for (tokens, tool) in given_up.into_iter().take(MAX_RETURNS) {
            if best.1.cost.up_front + tokens > budget {
                break;
            }
            let mut choice = best.0.clone();
            choice.hidden.remove(&tool);
            let after = self.settle(&mut choice);
            if after.cost.up_front <= budget {
                best = (choice, after);
            }
        }
        best
    }
}

impl Stock<'_> {
    fn cuts(&self, member: usize) -> impl Iterator<Item = Cut> {
        let whole =
            Cut { member, whole_server: true, tools: self.tools.len(), tokens: self.tokens };
        let costliest = self.tools.last().filter(|_| self.has_kept_tool || self.tools.len() > 1);
        let single =
            costliest.map(|&(tokens, _)| Cut { member, whole_server: false, tools: 1, tokens });
        single.into_iter().chain((!self.has_kept_tool).then_some(whole))
    }
}

impl Cut {
    /// The better cut is the greater. Tokens beyond `excess` are worth nothing.
    fn compare(self, other: Self, excess: usize) -> std::cmp::Ordering {
        let worth = |cut: Self, rival: Self| cut.tokens.min(excess) * rival.tools.max(1);
        let smaller = (other.tools, other.tokens).cmp(&(self.tools, self.tokens));
        worth(self, other).cmp(&worth(other, self)).then(smaller)
    }
}
