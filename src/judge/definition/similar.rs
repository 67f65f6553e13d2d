//! Finds descriptions that are nearly the same, exactly and without comparing every pair.
//!
//! Each description becomes a set of content words, sorted with the rarest first. Two similar sets
//! share most of their words, so their first common word comes early in both, and so does the
//! second. Only sets that agree on such early words are compared.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::words::content_words;

const MIN_WORDS: usize = 6;
/// How many common words a group may be formed on.
const MAX_DEPTH: usize = 2;
/// Up to this size, comparing a group's members is cheaper than splitting it again.
const SMALL_GROUP: usize = 16;

/// Every pair `(a, b)` with `a < b` of descriptions that have six or more content words and a
/// Jaccard similarity of at least 0.6, in order.
pub fn similar_pairs(descriptions: &[&str]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for_each_similar_pair(descriptions, |a, b| pairs.push((a, b)));
    pairs.sort_unstable();
    pairs
}

/// [`similar_pairs`] in no set order, for callers that need not hold them all: descriptions made
/// from one template give a number of pairs that grows with the square of theirs.
pub fn for_each_similar_pair(descriptions: &[&str], mut found: impl FnMut(usize, usize)) {
    for_each_group(&word_sets(descriptions), &mut |group, depth| {
        for (position, later) in group.iter().enumerate() {
            for earlier in group[..position].iter().filter(|it| it.pairs_with(later, depth)) {
                found(earlier.set.index, later.set.index);
            }
        }
    });
}

/// Joins the clusters of similar descriptions, without visiting every pair within a cluster.
pub fn join_similar(descriptions: &[&str], clusters: &mut Clusters) {
    for_each_group(&word_sets(descriptions), &mut |group, depth| {
        // Each run holds members that are known to be in one cluster.
        let mut runs: Vec<Vec<&Member>> = Vec::new();
        for member in group {
            let index = member.set.index;
            let mut home = None;
            for (position, run) in runs.iter().enumerate() {
                let first = run[0].set.index;
                if clusters.root(first) == clusters.root(index)
                    || run.iter().any(|other| other.pairs_with(member, depth))
                {
                    clusters.join(first, index);
                    home.get_or_insert(position);
                }
            }
            match home {
                Some(position) => runs[position].push(member),
                None => runs.push(vec![member]),
            }
        }
    });
}

/// Disjoint sets of indexes.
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

    /// The clusters of two or more, each in order, and ordered by their first index.
    pub fn finish(mut self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.parents.len()];
        for index in 0..members.len() {
            members[self.root(index)].push(index);
        }
        members.retain(|cluster| cluster.len() > 1);
        members
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}

struct WordSet {
    index: usize,
    /// Ranks by rarity, ascending.
    words: Vec<usize>,
    /// One bit for each word. Sets differ in at least as many words as their signatures in bits.
    signature: u128,
}

/// A set in a group, whose last shared word comes just before `next`.
#[derive(Clone, Copy)]
struct Member<'a> {
    set: &'a WordSet,
    next: usize,
}

impl Member<'_> {
    /// Whether the sets are similar and this group is that of their first `depth` common words,
    /// which makes each pair count once.
    fn pairs_with(&self, other: &Self, depth: usize) -> bool {
        let (a, b) = (&self.set.words, &other.set.words);
        let total = a.len() + b.len();
        // A similarity of 3/5 means that 3/8 of `total` is common, and at most 1/4 differs.
        (self.set.signature ^ other.set.signature).count_ones() as usize * 4 <= total
            && count_common(&a[..self.next], &b[..other.next], depth + 1) == depth
            && count_common(a, b, total) * 8 >= total * 3
    }
}

fn count_common(a: &[usize], b: &[usize], at_most: usize) -> usize {
    let (mut in_a, mut in_b, mut common) = (0, 0, 0);
    while in_a < a.len() && in_b < b.len() && common < at_most {
        let order = a[in_a].cmp(&b[in_b]);
        common += usize::from(order == Ordering::Equal);
        in_a += usize::from(order != Ordering::Greater);
        in_b += usize::from(order != Ordering::Less);
    }
    common
}

