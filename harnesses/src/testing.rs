//! Machines held in memory, for the tests of what no report shows.

use std::path::Path;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use serde::Serialize;
use serde_json::{Value, json};

use crate::document::{Code, Patch, apply};
use crate::harness::Harness;
use crate::host::{Host, Memory};
use crate::model::edit::{HiddenTool, Trim};
use crate::model::entry::{Entry, EntryId};
use crate::model::launch::{Launch, Process, Target};
use crate::model::offer::Catalogue;
use crate::reading::Setup;

/// Settings under which a property test tries the same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// With `/home/dev` and `/srv/project`. A string is a file's text; other values are written as JSON.
pub fn host(files: &[(&str, impl Serialize)]) -> Host {
    let text = |content| match json!(content) {
        Value::String(text) => text,
        other => format!("{other:#}"),
    };
    let files: Memory = files.iter().map(|(path, content)| (*path, text(content))).collect();
    Host::new(Arc::new(files), "/home/dev".into(), "/srv/project".into())
}

pub fn check_file(harness: &'static dyn Harness, path: &str, content: impl Serialize) -> Setup {
    harness.check_file(&host(&[(path, content)]), Path::new(path))
}

/// The id of the server `name` that loads.
pub fn id_of(setup: &Setup, name: &str) -> EntryId {
    setup.entries.iter().position(|entry| entry.name == name && entry.loads()).unwrap()
}

pub fn loaded<'s>(setup: &'s Setup, name: &str) -> &'s Entry {
    &setup.entries[id_of(setup, name)]
}

pub fn process(entry: &Entry) -> &Process {
    let Some(Ok(Launch { target: Target::Stdio(process), .. })) = &entry.launch else {
        panic!("{} starts no process", entry.name)
    };
    process
}

pub fn kinds(setup: &Setup) -> Vec<Code> {
    setup.problems.iter().map(|problem| problem.code).collect()
}

/// The kind and the line of each problem.
pub fn found(setup: &Setup) -> Vec<(Code, u32)> {
    setup.problems.iter().map(|problem| (problem.code, problem.at.line)).collect()
}

pub fn tool(name: &str) -> Value {
    json!({"name": name, "description": "Does it.", "inputSchema": {"type": "object"}})
}

pub fn listing(tools: impl IntoIterator<Item = Value>) -> Catalogue {
    let tools = Vec::from_iter(tools);
    Catalogue { first_page: tools.len(), tools, ..Catalogue::default() }
}

pub fn switching_off(entry: EntryId) -> Trim {
    Trim { switch_off: vec![entry], ..Trim::default() }
}

pub fn hiding(entry: EntryId, name: &str, exposed_as: &str) -> Trim {
    let tool = HiddenTool { entry, name: name.into(), exposed_as: exposed_as.into() };
    Trim { hide: vec![tool], ..Trim::default() }
}

/// A JSON file with patches laid over it. Null stands for a file that does not exist.
pub fn patched(file: &Path, content: &Value, patches: &[Patch]) -> Value {
    let present = if content.is_null() { String::new() } else { content.to_string() };
    serde_json::from_slice(&apply(file, present.as_bytes(), patches).unwrap()).unwrap()
}
