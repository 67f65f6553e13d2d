//! Replays every world under `fixtures/worlds` and compares toolscore with what the real harness
//! did there. `WORLDS=codex/trust` keeps the worlds whose name contains that text.

mod outcome;
mod world;

use std::sync::Mutex;
use std::{env, thread};

use serde_json::json;

use world::World;

#[test]
fn toolscore_agrees_with_every_recording() {
    let filter = env::var("WORLDS").unwrap_or_default();
    let mut worlds = World::all();
    worlds.retain(|world| world.name.contains(&filter));
    assert!(!worlds.is_empty(), "no world's name contains {filter:?}");

    let mut failures = disagreeing(&worlds);
    failures.sort();
    let (wrong, total) = (failures.len(), worlds.len());
    assert!(failures.is_empty(), "{wrong} of {total} worlds disagree:\n{}", failures.join("\n"));
}

#[test]
fn a_replay_names_each_field_that_leaves_the_recording() {
    let mut world =
        World::all().into_iter().find(|world| world.name == "codex/enabled-flag").unwrap();
    let wrong = json!({
        "started": {}, "tools": ["x"], "deferred": ["y"], "refused": true, "definition_tokens": 9999,
        "up_front_tokens": 9999,
    });
    world.observed = serde_json::from_value(wrong).unwrap();

    let found = world.disagreements();

    let fields: Vec<&str> = found.iter().filter_map(|line| line.split([':', '.']).next()).collect();
    let costs = ["definition_tokens", "up_front_tokens"];
    for field in ["started", "tools", "deferred", "refused"].into_iter().chain(costs) {
        assert!(fields.contains(&field), "{field} is missing from {found:#?}");
    }
}

/// One paragraph for each world that disagrees.
fn disagreeing(worlds: &[World]) -> Vec<String> {
    let queue = Mutex::new(worlds.iter());
    let next = || queue.lock().unwrap().next();
    let describe = |world: &World| {
        let found = world.disagreements();
        (!found.is_empty()).then(|| format!("{}\n    {}", world.name, found.join("\n    ")))
    };
    let work = || std::iter::from_fn(next).filter_map(describe).collect::<Vec<_>>();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}
