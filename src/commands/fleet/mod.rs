//! Merges the stored reports of many machines.
//!
//! ```text
//! paths -> sources -> pieces -> stored reports -> digests -> the one that counts -> summaries
//!                               (on every core)
//! ```
//!
//! A report's text is dropped as soon as it is digested, and digests share what they have in common.

pub(super) mod args;
mod digest;
mod drift;
mod ledger;
mod parse;
mod pieces;
mod query;
mod read;
pub mod report;
pub mod rows;
mod sources;
mod stored;
mod summarize;
mod tally;
mod view;

pub use digest::{Digest, Lens};
pub use ledger::Ledger;
pub use query::Query;
pub use read::read;
pub use sources::Sources;
pub use summarize::summarize;
