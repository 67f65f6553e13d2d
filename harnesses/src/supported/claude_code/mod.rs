//! Claude Code.
//!
//! A session reads its files, asks for trust, gathers candidates from every source, and passes them
//! through the gates in [`servers`]. What happens to their tools is in [`tools`].

mod approval;
mod candidate;
mod check;
mod definition;
mod edits;
mod environment;
mod launch;
mod misplaced;
mod places;
mod plugins;
mod policy;
mod read;
mod schema;
mod servers;
mod session;
mod settings;
mod sources;
mod state;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod url_pattern;
mod variables;

use std::path::{Path, PathBuf};

use crate::document::{Dialect, Syntax};
use crate::harness::{Client, Evidence, Profile, Session};
use crate::model::entry::Entry;
use crate::model::placeholder::Placeholder;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::{Harness, Host};
use session::ClaudeSession;

const NAME: &str = "Claude Code";

/// The syntax of files that hold only servers, and of plugins' files.
const JSON: Syntax = Syntax::Json(Dialect { byte_order_mark: true, ..Dialect::STRICT });

/// The syntax of settings and of the state file.
const JSON_OR_EMPTY: Syntax =
    Syntax::Json(Dialect { byte_order_mark: true, empty: true, ..Dialect::STRICT });

const PROFILE: Profile = Profile {
    id: "claude-code",
    name: NAME,
    evidence: Evidence::Recorded("2.1.358"),
    blind_spots: &[
        "claude.ai connectors, which come with the account",
        "command-line flags such as `--mcp-config`",
        "policy from Anthropic's servers or the Windows registry",
        "feature flags that changed since the last session",
        "`claude -p`, which starts `.mcp.json` servers without asking",
    ],
    project_files: &[
        ".mcp.json",
        ".mcp.jsonc",
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".claude/.mcp.json",
        ".claude/mcp.json",
        ".claude/mcp_servers.json",
        ".claude/mcp-servers.json",
        ".claude.json",
        "mcp.json",
        plugins::MANIFEST,
        plugins::CATALOGUE,
    ],
    always_listed: true,
    client: Client {
        discovers: true,
        capabilities: r#"{"roots":{"listChanged":true},"elicitation":{"form":{},"url":{}}}"#,
    },
    builtin_tools: &[
        "Agent",
        "AskUserQuestion",
        "Bash",
        "Edit",
        "Glob",
        "Grep",
        "Monitor",
        "NotebookEdit",
        "Read",
        "SendMessage",
        "Skill",
        "TaskStop",
        "ToolSearch",
        "WebFetch",
        "WebSearch",
        "Write",
    ],
};

pub struct ClaudeCode;

impl Harness for ClaudeCode {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        check::file(reading, file);
    }

    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        check::is_plugin(host, folder)
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(ClaudeSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(entry.scope, setting.field, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        variables::advice(setting.field, variable)
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        state::projects(host, |_| true)
    }

    fn projects_with(&self, host: &Host, server: &str) -> Vec<PathBuf> {
        state::projects(host, |project| project.find(&["mcpServers", server]).is_some())
    }
}
