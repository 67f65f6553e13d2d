//! `toolscore usage`: which servers and tools were called, by the harnesses' own records.

mod advice;
pub(super) mod args;
pub mod report;
pub(super) mod view;
