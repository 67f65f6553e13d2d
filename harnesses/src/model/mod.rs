//! The terms in which every harness is described: entries, launches, offers, diagnostics, edits and
//! records of use.

pub mod client;
pub(crate) mod diagnostics;
pub mod edit;
pub mod entry;
pub mod language_model;
pub mod launch;
pub mod launching;
pub mod offer;
pub mod placeholder;
pub mod record;
pub(crate) mod wildcard;
pub mod written;
