//! How much of its lists a report shows.

use super::doc::{Item, Tone};
use crate::base::prose::number;
use crate::base::redact::safe;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// `--verbose`, and HTML.
    All,
    /// Of each list's usual length.
    Tenths(usize),
}

impl Room {
    pub const USUAL: Self = Self::Tenths(10);
    /// Leaves out even what cannot be shortened.
    pub const LEAST: Self = Self::Tenths(0);
    /// What a text report tries in turn, until it fits a screen.
    pub(super) const SHRINKING: [Self; 6] = [
        Self::USUAL,
        Self::Tenths(8),
        Self::Tenths(6),
        Self::Tenths(4),
        Self::Tenths(2),
        Self::Tenths(1),
    ];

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
        let rest = all.count();
        items.extend(
            (rest > 0).then(|| Item::new(Tone::Muted.of(safe!("and {} more", number(rest))))),
        );
        items
    }
}
