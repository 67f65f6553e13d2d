//! What each coding agent ("harness") does with its MCP configuration.
//!
//! Internal to toolscore: nothing here is a stable API. The crate reads files through an injected
//! [`Host`], starts nothing, and knows no rule and no output format.

pub mod document;
pub mod harness;
pub mod host;
pub mod model;
pub mod reading;
pub mod release;

mod supported;
#[cfg(test)]
mod testing;

pub use crate::harness::Harness;
pub use crate::host::Host;
pub use crate::supported::{all, is_well_formed};
