//! Judges what was read and listed: tool definitions, rules, grades and the policy.

pub mod definition;
pub mod grade;
pub mod names;
pub mod policy;
pub mod rules;
