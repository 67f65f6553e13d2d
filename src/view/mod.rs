//! How each report reads to a person. A view lays a report out as a [`Doc`](crate::render::doc::Doc),
//! from which text, Markdown and HTML are all made.

mod check;
mod diff;
pub mod findings;
mod fleet;
mod installed;
mod lint;
mod name;
mod page;
mod rules;
mod survey;
mod test;
mod trim;
mod why;

use crate::redact::Safe;
use crate::render::Room;

const ESTIMATES: &str = "Tokens are o200k_base estimates.";

/// How every short report says where the rest is.
fn see_the_rest(room: Room) -> Option<Safe> {
    (!room.is_all()).then(|| "`--verbose` shows the rest.".into())
}

fn last_lines(log: &Safe, count: usize) -> Safe {
    Safe::join(log.lines().skip(log.lines().count().saturating_sub(count)), "\n")
}
