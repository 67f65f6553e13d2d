//! Compares two lists as multisets.

use std::collections::HashMap;
use std::hash::Hash;

/// What is left of each side once the items with equal keys have cancelled, one for one.
pub fn unmatched<T, K: Hash + Eq>(
    old: Vec<T>,
    new: Vec<T>,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<T>) {
    let count = |items: &[T]| {
        let mut counts: HashMap<K, usize> = HashMap::new();
        items.iter().for_each(|item| *counts.entry(key(item)).or_default() += 1);
        counts
    };
    let without = |mut items: Vec<T>, mut others: HashMap<K, usize>| {
        items.retain(|item| match others.get_mut(&key(item)) {
            Some(left) if *left > 0 => {
                *left -= 1;
                false
            }
            _ => true,
        });
        items
    };
    let (in_old, in_new) = (count(&old), count(&new));
    (without(old, in_new), without(new, in_old))
}
