//! How much of its lists a report shows.

use super::doc::{Item, Tone};
use crate::base::prose::number;
use crate::base::redact::safe;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Every item, as for `--verbose` and HTML.
    All,
    /// This many tenths of each list's usual length.
    Tenths(usize),
}

impl Detail {
    pub const USUAL: Self = Self::Tenths(10);
    /// The shortest layout, which also leaves out optional paragraphs.
    pub const LEAST: Self = Self::Tenths(0);

    pub fn is_all(self) -> bool {
        self == Self::All
    }

    /// How many items to show of a list that usually shows `usual`. At least one.
    pub fn limit(self, usual: usize) -> usize {
        match self {
            Self::All => usize::MAX,
            Self::Tenths(tenths) => (usual * tenths).div_ceil(10).max(1),
        }
    }

    /// The start of a list.
    pub fn first<T>(self, usual: usize, all: &[T]) -> &[T] {
        &all[..all.len().min(self.limit(usual))]
    }

    /// The start of a list, and how many more there are.
    pub fn items(self, usual: usize, all: impl IntoIterator<Item = Item>) -> Vec<Item> {
        let mut all = all.into_iter();
        let mut items: Vec<Item> = all.by_ref().take(self.limit(usual)).collect();
        if let rest @ 1.. = all.count() {
            items.push(Item::new(Tone::Muted.of(safe!("and {} more", number(rest)))));
        }
        items
    }
}
