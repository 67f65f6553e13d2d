//! Rules that come from a policy file.

mod server_lists;
pub mod server_not_allowed;
pub mod unused_ignore;

pub use server_lists::{Breach, Candidate, ServerLists};

pub const RULES: &[&crate::judge::rule::Rule] = &[&server_not_allowed::RULE, &unused_ignore::RULE];
