//! Disjoint sets of indexes (a union-find).

use std::collections::HashMap;
use std::hash::Hash;

pub struct Clusters {
    parents: Vec<usize>,
}

impl Clusters {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// Joins the indexes that have a key in common. An index may come with any number of keys.
    pub fn join_by_key(&mut self, keyed: impl Iterator<Item = (usize, impl Hash + Eq)>) {
        let mut first_with = HashMap::new();
        for (index, key) in keyed {
            self.join(*first_with.entry(key).or_insert(index), index);
        }
    }

    /// Every cluster, each in order, and ordered by their first index.
    pub fn all(mut self) -> impl Iterator<Item = Vec<usize>> {
        let mut members = vec![Vec::new(); self.parents.len()];
        for index in 0..members.len() {
            members[self.root(index)].push(index);
        }
        members.into_iter().filter(|cluster| !cluster.is_empty())
    }

    /// The clusters of two or more, in the order of [`Self::all`].
    pub fn with_several(self) -> Vec<Vec<usize>> {
        self.all().filter(|cluster| cluster.len() > 1).collect()
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}
