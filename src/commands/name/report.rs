//! The report of `name`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::redact::{Mask, Safe};
use crate::judge::names::{self, Kind};
use crate::report::SCHEMA_VERSION;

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

impl Name {
    pub fn new(name: &str, mask: &Mask) -> Self {
        let all = names::lookalikes(name).into_iter();
        let all =
            all.map(|it| Known { name: it.known.into(), kind: it.kind, distance: it.distance });
        let (collisions, near_misses): (Vec<_>, Vec<_>) =
            all.partition(|known| known.distance == 0);
        let well_formed = names::is_well_formed(name);
        Self {
            schema_version: SCHEMA_VERSION,
            name: mask.line(name),
            clear: well_formed && collisions.is_empty() && near_misses.is_empty(),
            well_formed,
            collisions,
            near_misses,
        }
    }
}
