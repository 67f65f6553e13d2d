//! Tests on machines held in memory, for what a report does not show.

mod edits;
mod guard;
mod offer;
mod problems;

use serde_json::{Value, json};

use super::ClaudeCode;
use crate::Harness;
use crate::harness::Session;
use crate::model::entry::Entry;
use crate::reading::Setup;
use crate::testing::host;

const CLAUDE: &dyn Harness = &ClaudeCode;

const STATE: &str = "/home/dev/.claude.json";
const USER: &str = "/home/dev/.claude/settings.json";
const SHARED: &str = "/srv/project/.claude/settings.json";
const PROJECT: &str = "/srv/project/.mcp.json";
const MANAGED: &str = "/etc/claude-code/managed-settings.json";
const PLUGIN: &str = "/home/dev/.claude/skills/kit/.claude-plugin/plugin.json";

fn read(files: &[(&str, Value)]) -> (Setup, Box<dyn Session>) {
    CLAUDE.setup(&host(files))
}

/// A state file with the user's `servers` that trusts the project.
fn state(servers: Value) -> (&'static str, Value) {
    let projects = json!({"/srv/project": {"hasTrustDialogAccepted": true}});
    (STATE, json!({"mcpServers": servers, "projects": projects}))
}

fn entry<'s>(setup: &'s Setup, name: &str) -> &'s Entry {
    setup.entries.iter().find(|entry| entry.name == name).unwrap()
}
