//! A server's scorecard for its author: how its tools behave, and how ready it is to adopt.
//!
//! ```text
//! examine (list, plan, protocol checks, calls) -> evaluate (lint, policy, scores) -> report
//! ```

pub(super) mod args;
mod auth;
mod behaviour;
mod calls;
mod cases;
mod evaluate;
mod examine;
mod json_file;
mod outcome;
mod part;
mod plan;
mod protocol;
mod readiness;
pub mod report;
mod session;
mod support;
mod validator;
mod values;
mod view;
