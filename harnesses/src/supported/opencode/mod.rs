//! OpenCode.
//!
//! Each source is substituted, parsed, converted and validated alone, and one bad source keeps
//! OpenCode from starting. Then all are merged key by key. There is no trust and no approval.

mod agents;
mod check;
mod definition;
mod edits;
mod front_matter;
mod launch;
mod misplaced;
mod places;
mod read;
mod schema;
mod servers;
mod session;
mod settings;
mod state;
mod substitute;
mod templates;
#[cfg(test)]
mod tests;
mod tools;

use std::path::{Path, PathBuf};

use crate::harness::{Client, Evidence, Profile, Session};
use crate::model::entry::Entry;
use crate::model::placeholder::{Form, Placeholder};
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::{Harness, Host};

const NAME: &str = "OpenCode";

const PROFILE: Profile = Profile {
    id: "opencode",
    name: NAME,
    evidence: Evidence::Recorded("1.19.5"),
    blind_spots: &[
        "config that an organisation serves",
        "changes that plugins make at run time",
        "the agent and model chosen by a flag or in the session",
    ],
    project_files: &[
        "opencode.json",
        "opencode.jsonc",
        ".opencode/opencode.json",
        ".opencode/opencode.jsonc",
        ".opencode.json",
        ".opencode.jsonc",
        ".opencode/config.json",
        ".opencode/mcp.json",
        ".opencode/settings.json",
    ],
    always_listed: true,
    client: Client { discovers: false, capabilities: r#"{"roots":{}}"# },
    builtin_tools: &[
        "apply_patch",
        "bash",
        "edit",
        "execute",
        "glob",
        "grep",
        "list_mcp_resource_templates",
        "list_mcp_resources",
        "lsp",
        "question",
        "read",
        "read_mcp_resource",
        "skill",
        "task",
        "todowrite",
        "webfetch",
        "websearch",
        "write",
    ],
};

pub struct OpenCode;

impl Harness for OpenCode {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        check::file(reading, file);
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(session::OpenCodeSession::default())
    }

    fn expands(&self, _: &Entry, _: &Setting, placeholder: &Placeholder) -> bool {
        match placeholder.form {
            // A default is taken for a part of the variable's name.
            Form::BraceEnv => !placeholder.name.contains(":-"),
            Form::BraceFile => true,
            _ => false,
        }
    }

    fn variable_advice(&self, _: &Setting, variable: &str) -> String {
        format!("write `{{env:{variable}}}`")
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        state::projects(host)
    }
}
