//! How each report reads to a person. A view lays a report out as a [`Doc`](crate::render::doc::Doc),
//! from which text and Markdown are both made.

mod check;
mod diff;
pub mod findings;
mod fleet;
mod installed;
mod lint;
mod name;
pub mod page;
mod rules;
mod survey;
mod test;
mod trim;
mod why;
