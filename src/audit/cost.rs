//! What tools cost a harness, in tokens.

use std::iter::Sum;
use std::ops::AddAssign;

use harnesses::model::offer::{Extra, ExtraKind, Fate, Offer, Offered};

use super::tokens::count_wire;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The number of tools that reach the model, in full or on demand.
    pub tools: usize,
    /// The tokens in every request.
    pub up_front: usize,
    /// The part of `up_front` that is definitions sent in full.
    pub definitions: usize,
    pub if_all_loaded: usize,
}

impl Cost {
    pub fn of_offer(offer: &Offer) -> Self {
        offer.tools.iter().map(Self::of_tool).chain(offer.extras.iter().map(Self::of_extra)).sum()
    }

    pub fn of_tool(tool: &Offered) -> Self {
        match &tool.fate {
            Fate::Sent(wire) => {
                Self { tools: 1, ..Self::of_text(ExtraKind::Definitions, count_wire(wire)) }
            }
            Fate::Deferred { announcement, definition } => {
                let up_front = count_wire(announcement);
                let if_all_loaded = up_front + count_wire(definition);
                Self { tools: 1, up_front, definitions: 0, if_all_loaded }
            }
            Fate::Filtered(_) | Fate::Dropped(_) | Fate::Replaced(_) => Self::default(),
        }
    }

    pub fn of_extra(extra: &Extra) -> Self {
        Self::of_text(extra.kind, count_wire(&extra.wire))
    }

    fn of_text(kind: ExtraKind, tokens: usize) -> Self {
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
