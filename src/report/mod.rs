//! The reports: what commands give to renderers, and the JSON that users store.
//!
//! Their only text type is [`Safe`](crate::base::redact::Safe). A released field keeps its name and meaning.

pub mod installed;
pub mod lint;
pub mod size;

pub const SCHEMA_VERSION: u32 = 1;
