//! Work on all cores.

use rayon::prelude::*;

/// Maps `items` in order. An audit that launches nothing has none, and so starts no threads.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.is_empty() { Vec::new() } else { items.par_iter().map(work).collect() }
}
