//! Spreads work over the processor's cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// For items that take microseconds: fewer are not worth a thread.
pub const LIGHT_BATCH: usize = 1000;

/// The results of `work`, in the order of `items`. Each core takes `batch` items at a time, and a
/// single batch starts no thread.
pub fn map<T: Sync, U: Send + Sync>(
    items: &[T],
    batch: usize,
    work: impl Fn(&T) -> U + Sync,
) -> impl Iterator<Item = U> {
    let batches: Vec<_> = items.chunks(batch).map(|items| (items, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let take_batches = || {
        while let Some((items, results)) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
            results.get_or_init(|| items.iter().map(&work).collect::<Vec<_>>());
        }
    };
    let threads = match batches.len() {
        ..=1 => 1,
        many => thread::available_parallelism().map_or(1, usize::from).min(many),
    };
    thread::scope(|scope| {
        // A thread that cannot start leaves more to this one.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, take_batches));
        take_batches();
    });
    batches.into_iter().filter_map(|(_, results)| results.into_inner()).flatten()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_result_comes_once_and_in_order() {
        for (count, batch) in [(0, 1), (1, 1), (7, 7), (8, 7), (5000, 1), (5000, 64)] {
            let items: Vec<usize> = (0..count).collect();
            assert!(super::map(&items, batch, |it| it * 2).eq((0..count * 2).step_by(2)));
        }
    }
}
