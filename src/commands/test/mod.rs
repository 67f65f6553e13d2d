//! A server's scorecard for its author: how its tools behave, and how ready it is to adopt.
//!
//! ```text
//! examine (list, plan, protocol checks, calls) -> evaluate (lint, policy, scores) -> report
//! ```

pub(super) mod args;
pub mod auth;
pub mod behaviour;
pub mod calls;
pub mod cases;
mod evaluate;
mod examine;
mod json_file;
pub mod outcome;
pub mod part;
pub mod plan;
mod protocol;
pub mod readiness;
pub mod report;
mod session;
pub mod support;
mod validator;
mod values;
mod view;
