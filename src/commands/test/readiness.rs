//! How ready a server is to adopt: the weighted mean of the parts that were assessed.

use schemars::JsonSchema;
use serde::Serialize;

use super::part::{Check, Part, weighted_mean};
use crate::base::prose::counted;
use crate::base::redact::safe;
use crate::judge::grade::{Grade, Review};

/// With less of the weight assessed, a grade would stand mostly for checks that did not run.
const MIN_ASSESSED_WEIGHT: u32 = 50;

/// A part that was not assessed is null.
#[derive(Default, Serialize, JsonSchema)]
pub struct Parts {
    pub definitions: Option<Part>,
    pub protocol: Option<Part>,
    pub auth: Option<Part>,
    pub support: Option<Part>,
}

/// Out of 100. Those of parts without a score are left out of the mean.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Weights {
    pub definitions: u32,
    pub protocol: u32,
    pub auth: u32,
    pub support: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Readiness {
    /// Null unless the parts with a score hold at least half of the weight.
    pub grade: Option<Grade>,
    /// From 0 to 100.
    pub score: Option<u32>,
    #[serde(flatten)]
    pub parts: Parts,
    pub weights: Weights,
}

pub struct PartRow<'a> {
    pub name: &'static str,
    /// `None` if the part was not assessed.
    pub part: Option<&'a Part>,
    pub weight: u32,
}

impl Weights {
    pub const LOCAL: Self = Self { definitions: 60, protocol: 25, auth: 0, support: 15 };
    pub const REMOTE: Self = Self { definitions: 35, protocol: 25, auth: 25, support: 15 };
}

impl Readiness {
    pub fn new(parts: Parts, weights: Weights) -> Self {
        let unscored = Self { grade: None, score: None, parts, weights };
        let assessed: u32 = unscored.marks().map(|(_, weight)| weight).sum();
        let score = weighted_mean(unscored.marks()).filter(|_| assessed >= MIN_ASSESSED_WEIGHT);
        Self { grade: score.map(Grade::of), score, ..unscored }
    }

    /// The score and weight of each part that has a score.
    pub fn marks(&self) -> impl Iterator<Item = (u32, u32)> {
        self.rows().filter_map(|row| Some((row.part?.score?, row.weight)))
    }

    /// The name, result and weight of each part that applies.
    pub fn rows(&self) -> impl Iterator<Item = PartRow<'_>> {
        let Self { parts, weights, .. } = self;
        let rows = [
            ("Definitions", parts.definitions.as_ref(), weights.definitions),
            ("Protocol", parts.protocol.as_ref(), weights.protocol),
            ("Auth", parts.auth.as_ref(), weights.auth),
            ("Support", parts.support.as_ref(), weights.support),
        ];
        let rows = rows.map(|(name, part, weight)| PartRow { name, part, weight });
        rows.into_iter().filter(|row| row.weight > 0)
    }
}

/// `None` for a server without tools.
pub fn definitions(review: &Review) -> Option<Part> {
    let tools = counted(review.tools.len(), "tool");
    let detail = safe!("lint grade {} over {}", review.grade?.letter(), tools);
    Some(Part { score: review.score, checks: vec![Check::shown("lint-grade", detail)] })
}
