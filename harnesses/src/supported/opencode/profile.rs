//! The fixed facts about OpenCode.

use std::time::Duration;

use crate::harness::{Evidence, Profile};
use crate::model::client::Client;
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::release::Program;

pub const NAME: &str = "OpenCode";

/// The major version, for the few rules of shared code that depend on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Major {
    One,
    Two,
}

pub const PROFILE: Profile = Profile {
    id: "opencode",
    name: NAME,
    evidence: Evidence::Recorded("1.19.5"),
    program: Some(Program { command: "opencode", packages: &["opencode-ai", "@opencode/cli"] }),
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
    result_limit: Some(50 * 1024),
    always_listed: true,
    client: Client {
        capabilities: r#"{"roots":{}}"#,
        rejects_repeated_cursor: true,
        ..Client::JAVASCRIPT
    },
    launching: Launching {
        usual_limit: Some(Duration::from_secs(30)),
        limit_setting: LimitSetting::key("timeout", TimeUnit::Milliseconds),
        env_key: "environment",
        http_entry: Some(r#"`"type": "remote"` and `url`"#),
        sse_entry: Some(r#"`"type": "remote"` and `url`"#),
        ..Launching::USUAL
    },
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
