//! The reports that users store and that toolscore reads back: `installed` and `lint`. The same
//! types write and read them. Every other command's report is in that command's folder.
//!
//! A report's only text type is [`Safe`](crate::base::redact::Safe), and a released field keeps its
//! name and meaning. Making a report runs no rule and does no I/O.

pub mod fingerprint;
pub mod fixes;
pub mod installed;
pub mod lint;
pub mod load;
pub mod rows;
mod size;

pub const SCHEMA_VERSION: u32 = 1;
