//! The report of `name`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::redact::Safe;
use crate::judge::names::Kind;

/// Whether a name for a server could be taken for a well-known one.
#[derive(Serialize, JsonSchema)]
pub struct Name {
    pub schema_version: u32,
    pub name: Safe,
    /// It is well formed, and has no collision or near miss.
    pub clear: bool,
    /// `kebab-case` or `@vendor/kebab-case`.
    pub well_formed: bool,
    /// Equal but for case, separators, and words such as `mcp` and `server`.
    pub collisions: Vec<Known>,
    /// Up to two edits from a brand of four or more letters.
    pub near_misses: Vec<Known>,
}

#[derive(Serialize, JsonSchema)]
pub struct Known {
    pub name: Safe,
    pub kind: Kind,
    pub distance: usize,
}
