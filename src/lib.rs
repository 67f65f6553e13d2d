//! The `toolscore` program. Internal: nothing here is a stable API. docs/architecture.md has the design.
//!
//! Each module imports only from those above it here.

pub mod base;

mod mcp;

mod audit;

mod judge;

pub mod report;
pub mod write;

pub mod render;

pub mod commands;
