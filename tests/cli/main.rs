//! Drives the built binary inside made-up machines.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod architecture;
mod cases;
mod check;
mod contract;
mod diagnosis;
mod diff;
mod fleet;
mod harness;
mod html;
mod installed;
mod launch;
mod lint;
mod name;
mod policy;
mod readiness;
mod scorecard;
mod screen;
mod secrets;
mod serve;
mod source;
mod support;
mod trim;
mod usage;
mod why;
mod worlds;
mod write;
