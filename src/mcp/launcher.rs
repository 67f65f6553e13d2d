//! Runs jobs side by side, and waits until every process that they started has ended.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use futures::future::join_all;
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

/// Copies of one command, each with the index of its job.
type Queue = Vec<(usize, Connector)>;

/// What the tasks of one [`Launcher::list_all`] share.
#[derive(Clone)]
struct Runner {
    slots: Arc<Semaphore>,
    updates: mpsc::Sender<Update>,
}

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
        let runner = Runner { slots, updates: sender };
        for queue in queues(connectors) {
            self.runtime.spawn(runner.clone().run(queue));
        }
        drop(runner);
        // The outcomes are counted, because the channel stays open until the last server has shut down.
        let mut unfinished = outcomes.len();
        while unfinished > 0
            && let Ok(update) = updates.recv()
        {
            runtime::halt_if_interrupted();
            match update {
                Update::Started(index) => progress(Event::Started(index)),
                Update::Finished(index, outcome) => {
                    progress(Event::Finished(index, &outcome));
                    outcomes[index] = *outcome;
                    unfinished -= 1;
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

impl Runner {
    /// Copies of one command can fight over ports, locks and package caches. So the first runs
    /// alone, which also fills the caches. The others run together, and one that fails in a way
    /// that the first did not runs again alone.
    async fn run(self, queue: Queue) {
        let Some((first, others)) = queue.split_first() else { return };
        let failure_alone = self.start(first, |_| true).await;
        let is_final = |failure: &Failure| {
            others.len() == 1 || failure_alone.as_ref().is_some_and(|alone| alone.is_like(failure))
        };
        let failures = join_all(others.iter().map(|copy| self.start(copy, is_final))).await;
        for (copy, failure) in others.iter().zip(failures) {
            if failure.is_some_and(|failure| !is_final(&failure)) {
                self.start(copy, |_| true).await;
            }
        }
    }

    /// Lists one server, waits until it has ended, and returns its failure. The outcome is reported
    /// unless it is a failure that is not final.
    async fn start(
        &self,
        (index, connector): &(usize, Connector),
        is_final: impl Fn(&Failure) -> bool,
    ) -> Option<Failure> {
        let _slot = self.slots.acquire().await;
        if self.updates.send(Update::Started(*index)).is_err() || runtime::is_interrupted() {
            return None;
        }
        let start = Instant::now();
        let result = connector.list().await;
        let failure = result.as_ref().err().cloned();
        if failure.as_ref().is_none_or(is_final) {
            let helper_headers = connector.helper_headers();
            let outcome = Outcome { result, elapsed: start.elapsed(), helper_headers };
            _ = self.updates.send(Update::Finished(*index, Box::new(outcome)));
        }
        connector.all_ended().await;
        failure
    }
}

/// The outcome of a job whose task panicked.
fn never_finished() -> Outcome {
    let failure = Failure::broken("was not listed because of a bug in toolscore");
    let result = Err(failure.fix("Please report it"));
    Outcome { result, elapsed: Duration::ZERO, helper_headers: Vec::new() }
}
