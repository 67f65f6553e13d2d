//! `toolscore installed`: what each harness loads. Its report is a stored one, in [`crate::report`].

pub(super) mod args;
mod page;
pub mod survey;
pub(super) mod view;
