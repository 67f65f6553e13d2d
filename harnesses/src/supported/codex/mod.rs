//! Codex: TOML layers that merge key by key, cached plugins, and an administrator's allow-lists.
//!
//! One invalid entry keeps Codex itself from starting, and nothing in a config is expanded.

mod check;
mod definition;
mod edits;
mod environment;
mod launch;
mod misplaced;
mod plugins;
mod policy;
mod preferences;
mod read;
mod schema;
mod servers;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod validate;
mod variables;

use std::path::{Path, PathBuf};

use crate::harness::{Client, Evidence, Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::Entry;
use crate::model::placeholder::Placeholder;
use crate::model::written::Setting;
use crate::reading::Reading;
use session::CodexSession;
use settings::Config;

const NAME: &str = "Codex";

const PROFILE: Profile = Profile {
    id: "codex",
    name: NAME,
    evidence: Evidence::Recorded("0.177.3"),
    blind_spots: &[
        "the connectors, remote plugins and requirements of a ChatGPT account",
        "the `--profile`, `--model` and `-c` flags",
        "the live model list, which decides whether tools are deferred",
        "the variables and folder of a background server that another session started",
        "stored OAuth logins",
        "faults in settings that have nothing to do with servers, which can also stop Codex",
    ],
    project_files: &[
        settings::PROJECT_FILE,
        ".codex/mcp.toml",
        ".codex/mcp.json",
        ".codex/config.json",
        ".codex/settings.json",
        ".codex.toml",
        "codex.toml",
        plugins::MANIFEST,
    ],
    always_listed: true,
    client: Client {
        discovers: true,
        capabilities: r#"{
            "experimental": {"codex/auth-change": {}},
            "extensions": {"codex/connection-lease": {}},
            "elicitation": {"form": {}, "url": {}}
        }"#,
    },
    builtin_tools: &[
        "apply_patch",
        "exec",
        "exec_command",
        "list_mcp_resource_templates",
        "list_mcp_resources",
        "read_mcp_resource",
        "tool_search",
        "view_image",
        "wait",
        "web_search",
        "write_stdin",
    ],
};

pub struct Codex;

impl Harness for Codex {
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
        host.exists(&folder.join(plugins::MANIFEST))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(CodexSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(entry, setting, placeholder)
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        variables::advice(setting, variable)
    }

    fn inheritance_advice(&self, _: &Entry, variable: &str) -> String {
        format!("Add `env_vars = [\"{variable}\"]` to the entry")
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        let config = Config::read(&mut Reading::new(host, NAME));
        let projects = config.without_project.members_of("projects");
        projects.map(|(folder, _)| PathBuf::from(folder)).collect()
    }
}
