//! A layout with parts that only HTML can show.

use super::doc::{Block, Doc, Item, Line, Table};
use crate::base::redact::Safe;

pub type Page = Doc<Part>;

pub enum Part {
    Block(Block),
    /// A table that can be searched, however short it is.
    Catalogue(Table),
    /// Figures that are set large.
    Facts(Vec<Fact>),
    Chart(Chart),
    /// Lists that can be opened and closed.
    Folds(Vec<Fold>),
}

pub struct Fact {
    pub label: Safe,
    pub value: Line,
    pub note: Safe,
}

/// Groups of stacked bars, all on one scale.
pub struct Chart {
    /// What the bars are made of. A page has colours for the first few.
    pub series: Vec<Safe>,
    pub groups: Vec<BarGroup>,
}

pub struct BarGroup {
    pub label: Safe,
    pub note: Line,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: Safe,
    /// In words, which can say "at least" or "unknown".
    pub total: Safe,
    /// Indices into the series, with their values. `None` if they are not known.
    pub parts: Option<Vec<(usize, usize)>>,
}

pub struct Fold {
    pub head: Line,
    pub open: bool,
    pub items: Vec<Item>,
}

impl From<Block> for Part {
    fn from(block: Block) -> Self {
        Self::Block(block)
    }
}
