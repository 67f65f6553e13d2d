//! Drives the built binary inside made-up machines. The modules that are marked for Unix run shell
//! scripts, make links, or expect its paths and the places where harnesses keep files on it.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod architecture;
#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod contract;
#[cfg(unix)]
mod diagnosis;
#[cfg(unix)]
mod diff;
#[cfg(unix)]
mod fleet;
#[cfg(unix)]
mod harness;
#[cfg(unix)]
mod html;
mod imports;
#[cfg(unix)]
mod installed;
#[cfg(unix)]
mod launch;
mod lint;
#[cfg(unix)]
mod name;
#[cfg(unix)]
mod policy;
#[cfg(unix)]
mod readiness;
#[cfg(unix)]
mod scorecard;
#[cfg(unix)]
mod screen;
#[cfg(unix)]
mod secrets;
#[cfg(unix)]
mod serve;
mod source;
#[cfg_attr(not(unix), allow(dead_code, unused_imports))]
mod support;
mod system;
#[cfg(unix)]
mod trim;
#[cfg(unix)]
mod usage;
#[cfg(unix)]
mod why;
#[cfg(unix)]
mod worlds;
#[cfg(unix)]
mod write;
