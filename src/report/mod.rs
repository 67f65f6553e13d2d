//! The reports: what commands give to renderers, and the JSON that users store.
//!
//! Their only text type is [`Safe`](crate::redact::Safe). A released field keeps its name and meaning.

pub mod check;
pub mod diff;
pub mod fleet;
pub mod installed;
pub mod lint;
pub mod name;
pub mod rules;
pub mod size;
pub mod survey;
pub mod test;
pub mod trim;
pub mod why;

pub const SCHEMA_VERSION: u32 = 1;
