//! Drives the built binary inside made-up machines. What is marked for Unix runs shell scripts, makes
//! links or sets modes.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod architecture;
#[cfg(unix)]
mod cases;
mod check;
mod contract;
#[cfg(unix)]
mod diagnosis;
mod diff;
mod fleet;
mod harness;
mod html;
mod imports;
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
mod system;
mod trim;
mod usage;
mod why;
#[cfg(unix)]
mod worlds;
mod write;
