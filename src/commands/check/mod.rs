//! `toolscore check`: judges a project's config files before a commit.

pub(super) mod args;
mod discover;
mod git;
pub mod report;
mod staged;
mod view;
