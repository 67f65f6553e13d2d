//! Decides which jobs run side by side.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use harnesses::model::launch::Target;
use indexmap::IndexMap;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::{Dialer, Event, Failure, Outcome, runtime};

enum Update {
    Started(usize),
    Finished(usize, Box<Outcome>),
}

/// Jobs that run one after another, each with its index.
type Queue = Vec<(usize, Dialer)>;

pub fn list_all(
    runtime: &Handle,
    dialers: Vec<Dialer>,
    parallel: usize,
    progress: &mut dyn FnMut(Event),
) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = dialers.iter().map(|_| never_finished()).collect();
    let slots = Arc::new(Semaphore::new(parallel.clamp(1, Semaphore::MAX_PERMITS)));
    let (sender, updates) = mpsc::channel();
    for queue in queues(dialers) {
        runtime.spawn(run(queue, Arc::clone(&slots), sender.clone()));
    }
    drop(sender);
    // Two updates a job. The channel itself stays open until the last server has shut down.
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

/// Copies of one command fight over ports, locks and package caches, so they share a queue.
fn queues(dialers: Vec<Dialer>) -> Vec<Queue> {
    #[derive(PartialEq, Eq, Hash)]
    enum Key {
        Command(Vec<String>),
        Alone(usize),
    }
    let mut queues: IndexMap<Key, Queue> = IndexMap::new();
    for (index, dialer) in dialers.into_iter().enumerate() {
        let key = match &dialer.job().target {
            Target::Stdio(process) => Key::Command(process.words().map(str::to_owned).collect()),
            Target::Remote(_) => Key::Alone(index),
        };
        queues.entry(key).or_default().push((index, dialer));
    }
    queues.into_values().collect()
}

async fn run(queue: Queue, slots: Arc<Semaphore>, updates: mpsc::Sender<Update>) {
    for (index, dialer) in queue {
        let _slot = slots.acquire().await;
        if updates.send(Update::Started(index)).is_err() || runtime::is_interrupted() {
            return;
        }
        let start = Instant::now();
        let result = dialer.list().await;
        let helper_headers = dialer.helper_headers();
        let outcome = Outcome { result, elapsed: start.elapsed(), helper_headers };
        let _ = updates.send(Update::Finished(index, Box::new(outcome)));
        dialer.all_ended().await;
    }
}

/// What is left for a job whose task panicked.
fn never_finished() -> Outcome {
    let failure = Failure::broken("was not listed because of a bug in toolscore");
    let result = Err(failure.fix("Please report it"));
    Outcome { result, elapsed: Duration::ZERO, helper_headers: Vec::new() }
}
