//! Sorts items into groups, which keep the order in which their keys first appear.

use std::hash::Hash;

use indexmap::IndexMap;

pub fn grouped<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> IndexMap<K, Vec<V>> {
    let mut groups: IndexMap<K, Vec<V>> = IndexMap::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

pub fn grouped_by<K: Hash + Eq, V: Copy>(
    items: impl IntoIterator<Item = V>,
    key: impl Fn(V) -> K,
) -> IndexMap<K, Vec<V>> {
    grouped(items.into_iter().map(|item| (key(item), item)))
}
