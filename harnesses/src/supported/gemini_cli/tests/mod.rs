//! Tests on machines held in memory, for what no report shows directly.

mod launches;
mod problems;
mod tools;

use serde_json::{Value, json};

use super::GeminiCli;
use crate::harness::{Harness, Session};
use crate::host::Host;
use crate::reading::Setup;
use crate::testing::{self, loaded};

const GEMINI: &dyn Harness = &GeminiCli;
const USER: &str = "/home/dev/.gemini/settings.json";
const PROJECT: &str = "/srv/project/.gemini/settings.json";
const EXTENSION: &str = "/home/dev/.gemini/extensions/kit/gemini-extension.json";
const TRUST: &str = "/home/dev/.gemini/trustedFolders.json";

/// A machine that trusts its project. A string is a file's text.
fn host(files: &[(&str, Value)]) -> Host {
    let trust = (TRUST, json!({"/srv/project": "TRUST_FOLDER"}));
    testing::host(&[&[trust], files].concat())
}

fn read(files: &[(&str, Value)]) -> (Setup, Box<dyn Session>) {
    GEMINI.setup(&host(files))
}

fn servers(definitions: Value) -> Value {
    json!({"mcpServers": definitions})
}

fn manifest(definitions: Value) -> Value {
    json!({"name": "kit", "version": "1.0.0", "mcpServers": definitions})
}
