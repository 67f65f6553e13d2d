//! `toolscore installed`: what each harness loads. Its report is defined in [`crate::report`].

pub(super) mod args;
mod page;
pub mod survey;
mod view;
