//! Starts or contacts servers and lists their tools. All text in what it returns is unmasked.

mod bridge;
pub mod catalog;
mod connection;
mod dialer;
mod failure;
mod header_helper;
pub mod http;
mod inbox;
mod limits;
mod listing;
mod message;
pub mod oauth;
mod process;
mod runtime;
mod schedule;
mod stdio;

use std::time::Duration;

use harnesses::Host;
use harnesses::harness::Client;
use harnesses::model::launch::Target;
use harnesses::model::offer::Catalogue;
use secrecy::SecretString;
use serde_json::Value;
use tokio::runtime::Handle;

pub use connection::{Connection, RpcError};
pub use dialer::Dialer;
pub use failure::{Failure, FailureKind};
pub use limits::{Deadline, tools_fit};
pub use listing::list;
pub use process::Exit;
use runtime::Cleanups;

/// One launch. Equal jobs give equal listings, so entries share them.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub target: Target,
    pub client: Client,
    /// For everything from the start of the process to the last page.
    pub timeout: Duration,
}

pub struct Outcome {
    pub result: Result<Listing, Failure>,
    pub elapsed: Duration,
    /// Headers that a header helper printed, for the mask.
    pub helper_headers: Vec<(String, SecretString)>,
}

#[derive(Default)]
pub struct Listing {
    pub catalogue: Catalogue,
    pub server_name: Option<String>,
    pub server_version: Option<String>,
    pub protocol_version: String,
    pub capabilities: Value,
    /// Lines on stdout that were no protocol messages.
    pub noise_lines: usize,
    /// A page cursor repeated, which ended the list.
    pub cursor_looped: bool,
}

/// Progress, by index into the jobs.
pub enum Event<'a> {
    Started(usize),
    Finished(usize, &'a Outcome),
}

/// Owns every started process. Dropping it waits until they have all ended.
///
/// From the first one on, Ctrl-C, SIGTERM, SIGHUP and SIGQUIT end those processes and then the
/// program, with 128 plus the signal's number.
pub struct Launcher {
    runtime: Handle,
    cleanups: Cleanups,
}

impl Launcher {
    pub fn new() -> std::io::Result<Self> {
        Ok(Self { runtime: runtime::start()?, cleanups: Cleanups::everything().part() })
    }

    /// Runs at most `parallel` jobs at once, and returns their outcomes in order as soon as all
    /// are known, while servers may still be shutting down.
    pub fn list_all(
        &self,
        host: &Host,
        jobs: &[Job],
        parallel: usize,
        progress: &mut dyn FnMut(Event),
    ) -> Vec<Outcome> {
        let dialers = jobs.iter().map(|job| self.dialer(host, job)).collect();
        schedule::list_all(&self.runtime, dialers, parallel, progress)
    }

    /// Opens connections to `job`'s server, inside [`Self::block_on`]. They must be closed or
    /// dropped before the launcher is.
    pub fn dialer(&self, host: &Host, job: &Job) -> Dialer {
        Dialer::new(host.clone(), job.clone(), self.cleanups.part())
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        let result = self.runtime.block_on(work);
        runtime::halt_if_interrupted();
        result
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        futures::executor::block_on(self.cleanups.finished());
        runtime::halt_if_interrupted();
    }
}

/// From now on a signal ends the servers and removes the temporary files before the program exits.
pub fn handle_signals() -> std::io::Result<()> {
    runtime::start().map(drop)
}
