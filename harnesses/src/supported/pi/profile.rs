//! The fixed facts about Pi.

use std::time::Duration;

use crate::document::{Dialect, Syntax};
use crate::harness::{Evidence, Profile};
use crate::model::client::Client;
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::reading::vocabulary::{Purpose, Vocabulary};
use crate::release::Program;

pub const NAME: &str = "Pi";
pub const SERVERS: &str = "mcpServers";

pub const PROJECT_FILE: &str = ".pi/mcp.json";
pub const PROJECT_SETTINGS: &str = ".pi/settings.json";
/// The usual place of the user's servers, as it is printed.
pub const USER_FILE: &str = "`~/.pi/agent/mcp.json`";

pub const DIALECT: Dialect = Dialect { byte_order_mark: true, ..Dialect::STRICT };
pub const SYNTAX: Syntax = Syntax::Json(DIALECT);

pub const VOCABULARY: Vocabulary = Vocabulary {
    advice: &[
        (Purpose::Switch, "Write `\"enabled\": false`"),
        (Purpose::ToolFilter, "Give each tool to hide the value `\"hidden\"` in `toolExposure`"),
        (Purpose::Timeout, "Write `timeout`, in seconds"),
    ],
    ..Vocabulary::USUAL
};

pub const PROFILE: Profile = Profile {
    id: "pi",
    name: NAME,
    evidence: Evidence::Recorded("1.11.0"),
    program: Some(Program { command: "pi", packages: &["@earendil-works/pi-coding-agent"] }),
    blind_spots: &[
        "servers and trust decisions of extensions",
        "command-line flags",
        "how providers other than Anthropic get the tools",
    ],
    project_files: &[PROJECT_FILE, PROJECT_SETTINGS],
    result_limit: Some(40_000),
    always_listed: false,
    client: Client {
        capabilities: r#"{"roots":{}}"#,
        follows_empty_cursor: false,
        rejects_repeated_cursor: true,
        retries: 2,
        retries_when_limited: true,
        reads_all_proxy: false,
        ..Client::PLAIN
    },
    launching: Launching {
        usual_limit: Some(Duration::from_secs(60)),
        limit_setting: LimitSetting::key("timeout", TimeUnit::Seconds),
        sse_entry: None,
        ..Launching::USUAL
    },
    builtin_tools: &[
        "bash",
        "codemode",
        "edit",
        "find",
        "grep",
        "list_mcp_resource_templates",
        "list_mcp_resources",
        "ls",
        "powershell",
        "read",
        "read_mcp_resource",
        "tool_search",
        "write",
    ],
};
