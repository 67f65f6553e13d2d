//! `toolscore name`: whether a server's name could be taken for a well-known one.

pub(super) mod args;
pub mod report;
mod view;

use crate::base::redact::Mask;
use crate::judge::names;
use crate::report::SCHEMA_VERSION;
use report::{Known, Name};

pub fn check(name: &str, mask: &Mask) -> Name {
    let lookalikes = names::lookalikes(name).into_iter();
    let (collisions, near_misses): (Vec<_>, Vec<_>) = lookalikes
        .map(|like| Known { name: like.known.into(), kind: like.kind, distance: like.distance })
        .partition(|known| known.distance == 0);
    let well_formed = names::is_well_formed(name);
    let clear = well_formed && collisions.is_empty() && near_misses.is_empty();
    let name = mask.line(name);
    Name { schema_version: SCHEMA_VERSION, name, clear, well_formed, collisions, near_misses }
}
