//! Grades what each harness exposes of a server. Harnesses that expose the same share a review.

use std::collections::HashMap;

use harnesses::model::offer::Fate;

use super::Review;
use crate::audit::{Audit, EntryRef, Loadout, Member};
use crate::base::parallel;
use crate::mcp::catalog::Listed;

#[derive(Default)]
pub struct Reviews {
    /// Each review, with the first entry that it covers.
    pub all: Vec<(EntryRef, Review)>,
    by_entry: HashMap<EntryRef, usize>,
}

struct VisibleTools<'a> {
    first: EntryRef,
    listed: &'a Listed,
    /// Sorted indexes of the tools that the harness filters out.
    hidden: Vec<usize>,
}

impl Reviews {
    pub fn new(audit: &Audit) -> Self {
        let mut distinct: Vec<VisibleTools> = Vec::new();
        let mut by_entry = HashMap::new();
        for server in &audit.servers {
            let start = distinct.len();
            for &reference in &server.entries {
                let loadout = &audit.loadouts[reference.loadout];
                let Some(member) = loadout.member(reference.entry) else { continue };
                let (listed, hidden) = (&*member.listed, hidden(loadout, member));
                let is_same = |other: &VisibleTools| {
                    other.hidden == hidden && other.listed.same_answer(listed)
                };
                let known = distinct[start..].iter().position(is_same).map(|at| start + at);
                by_entry.insert(reference, known.unwrap_or(distinct.len()));
                distinct.extend(known.is_none().then_some(VisibleTools {
                    first: reference,
                    listed,
                    hidden,
                }));
            }
        }
        Self {
            all: parallel::map(&distinct, |exposed| (exposed.first, exposed.review())),
            by_entry,
        }
    }

    pub fn of(&self, entry: EntryRef) -> Option<&Review> {
        self.by_entry.get(&entry).map(|&index| &self.all[index].1)
    }
}

impl VisibleTools<'_> {
    fn review(&self) -> Review {
        let narrowed = (!self.hidden.is_empty()).then(|| self.listed.without(&self.hidden));
        Review::new(narrowed.as_ref().unwrap_or(self.listed), true)
    }
}

/// A tool that the harness drops still counts: that is its author's to mend.
fn hidden(loadout: &Loadout, member: &Member) -> Vec<usize> {
    let offered = member.offered.iter().map(|&index| &loadout.offer.tools[index]);
    let mut hidden: Vec<usize> = offered
        .filter(|tool| matches!(tool.fate, Fate::Filtered(_)))
        .map(|offered| offered.tool)
        .collect();
    hidden.sort_unstable();
    hidden
}
