//! The fixed facts about Claude Code: its name, its files and their syntax.

use std::time::Duration;

use crate::document::{Dialect, Syntax};
use crate::harness::{Evidence, Profile};
use crate::model::client::Client;
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::release::Program;

pub const NAME: &str = "Claude Code";
pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

/// The syntax of files that hold only servers, and of plugins' files.
pub const JSON: Syntax = Syntax::Json(Dialect { byte_order_mark: true, ..Dialect::STRICT });

/// The syntax of settings and of the state file.
pub const JSON_OR_EMPTY: Syntax =
    Syntax::Json(Dialect { byte_order_mark: true, empty: true, ..Dialect::STRICT });

pub const PROFILE: Profile = Profile {
    id: "claude-code",
    name: NAME,
    evidence: Evidence::Recorded("2.1.358"),
    program: Some(Program { command: "claude", packages: &["@anthropic-ai/claude-code"] }),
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
        MANIFEST,
        MARKETPLACE,
    ],
    result_limit: Some(50_000),
    always_listed: true,
    client: Client {
        capabilities: r#"{"roots":{"listChanged":true},"elicitation":{"form":{},"url":{}}}"#,
        follows_empty_cursor: false,
        retries: 3,
        falls_back_to_sse: &[400, 404, 405],
        reads_all_proxy: false,
        ..Client::PLAIN
    },
    launching: Launching {
        usual_limit: Some(Duration::from_secs(30)),
        limit_setting: Some(LimitSetting {
            name: "MCP_TIMEOUT",
            unit: TimeUnit::Milliseconds,
            is_variable: true,
        }),
        ..Launching::TYPED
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
