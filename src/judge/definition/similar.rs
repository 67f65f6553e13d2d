//! Finds descriptions that are nearly the same, exactly and without comparing every pair.
//!
//! This is a prefix filter. Each description becomes a set of content words, sorted with the rarest
//! first. Two similar sets share most of their words, so their first common word comes early in
//! both. Each set is therefore indexed by its early words, and compared only with the sets that are
//! indexed by the same word.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::words::content_words;
use crate::base::clusters::Clusters;

const MIN_WORDS: usize = 6;

/// Every pair `(a, b)` with `a < b` of descriptions that have six or more content words and a
/// Jaccard similarity of at least 0.6, in order.
pub fn similar_pairs(descriptions: &[&str]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for_each_similar_pair(descriptions, |a, b| pairs.push((a, b)));
    pairs.sort_unstable();
    pairs
}

/// Visits the [`similar_pairs`] in no set order and without holding them all. Descriptions made
/// from one template give a number of pairs that grows with the square of theirs.
pub fn for_each_similar_pair(descriptions: &[&str], mut found: impl FnMut(usize, usize)) {
    for (word, group) in prefix_index(&word_sets(descriptions)).iter().enumerate() {
        for (position, later) in group.iter().enumerate() {
            for earlier in group[..position].iter().filter(|earlier| earlier.may_be_similar(later))
            {
                // A pair can be in several groups, and counts in that of its first common word.
                if earlier.common_words(later).next() == Some(&word) && earlier.is_similar(later) {
                    found(earlier.index, later.index);
                }
            }
        }
    }
}

/// Joins the clusters of similar descriptions. A set that has been reached is no longer a
/// candidate, so descriptions made from one template take linear time.
pub fn join_similar(descriptions: &[&str], clusters: &mut Clusters) {
    for mut unreached in prefix_index(&word_sets(descriptions)) {
        let mut reached = Vec::new();
        while let Some(set) = reached.pop().or_else(|| unreached.pop()) {
            for other in unreached.extract_if(.., |other| set.is_similar(other)) {
                clusters.join(set.index, other.index);
                reached.push(other);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct WordSet<'a> {
    /// The description's position in the input.
    index: usize,
    words: &'a [usize],
    /// One bit for each word. Two sets differ in at least as many words as their signatures do in
    /// bits, which rules out most pairs at once. Without it, 30,000 descriptions of 30 words take
    /// 12 s instead of 0.4 s.
    signature: u128,
}

/// At a similarity of 3/5, the words that differ are 1/4 of the sum of the two sizes, and the common
/// words 3/8 of it.
impl WordSet<'_> {
    fn may_be_similar(&self, other: &Self) -> bool {
        let differing = (self.signature ^ other.signature).count_ones() as usize;
        differing * 4 <= self.words.len() + other.words.len()
    }

    fn is_similar(&self, other: &Self) -> bool {
        let total = self.words.len() + other.words.len();
        self.may_be_similar(other) && self.common_words(other).count() * 8 >= total * 3
    }

    fn common_words(&self, other: &Self) -> impl Iterator<Item = &usize> {
        self.words.iter().filter(|word| other.words.binary_search(word).is_ok())
    }
}

/// The content words of each description as ascending numbers. A rarer word has a lower number.
fn word_sets(descriptions: &[&str]) -> Vec<Vec<usize>> {
    let mut counts: IndexMap<_, usize, RandomState> = IndexMap::default();
    let mut count = |word| {
        let entry = counts.entry(word);
        let id = entry.index();
        *entry.or_default() += 1;
        id
    };
    let mut sets: Vec<Vec<usize>> =
        descriptions.iter().map(|text| content_words(text).map(&mut count).collect()).collect();
    let mut rarest_first = Vec::from_iter(0..counts.len());
    rarest_first.sort_by_key(|id| counts[*id]);
    let mut ranks = vec![0; counts.len()];
    for (rank, id) in rarest_first.into_iter().enumerate() {
        ranks[id] = rank;
    }
    for set in &mut sets {
        set.iter_mut().for_each(|word| *word = ranks[*word]);
        set.sort_unstable();
        set.dedup();
    }
    sets
}

/// For each word, the sets that have it among their early words, in the order of the input.
fn prefix_index(sets: &[Vec<usize>]) -> Vec<Vec<WordSet<'_>>> {
    let mut groups = vec![Vec::new(); sets.iter().flatten().max().map_or(0, |last| last + 1)];
    for (index, words) in sets.iter().enumerate().filter(|(_, words)| words.len() >= MIN_WORDS) {
        let signature = words.iter().fold(0, |bits, word| bits | 1 << (word % 128));
        // At most 2/5 of a set's words are missing from a set that is similar to it.
        for word in &words[..=words.len() * 2 / 5] {
            groups[*word].push(WordSet { index, words, signature });
        }
    }
    groups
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

    /// Small vocabularies give many pairs near the threshold, which share several early words.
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
            prop_assert_eq!(joined.with_several(), from_pairs.with_several());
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
