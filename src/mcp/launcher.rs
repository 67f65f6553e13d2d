//! Runs jobs side by side, and waits until every process that they started has ended.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use harnesses::Host;
use harnesses::model::launch::Target;
use indexmap::IndexMap;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::header_helper::Headers;
use super::runtime::{self, Cleanups};
use super::{Connector, Failure, Job, Listing};

pub struct Outcome {
    pub result: Result<Listing, Failure>,
    pub elapsed: Duration,
    /// Headers that a header helper printed, for the mask.
    pub helper_headers: Headers,
}

/// Reports progress. The number is an index into the jobs.
pub enum Event<'a> {
    Started(usize),
    Finished(usize, &'a Outcome),
}

enum Update {
    Started(usize),
    Finished(usize, Box<Outcome>),
}

/// Jobs that run one after another, each with its index.
type Queue = Vec<(usize, Connector)>;

/// Owns every started process. Dropping it waits until they have all ended.
///
/// Once a launcher exists, Ctrl-C, SIGTERM, SIGHUP and SIGQUIT end those processes and then the
/// program, whose exit code is 128 plus the signal's number.
pub struct Launcher {
    runtime: Handle,
    cleanups: Cleanups,
}

impl Launcher {
    pub fn new() -> std::io::Result<Self> {
        Ok(Self { runtime: runtime::start()?, cleanups: runtime::ALL_CLEANUPS.child() })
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
        let connectors = jobs.iter().map(|job| self.connector(host, job));
        let mut outcomes: Vec<Outcome> = jobs.iter().map(|_| never_finished()).collect();
        let slots = Arc::new(Semaphore::new(parallel.clamp(1, Semaphore::MAX_PERMITS)));
        let (sender, updates) = mpsc::channel();
        for queue in queues(connectors) {
            self.runtime.spawn(run(queue, Arc::clone(&slots), sender.clone()));
        }
        drop(sender);
        // Each job sends two updates. They are counted, because the channel stays open until the
        // last server has shut down.
        for update in updates.iter().take(2 * outcomes.len()) {
            runtime::halt_if_interrupted();
            match update {
                Update::Started(index) => progress(Event::Started(index)),
                Update::Finished(index, outcome) => {
                    progress(Event::Finished(index, &outcome));
                    outcomes[index] = *outcome;
                }
            }
        }
        runtime::halt_if_interrupted();
        outcomes
    }

    /// Opens connections to `job`'s server, inside [`Self::block_on`]. They must be closed or
    /// dropped before the launcher is.
    pub fn connector(&self, host: &Host, job: &Job) -> Connector {
        Connector::new(host.clone(), job.clone(), self.cleanups.child())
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

/// Copies of one command fight over ports, locks and package caches, so they share a queue.
fn queues(connectors: impl Iterator<Item = Connector>) -> Vec<Queue> {
    #[derive(PartialEq, Eq, Hash)]
    enum Key {
        Command(Vec<String>),
        Alone(usize),
    }
    let mut queues: IndexMap<Key, Queue> = IndexMap::new();
    for (index, connector) in connectors.enumerate() {
        let key = match &connector.job.target {
            Target::Stdio(process) => Key::Command(process.words().map(str::to_owned).collect()),
            Target::Remote(_) => Key::Alone(index),
        };
        queues.entry(key).or_default().push((index, connector));
    }
    queues.into_values().collect()
}

async fn run(queue: Queue, slots: Arc<Semaphore>, updates: mpsc::Sender<Update>) {
    for (index, connector) in queue {
        let _slot = slots.acquire().await;
        if updates.send(Update::Started(index)).is_err() || runtime::is_interrupted() {
            return;
        }
        let start = Instant::now();
        let result = connector.list().await;
        let helper_headers = connector.helper_headers();
        let outcome = Outcome { result, elapsed: start.elapsed(), helper_headers };
        let _ = updates.send(Update::Finished(index, Box::new(outcome)));
        connector.all_ended().await;
    }
}

/// The outcome of a job whose task panicked.
fn never_finished() -> Outcome {
    let failure = Failure::broken("was not listed because of a bug in toolscore");
    let result = Err(failure.fix("Please report it"));
    Outcome { result, elapsed: Duration::ZERO, helper_headers: Vec::new() }
}
