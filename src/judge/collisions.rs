//! Finds tools of different servers that a model could take for one another.

use std::collections::{BTreeMap, HashMap};

use harnesses::model::offer::{Fate, tool_description, tool_name};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{EntryRef, Loadout};
use crate::judge::definition::similar::{for_each_similar_pair, similar_pairs};
use crate::judge::definition::words::{folded_name, is_unclear, summary};

/// Servers whose tools are all alike make a square number of pairs. Past this many, each pair of
/// servers keeps only a few examples.
const MAX_PAIRS: usize = 100_000;
const EXAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Likeness {
    /// One of the two vanishes.
    SameExposedName,
    SimilarDescription,
    /// Equal once case, separators and synonyms are folded, and one of the two is unclear.
    SimilarName,
}

/// The colliding tools of two servers in one harness.
pub struct Overlap {
    pub loadout: usize,
    /// Indexes into the loadout's members, the lower first.
    pub members: [usize; 2],
    /// Indexes into the offer, the first server's tool first.
    pub pairs: BTreeMap<(usize, usize), Likeness>,
    pub truncated: bool,
}

/// A server in one harness's loadout.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MemberRef {
    loadout: usize,
    member: usize,
}

/// The tools that share one name or description, as indexes into each loadout's offer.
type Holders = BTreeMap<MemberRef, Vec<usize>>;

struct Collector<'a> {
    loadouts: &'a [Loadout],
    /// For the second entry of a server that is loaded twice, the index of the first.
    originals: HashMap<EntryRef, usize>,
    /// By [`Overlap::loadout`] and [`Overlap::members`].
    overlaps: BTreeMap<(usize, [usize; 2]), Overlap>,
    kept: usize,
}

pub fn find(loadouts: &[Loadout]) -> Vec<Overlap> {
    let copies = loadouts.iter().enumerate().flat_map(|(at, loadout)| {
        loadout
            .duplicates
            .iter()
            .map(move |pair| (EntryRef { loadout: at, entry: pair.copy }, pair.kept))
    });
    let mut collector =
        Collector { loadouts, originals: copies.collect(), overlaps: BTreeMap::new(), kept: 0 };
    // Harnesses mostly load the same tools, so each text is compared once for all of them.
    let mut by_description: IndexMap<&str, Holders> = IndexMap::new();
    let mut by_name: IndexMap<&str, Holders> = IndexMap::new();
    for (at, loadout) in
        loadouts.iter().enumerate().filter(|(_, loadout)| loadout.members.len() > 1)
    {
        for (index, tool) in loadout.offer.tools.iter().enumerate() {
            let definition = loadout.definition(tool);
            if let Fate::Replaced(winner) = tool.fate {
                let rival = (loadout.offer.tools[winner].server, &[winner][..]);
                collector.add(at, rival, (tool.server, &[index]), Likeness::SameExposedName);
            } else if tool.reaches_model() {
                for (holders, text) in [
                    (&mut by_description, summary(tool_description(definition))),
                    (&mut by_name, tool_name(definition)),
                ] {
                    holders
                        .entry(text)
                        .or_default()
                        .entry(MemberRef { loadout: at, member: tool.server })
                        .or_default()
                        .push(index);
                }
            }
        }
    }
    collector.similar_descriptions(&by_description);
    collector.similar_names(by_name);
    collector.overlaps.into_values().collect()
}

impl Collector<'_> {
    fn similar_descriptions(&mut self, holders: &IndexMap<&str, Holders>) {
        for (text, shared) in holders.iter().filter(|(_, holders)| spans_servers(holders)) {
            // A text too short to compare is not even similar to itself.
            if !similar_pairs(&[text, text]).is_empty() {
                self.add_all(shared, shared, Likeness::SimilarDescription);
            }
        }
        let texts: Vec<&str> = holders.keys().copied().collect();
        for_each_similar_pair(&texts, |a, b| {
            self.add_all(&holders[a], &holders[b], Likeness::SimilarDescription)
        });
    }

    fn similar_names(&mut self, by_name: IndexMap<&str, Holders>) {
        let mut by_folded: IndexMap<String, Holders> = IndexMap::new();
        for (name, holders) in by_name {
            let folded = by_folded.entry(folded_name(name)).or_default();
            holders
                .into_iter()
                .for_each(|(member, tools)| folded.entry(member).or_default().extend(tools));
        }
        for same_name in by_folded.values().filter(|holders| spans_servers(holders)) {
            let mut unclear = same_name.clone();
            for (server, tools) in &mut unclear {
                let loadout = &self.loadouts[server.loadout];
                tools.retain(|tool| {
                    let definition = loadout.definition(&loadout.offer.tools[*tool]);
                    is_unclear(tool_name(definition), tool_description(definition))
                });
            }
            self.add_all(&unclear, same_name, Likeness::SimilarName);
        }
    }

    fn add_all(&mut self, these: &Holders, those: &Holders, likeness: Likeness) {
        let start_of = |loadout| MemberRef { loadout, member: 0 };
        for (&MemberRef { loadout, member }, tools) in these {
            for (other, others) in those.range(start_of(loadout)..start_of(loadout + 1)) {
                self.add(loadout, (member, tools), (other.member, others), likeness);
            }
        }
    }

    /// `a` and `b` are each a member of the loadout `at`, with some of its tools.
    fn add(&mut self, at: usize, a: (usize, &[usize]), b: (usize, &[usize]), likeness: Likeness) {
        let original = |member: usize| {
            let entry = self.loadouts[at].members[member].entry;
            self.originals.get(&EntryRef { loadout: at, entry }).copied().unwrap_or(entry)
        };
        if a.0 == b.0 || a.1.is_empty() || b.1.is_empty() || original(a.0) == original(b.0) {
            return;
        }
        let (a, b) = if a.0 < b.0 { (a, b) } else { (b, a) };
        let members = [a.0, b.0];
        let empty = || Overlap { loadout: at, members, pairs: BTreeMap::new(), truncated: false };
        let overlap = self.overlaps.entry((at, members)).or_insert_with(empty);
        for pair in a.1.iter().flat_map(|first| b.1.iter().map(|second| (*first, *second))) {
            if self.kept >= MAX_PAIRS && overlap.pairs.len() >= EXAMPLES {
                overlap.truncated = true;
                return;
            }
            overlap.pairs.entry(pair).or_insert_with(|| {
                self.kept += 1;
                likeness
            });
        }
    }
}

/// Whether two of the servers are in one loadout.
fn spans_servers(holders: &Holders) -> bool {
    holders.keys().zip(holders.keys().skip(1)).any(|(a, b)| a.loadout == b.loadout)
}
