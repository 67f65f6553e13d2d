//! What a report does not show of a reading: templates, the guard's inputs, wire forms and edits.

mod edits;
mod offer;
mod problems;
mod templates;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::OpenCode;
use crate::harness::Session;
use crate::host::Disk;
use crate::model::offer::{Catalogue, Connected, Offer};
use crate::reading::Setup;
use crate::testing::{self, check_file, listing, loaded, tool};
use crate::{Harness, Host};

const USER: &str = "/home/dev/.config/opencode/opencode.json";
const PROJECT: &str = "/srv/project/opencode.json";
const HARNESS: &dyn Harness = &OpenCode;

fn host(files: &[(&str, impl Serialize)], variables: &[(&str, &str)]) -> Host {
    let mut host = testing::host(files);
    host.env.extend(variables.iter().copied());
    host
}

fn read(files: &[(&str, impl Serialize)], variables: &[(&str, &str)]) -> Setup {
    HARNESS.setup(&host(files, variables)).0
}

fn check(text: impl Serialize) -> Setup {
    check_file(HARNESS, PROJECT, text)
}

fn local() -> Value {
    json!({"type": "local", "command": ["notes-mcp"]})
}

/// What the model gets from one server, named `a`.
fn offer_of(session: &dyn Session, catalogue: &Catalogue) -> Offer {
    session.offer(&[Connected { entry: None, name: "a", catalogue }])
}

#[test]
fn known_projects_come_from_the_database() {
    let home = tempfile::tempdir().unwrap();
    let data = home.path().join(".local/share/opencode");
    std::fs::create_dir_all(&data).unwrap();
    let rows = "CREATE TABLE project (worktree TEXT); INSERT INTO project VALUES ('/srv/a'), ('/')";
    rusqlite::Connection::open(data.join("opencode.db")).unwrap().execute_batch(rows).unwrap();
    let host = Host::new(Arc::new(Disk::default()), home.path().into(), home.path().into());
    assert_eq!(HARNESS.known_projects(&host), [Path::new("/srv/a")]);
}
