//! Gemini CLI, in an interactive session with no command-line flags.

mod check;
mod definition;
mod edits;
mod environment;
mod expansion;
mod launch;
mod misplaced;
mod ownership;
mod places;
mod plugins;
mod policy;
mod read;
mod redaction;
mod server_command;
mod servers;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod variables;

use std::path::{Path, PathBuf};

use crate::harness::{Client, Evidence, Profile, Session};
use crate::model::entry::Entry;
use crate::model::placeholder::Placeholder;
use crate::model::written::Setting;
use crate::reading::Reading;
use crate::{Harness, Host};

const NAME: &str = "Gemini CLI";

const PROFILE: Profile = Profile {
    id: "gemini-cli",
    name: NAME,
    evidence: Evidence::Recorded("0.72.0"),
    blind_spots: &[
        "command-line flags and headless mode",
        "administrator controls from Google's service",
        "a connected editor's trust decision",
        "sign-ins and extension settings in the keychain",
        "servers that subagents declare",
        "who may write system files on Windows",
    ],
    project_files: &[
        places::SETTINGS,
        plugins::manifest::FILE,
        ".gemini/settings.local.json",
        ".gemini/settings.jsonc",
        ".gemini/mcp.json",
    ],
    always_listed: true,
    client: Client { discovers: false, capabilities: r#"{"roots":{"listChanged":true}}"# },
    builtin_tools: &[
        "activate_skill",
        "ask_user",
        "enter_plan_mode",
        "exit_plan_mode",
        "glob",
        "google_web_search",
        "grep_search",
        "invoke_agent",
        "list_directory",
        "list_mcp_resources",
        "read_file",
        "read_many_files",
        "read_mcp_resource",
        "replace",
        "run_shell_command",
        "update_topic",
        "web_fetch",
        "write_file",
        "write_todos",
    ],
};

pub struct GeminiCli;

impl Harness for GeminiCli {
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
        Box::new(session::GeminiSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        variables::expands(entry, setting, placeholder)
    }

    fn variable_advice(&self, _: &Setting, variable: &str) -> String {
        format!("write `${{{variable}}}`")
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        trust::listed_folders(&places::Places::of(host))
    }
}
