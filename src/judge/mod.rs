//! Judges what was read and listed. [`evaluate`] is the one place that runs rules, grades and the
//! policy over an audit.

pub mod collisions;
pub mod definition;
pub mod evaluate;
pub mod grade;
pub mod measures;
pub mod names;
pub mod policy;
pub mod rule;
pub mod rules;
