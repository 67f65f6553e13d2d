//! How much work the evaluator may do.

use std::cell::Cell;

const MAX_DEPTH: usize = 100;
/// Constants that refer to each other can grow exponentially, so work is counted in steps. A step
/// is one node of the tree or a few bytes of text.
const STEPS_PER_SITE: usize = 50_000;
const STEPS_IN_ALL: usize = 5_000_000;
const BYTES_PER_STEP: usize = 16;

pub struct Budget {
    depth: Cell<usize>,
    steps: Cell<usize>,
    reserve: Cell<usize>,
}

impl Budget {
    pub fn new() -> Self {
        Self { depth: Cell::new(0), steps: Cell::new(0), reserve: Cell::new(STEPS_IN_ALL) }
    }

    pub fn left(&self) -> usize {
        self.steps.get()
    }

    /// Gives the next site its own steps, so that a site that runs out does not starve the others.
    pub fn refill(&self) {
        let left = self.reserve.get() + self.steps.get();
        self.steps.set(left.min(STEPS_PER_SITE));
        self.reserve.set(left - self.steps.get());
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps.get() == 0
    }

    /// Runs `work` one level deeper, if depth and steps allow.
    pub fn bounded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        if depth >= MAX_DEPTH || self.is_exhausted() {
            return None;
        }
        self.spend(1);
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        Some(result)
    }

    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get().saturating_sub(steps));
    }

    /// Copies text, and charges steps for its length.
    pub fn copied(&self, text: &str) -> String {
        self.spend(text.len() / BYTES_PER_STEP);
        text.to_owned()
    }
}
