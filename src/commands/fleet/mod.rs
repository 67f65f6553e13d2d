//! Merges the stored reports of many machines.
//!
//! ```text
//! paths -> sources -> chunks -> reports -> digests -> the one that counts -> summaries
//!                               (on every core)
//! ```
//!
//! A report's text is dropped as soon as it is digested, and digests share what they have in common.

pub(super) mod args;
mod chunks;
mod digest;
mod drift;
mod latest;
mod query;
mod read;
pub mod report;
mod reports;
mod sources;
mod summarize;
mod tally;
mod view;

pub use digest::{Digest, Options};
pub use latest::LatestReports;
pub use query::Query;
pub use read::read;
pub use sources::Sources;
pub use summarize::summarize;
