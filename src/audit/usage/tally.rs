//! The sums over a set of calls.

use harnesses::model::record::{Call, Outcome};
use jiff::Timestamp;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Those that reached the server, errors included.
    pub calls: usize,
    /// `None` if the outcome of no call is stored.
    pub errors: Option<usize>,
    pub denied: usize,
    pub last_used: Option<Timestamp>,
    /// `None` if the size of no result is stored.
    pub result_bytes: Option<usize>,
    pub largest_result_bytes: Option<usize>,
}

impl Tally {
    pub fn of(call: &Call) -> Self {
        if call.outcome == Outcome::Denied {
            return Self { denied: 1, ..Self::default() };
        }
        let bytes = call.result_bytes.map(|bytes| bytes as usize);
        Self {
            calls: 1,
            errors: (call.outcome != Outcome::Unrecorded)
                .then_some(usize::from(call.outcome == Outcome::Failed)),
            denied: 0,
            last_used: Some(call.at),
            result_bytes: bytes,
            largest_result_bytes: bytes,
        }
    }

    pub fn add(&mut self, other: Self) {
        let sum = |a: Option<usize>, b| a.into_iter().chain(b).reduce(usize::saturating_add);
        *self = Self {
            calls: self.calls + other.calls,
            errors: sum(self.errors, other.errors),
            denied: self.denied + other.denied,
            last_used: self.last_used.max(other.last_used),
            result_bytes: sum(self.result_bytes, other.result_bytes),
            largest_result_bytes: self.largest_result_bytes.max(other.largest_result_bytes),
        };
    }

    pub fn sum<'t>(tallies: impl Iterator<Item = &'t Self>) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total.add(*tally));
        total
    }

    /// With no call there was no error either.
    pub fn known_errors(&self) -> Option<usize> {
        self.errors.or((self.calls == 0).then_some(0))
    }
}