fn word_sets(descriptions: &[&str]) -> Vec<WordSet> {
    let mut ids = HashMap::default();
    let mut sets = Vec::new();
    for (index, description) in descriptions.iter().enumerate() {
        let id_of = |word| {
            let fresh = ids.len();
            *ids.entry(word).or_insert(fresh)
        };
        let mut words: Vec<usize> = content_words(description).map(id_of).collect();
        words.sort_unstable();
        words.dedup();
        if words.len() >= MIN_WORDS {
            sets.push(WordSet { index, words, signature: 0 });
        }
    }
    let ranks = ranks_by_rarity(&sets, ids.len());
    for set in &mut sets {
        for word in &mut set.words {
            *word = ranks[*word];
            set.signature |= 1 << (*word % 128);
        }
        set.words.sort_unstable();
    }
    sets
}

fn ranks_by_rarity(sets: &[WordSet], vocabulary: usize) -> Vec<usize> {
    let mut counts = vec![0_usize; vocabulary];
    for word in sets.iter().flat_map(|set| &set.words) {
        counts[*word] += 1;
    }
    let mut rarest_first: Vec<usize> = (0..vocabulary).collect();
    rarest_first.sort_by_key(|word| counts[*word]);
    let mut ranks = vec![0; vocabulary];
    for (rank, word) in rarest_first.into_iter().enumerate() {
        ranks[word] = rank;
    }
    ranks
}

/// Visits groups of sets, each in index order, with the number of early words that they share.
fn for_each_group(sets: &[WordSet], visit: &mut dyn FnMut(&[Member], usize)) {
    let all: Vec<_> = sets.iter().map(|set| Member { set, next: 0 }).collect();
    split(&all, 0, visit);
}

fn split(group: &[Member], depth: usize, visit: &mut dyn FnMut(&[Member], usize)) {
    if depth == MAX_DEPTH || group.len() <= SMALL_GROUP {
        return visit(group, depth);
    }
    let mut by_word = Vec::new();
    for Member { set, next } in group {
        // At most 2/5 of a set's words are missing from a set similar to it.
        let early = *next..=set.words.len() * 2 / 5 + depth;
        by_word.extend(early.map(|at| (set.words[at], Member { set, next: at + 1 })));
    }
    by_word.sort_by_key(|(word, _)| *word);
    for sharing in by_word.chunk_by(|a, b| a.0 == b.0).filter(|sharing| sharing.len() > 1) {
        let members: Vec<_> = sharing.iter().map(|(_, member)| *member).collect();
        split(&members, depth + 1, visit);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn compare_every_pair(descriptions: &[&str]) -> Vec<(usize, usize)> {
        let sets: Vec<HashSet<_>> =
            descriptions.iter().map(|text| content_words(text).collect()).collect();
        let similar = |&(a, b): &(usize, usize)| {
            let (a, b) = (&sets[a], &sets[b]);
            a.len().min(b.len()) >= 6 && a.intersection(b).count() * 5 >= a.union(b).count() * 3
        };
        let count = sets.len();
        (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).filter(similar).collect()
    }

    /// Small vocabularies give many pairs near the threshold, and groups that must be split.
    fn descriptions() -> impl Strategy<Value = Vec<String>> {
        (8..40_usize).prop_flat_map(|vocabulary| {
            let word = (0..vocabulary).prop_map(|number| format!("w{number} "));
            vec(vec(word, 3..vocabulary * 3 / 2).prop_map(|words| words.concat()), 0..90)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn equals_comparing_every_pair(texts in descriptions()) {
            let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
            let expected = compare_every_pair(&texts);
            prop_assert_eq!(&similar_pairs(&texts), &expected);

            let (mut joined, mut from_pairs) = (Clusters::new(texts.len()), Clusters::new(texts.len()));
            join_similar(&texts, &mut joined);
            expected.into_iter().for_each(|(a, b)| from_pairs.join(a, b));
            prop_assert_eq!(joined.finish(), from_pairs.finish());
        }
    }

    #[test]
    fn the_threshold_and_the_minimum_length_are_inclusive() {
        let six_of_ten = ["w1 w2 w3 w4 w5 w6", "w1 w2 w3 w4 w5 w6 w7 w8 w9 w10"];
        assert_eq!(similar_pairs(&six_of_ten), [(0, 1)]);
        assert_eq!(similar_pairs(&[six_of_ten[0], &format!("{} w11", six_of_ten[1])]), []);
        assert_eq!(similar_pairs(&["w1 w2 w3 w4 w5", "the w1 w2 w3 w4 w5"]), []);
    }
}
