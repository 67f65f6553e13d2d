//! The `toolscore` program. Internal: nothing here is a stable API. docs/architecture.md has the design.

mod audit;
mod catalog;
mod check;
mod cores;
mod definition;
mod diff;
mod error;
mod glob;
mod grade;
mod identity;
mod input;
mod launch;
mod names;
mod oauth;
mod place;
mod policy;
mod prose;
mod rules;
mod scorecard;
mod serve;
mod shell;
mod source;
mod suggest;
mod survey;
mod temporary;
mod tokens;
mod trim;
mod users;
mod view;
mod why;
mod word_list;

// For `main`, the tests and the fuzz targets.
pub mod cli;
pub mod fleet;
pub mod output;
pub mod redact;
pub mod render;
pub mod report;
