//! The fixed facts about Gemini CLI.

use std::time::Duration;

use super::places::{MANIFEST, SETTINGS};
use crate::harness::{Evidence, Profile};
use crate::model::client::Client;
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::release::Program;

pub const NAME: &str = "Gemini CLI";

pub const PROFILE: Profile = Profile {
    id: "gemini-cli",
    name: NAME,
    evidence: Evidence::Recorded("0.72.0"),
    program: Some(Program { command: "gemini", packages: &["@google/gemini-cli"] }),
    blind_spots: &[
        "command-line flags and headless mode",
        "administrator controls from Google's service",
        "a connected editor's trust decision",
        "sign-ins and extension settings in the keychain",
        "servers that subagents declare",
        "who may write system files on Windows",
    ],
    project_files: &[
        SETTINGS,
        MANIFEST,
        ".gemini/settings.local.json",
        ".gemini/settings.jsonc",
        ".gemini/mcp.json",
    ],
    result_limit: Some(40_000),
    always_listed: true,
    client: Client {
        capabilities: r#"{"roots":{"listChanged":true}}"#,
        follows_empty_cursor: false,
        ..Client::JAVASCRIPT
    },
    launching: Launching {
        usual_limit: Some(Duration::from_secs(600)),
        limit_setting: LimitSetting::key("timeout", TimeUnit::Milliseconds),
        http_entry: Some(r#"`"type": "http"` and `url`"#),
        sse_entry: Some(r#"`"type": "sse"` and `url`, in place of any `httpUrl`"#),
        ..Launching::USUAL
    },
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
