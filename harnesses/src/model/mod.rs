//! The terms in which every harness is described: entries, launches, offers, diagnostics and edits.

pub mod edit;
pub mod entry;
pub mod launch;
pub mod offer;
pub mod placeholder;
pub mod problem;
pub(crate) mod wildcard;
pub mod written;
