//! Counts for one model, without loading the tokenizer for a text whose count is known.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use harnesses::model::offer::Wire;

use super::{Basis, Count};
use crate::base::parallel;

/// Counts, by a hash of the basis and the text.
pub type KnownCounts = HashMap<u64, Count>;

pub struct Counter {
    pub basis: Basis,
    pub known: KnownCounts,
}

impl Counter {
    pub fn new(basis: Basis) -> Self {
        Self { basis, known: KnownCounts::new() }
    }

    pub fn count(&self, wire: &Wire) -> Count {
        let known = (!self.known.is_empty()).then(|| self.known.get(&self.hash(wire)));
        known.flatten().copied().unwrap_or_else(|| self.basis.count(wire))
    }

    /// Counts `wires` on all cores, and keeps the counts.
    pub fn learn(&mut self, wires: &[&Wire]) {
        let counts = parallel::map(wires, |wire| (self.hash(wire), self.basis.count(wire)));
        self.known.extend(counts);
    }

    /// What a later counter needs in order to count `wires`.
    pub fn counts_of<'w>(&self, wires: impl Iterator<Item = &'w Wire>) -> KnownCounts {
        wires.map(|wire| (self.hash(wire), self.count(wire))).collect()
    }

    fn hash(&self, wire: &Wire) -> u64 {
        FixedState::default().hash_one((self.basis, &wire.text, wire.fixed_tokens))
    }
}
