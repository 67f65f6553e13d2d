//! Fits a budget by giving up what is least used. Where use is unknown, a server stays or goes
//! whole, the costliest first: nothing tells which of its tools matter.

use std::cmp::Reverse;

use harnesses::model::offer::{ExtraKind, Offered};

use super::{Choice, HideCause, OffCause, Planner, Prediction};
use crate::audit::Cost;
use crate::audit::usage::Use;

/// A harness may fill freed room with other tools. After this many rounds, each round cuts twice as
/// much as the last, so that the search ends soon.
const EXACT_ROUNDS: u32 = 8;
/// How many cuts are tried again at the end.
const MAX_RESTORED: usize = 32;

/// One thing that can be given up.
struct Cut {
    rank: Rank,
    member: usize,
    /// `None` for the whole server. Else an index into the loadout's offer.
    tool: Option<usize>,
    tokens: usize,
}

/// The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    calls: usize,
    kind: Kind,
}

/// The order among cuts that lose equally many calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    UnusedServer,
    DestructiveTool,
    OtherTool,
    /// A server that is used, or may be.
    Server,
}

impl Planner<'_, '_> {
    /// `Err` holds the fewest tokens that can be reached, if that is over the budget.
    pub(super) fn fit(&self, start: &Choice, budget: usize) -> Result<(Choice, Prediction), usize> {
        let mut made: Vec<Cut> = Vec::new();
        let mut fitted = self.with_cuts(start, made.iter());
        let mut round = 0_u32;
        while let Some(excess @ 1..) = fitted.1.cost.up_front.checked_sub(budget) {
            let factor = 2_usize.saturating_pow(round.saturating_sub(EXACT_ROUNDS));
            let cuts = self.cuts(&fitted.0, &fitted.1);
            if cuts.is_empty() {
                return Err(fitted.1.cost.up_front);
            }
            made.extend(enough(cuts, excess.saturating_mul(factor)));
            fitted = self.with_cuts(start, made.iter());
            round += 1;
        }
        // The last cut may have freed enough for earlier ones to be undone, the most used first.
        for index in (0..made.len()).rev().take(MAX_RESTORED) {
            let Cut { rank, member, tool, tokens } = made[index];
            let is_mostly_gone = made
                .iter()
                .any(|other| other.member == member && other.tool.is_none() != tool.is_none());
            if rank.kind == Kind::DestructiveTool
                || is_mostly_gone
                || fitted.1.cost.up_front + tokens > budget
            {
                continue;
            }
            let restored = self.with_cuts(start, made[..index].iter().chain(&made[index + 1..]));
            if restored.1.cost.up_front <= budget {
                fitted = restored;
                made.remove(index);
            }
        }
        Ok(fitted)
    }

    fn with_cuts<'c>(
        &self,
        start: &Choice,
        cuts: impl Iterator<Item = &'c Cut>,
    ) -> (Choice, Prediction) {
        let (loadout, mut choice) = (self.loadout, start.clone());
        for cut in cuts {
            match cut.tool {
                Some(index) => choice.hide(&loadout.offer.tools[index], HideCause::Budget),
                None => choice.give_up(
                    loadout,
                    loadout.members[cut.member].entry,
                    OffCause::Budget,
                    HideCause::Budget,
                ),
            }
        }
        let prediction = self.settle(&mut choice);
        (choice, prediction)
    }

    /// All that can still be given up, in order.
    fn cuts(&self, choice: &Choice, now: &Prediction) -> Vec<Cut> {
        let is_on = |member: &usize| !choice.off.contains_key(&self.loadout.members[*member].entry);
        let servers = now.servers.iter().copied().filter(is_on);
        let mut cuts: Vec<Cut> =
            servers.flat_map(|member| self.cuts_of(member, choice, now)).collect();
        cuts.sort_by_key(|cut| (cut.rank, Reverse(cut.tokens)));
        cuts
    }

    fn cuts_of(&self, member: usize, choice: &Choice, now: &Prediction) -> Vec<Cut> {
        let (loadout, counter) = (self.loadout, &self.loadout.config.counter);
        let tools: Vec<&Offered> =
            now.load().filter(|tool| tool.server == member && !choice.hides(tool)).collect();
        let extras = now
            .offer
            .extras
            .iter()
            .filter(|extra| extra.server == Some(member) && extra.kind != ExtraKind::OnDemand);
        let costs = tools.iter().map(|tool| Cost::of_tool(tool, counter));
        let tokens =
            costs.chain(extras.map(|extra| Cost::of_extra(extra, counter))).sum::<Cost>().up_front;
        let entry = loadout.members[member].entry;
        let used = match self.use_of(entry) {
            _ if self.replaces_a_twin(choice, entry) => Use::Unknown("it replaces a duplicate"),
            used => used,
        };
        let rank = match used {
            Use::Called(calls) => Rank { calls, kind: Kind::Server },
            Use::Unused => Rank { calls: 0, kind: Kind::UnusedServer },
            Use::Unknown(_) => Rank { calls: 0, kind: Kind::Server },
        };
        let is_kept = self.goal.keeps_server(&loadout.members[member].name)
            || tools.iter().any(|tool| self.goal.keeps(loadout, tool));
        let whole = (!is_kept).then_some(Cut { rank, member, tool: None, tokens });
        // Where tools cost nothing by themselves, hiding some saves nothing.
        let is_divisible = (is_kept || matches!(used, Use::Called(_)))
            && tools.iter().any(|tool| Cost::of_tool(tool, counter).up_front > 0);
        let singles =
            self.dispensable(&tools).into_iter().filter(|_| is_divisible).filter_map(|single| {
                let is_same =
                    |index: &&usize| loadout.offer.tools[**index].tool == single.tool.tool;
                Some(Cut {
                    rank: Rank {
                        calls: single.calls,
                        kind: if single.is_destructive {
                            Kind::DestructiveTool
                        } else {
                            Kind::OtherTool
                        },
                    },
                    member,
                    tool: Some(*loadout.members[member].offered.iter().find(is_same)?),
                    tokens: Cost::of_tool(single.tool, counter).up_front,
                })
            });
        singles.chain(whole).collect()
    }
}

/// The first cuts that together save `tokens`.
fn enough(cuts: Vec<Cut>, mut tokens: usize) -> impl Iterator<Item = Cut> {
    cuts.into_iter().take_while(move |cut| {
        let is_needed = tokens > 0;
        // Only a new prediction can tell what a whole server saves if its tools cost nothing.
        tokens = if cut.tokens == 0 && cut.tool.is_none() {
            0
        } else {
            tokens.saturating_sub(cut.tokens)
        };
        is_needed
    })
}
