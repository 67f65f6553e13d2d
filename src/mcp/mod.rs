//! Starts or contacts servers and lists their tools. All text in what it returns is unmasked.

mod bridge;
pub mod catalog;
mod connection;
mod connector;
mod dispatcher;
mod error_line;
mod failure;
mod header_helper;
pub mod http;
mod launcher;
mod limits;
mod listing;
mod message;
pub mod oauth;
mod process;
mod runtime;
mod stdio;

pub use connection::{Connection, Reply, Request};
pub use connector::{Connector, Job};
pub use failure::{Failure, FailureKind};
pub use launcher::{Event, Launcher, Outcome};
pub use limits::{Deadline, tools_fit};
pub use listing::{Listing, list};
pub use process::Exit;
pub use runtime::handle_signals;
