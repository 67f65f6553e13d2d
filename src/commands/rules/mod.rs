//! `toolscore rules`: lists and explains the rules.

pub(super) mod args;
pub mod report;
mod view;
