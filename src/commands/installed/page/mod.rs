//! The richer layouts that only HTML can show.

mod cost;
pub mod installed;
mod servers;
mod tools;
