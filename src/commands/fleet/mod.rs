//! Merges the stored reports of many machines.
//!
//! ```text
//! paths -> sources -> chunks -> reports -> digests -> latest reports -> summaries
//!                               (in parallel)
//! ```
//!
//! To keep memory small, each report is reduced to a digest as soon as it is parsed, and equal
//! parts of digests are stored once.

pub(super) mod args;
mod chunks;
mod digest;
mod drift;
mod latest;
mod machines;
mod parse;
mod query;
mod read;
pub mod report;
mod sources;
mod summarize;
mod view;
