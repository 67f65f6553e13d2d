//! What each coding agent ("harness") does with its MCP configuration.
//!
//! Internal to toolscore: nothing here is a stable API. The crate reads files through an injected
//! [`Host`], starts nothing, and knows no rule and no output format.

pub mod document;
pub mod edit;
pub mod entry;
pub mod git;
pub mod harness;
pub mod host;
pub mod launch;
pub mod offer;
pub mod placeholder;
pub mod problem;
pub mod reading;
pub mod written;

mod described;
mod dotenv;
mod javascript;
mod mcp_json;
mod shape;
mod state_db;
mod supported;
#[cfg(test)]
mod testing;
mod vocabulary;
mod wildcard;

pub use harness::Harness;
pub use host::Host;
pub use supported::all;
