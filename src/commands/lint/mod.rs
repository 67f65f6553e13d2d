//! `toolscore lint`: grades one server's tools. Its report is a stored one, in [`crate::report`].

pub(super) mod args;
mod installed;
pub(crate) mod source;
mod source_report;
pub(super) mod view;
