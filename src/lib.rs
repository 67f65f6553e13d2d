//! The `toolscore` program. Internal: nothing here is a stable API.
//!
//! Data moves one way:
//!
//! ```text
//! cli -> audit (harnesses, launch, catalog) -> rules -> policy -> report -> view -> render -> output
//! ```

pub mod audit;
pub mod catalog;
pub mod check;
pub mod cli;
pub mod definition;
pub mod diff;
pub mod error;
pub mod fleet;
pub mod glob;
pub mod grade;
pub mod identity;
pub mod input;
pub mod launch;
pub mod names;
pub mod oauth;
pub mod output;
pub mod place;
pub mod policy;
pub mod prose;
pub mod redact;
pub mod render;
pub mod report;
pub mod rules;
pub mod scorecard;
pub mod serve;
pub mod source;
pub mod suggest;
pub mod survey;
pub mod tokens;
pub mod trim;
pub mod users;
pub mod view;
pub mod why;
pub mod word_list;
