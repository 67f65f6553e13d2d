//! `toolscore name`: what each harness makes of a server's name.

pub(super) mod args;
pub mod report;
mod view;
