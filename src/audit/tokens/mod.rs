//! Counts tokens for a model. Only OpenAI publishes the tokenizer of its current models, so counts
//! for the others are estimated from o200k_base's, by weights that `bench/calibrate.py` fits.

mod basis;
mod counter;
mod estimate;
mod o200k;
mod weights;

pub use basis::{Basis, Model};
pub use counter::{Counter, KnownCounts};
pub use estimate::Count;
pub use o200k::{count, warm_up};
