//! `toolscore check`: judges a project's config files before a commit.

pub(super) mod args;
pub mod discover;
pub mod git;
pub mod report;
pub mod staged;
mod view;
