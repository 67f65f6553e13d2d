//! What tools cost a harness, in tokens.

use std::iter::Sum;
use std::ops::AddAssign;

use harnesses::model::offer::{Extra, ExtraKind, Fate, Offer, Offered};

use super::tokens::{Count, Counter};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The number of tools that reach the model, in full or on demand.
    pub tools: usize,
    /// The tokens in every request.
    pub up_front: usize,
    pub if_all_loaded: usize,
    /// `up_front` by o200k_base, whatever the model.
    pub o200k_up_front: usize,
    /// The part of that which is definitions sent in full.
    pub definitions: usize,
}

impl Cost {
    pub fn of_offer(offer: &Offer, counter: &Counter) -> Self {
        let tools = offer.tools.iter().map(|tool| Self::of_tool(tool, counter));
        tools.chain(offer.extras.iter().map(|extra| Self::of_extra(extra, counter))).sum()
    }

    pub fn of_tool(tool: &Offered, counter: &Counter) -> Self {
        let of_text = |kind, wire| Self::of_text(kind, counter.count(wire));
        let texts = match &tool.fate {
            Fate::Sent(wire) => of_text(ExtraKind::Definitions, wire),
            Fate::Deferred { announcement, definition } => [
                of_text(ExtraKind::UpFront, announcement),
                of_text(ExtraKind::OnDemand, definition),
            ]
            .into_iter()
            .sum(),
            Fate::Filtered(_) | Fate::Dropped(_) | Fate::Replaced(_) => return Self::default(),
        };
        Self { tools: 1, ..texts }
    }

    pub fn of_extra(extra: &Extra, counter: &Counter) -> Self {
        Self::of_text(extra.kind, counter.count(&extra.wire))
    }

    fn of_text(kind: ExtraKind, Count { tokens, o200k }: Count) -> Self {
        let is_up_front = kind != ExtraKind::OnDemand;
        Self {
            tools: 0,
            up_front: if is_up_front { tokens } else { 0 },
            if_all_loaded: tokens,
            o200k_up_front: if is_up_front { o200k } else { 0 },
            definitions: if kind == ExtraKind::Definitions { o200k } else { 0 },
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.tools += other.tools;
        self.up_front += other.up_front;
        self.o200k_up_front += other.o200k_up_front;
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
