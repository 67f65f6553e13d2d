//! The fixed facts about Codex: its name, its files and the key that holds its servers.

use std::time::Duration;

use crate::harness::{Evidence, Profile};
use crate::model::client::{Client, Discovers};
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::release::Program;

pub const NAME: &str = "Codex";
pub const PROJECT_FILE: &str = ".codex/config.toml";
pub const MANIFEST: &str = ".codex-plugin/plugin.json";
pub const SERVERS: &str = "mcp_servers";

pub const PROFILE: Profile = Profile {
    id: "codex",
    name: NAME,
    evidence: Evidence::Recorded("0.177.3"),
    program: Some(Program { command: "codex", packages: &["@openai/codex"] }),
    blind_spots: &[
        "the connectors, remote plugins and requirements of a ChatGPT account",
        "the `--profile`, `--model` and `-c` flags",
        "the live model list, which decides whether tools are deferred",
        "the variables and folder of a background server that another session started",
        "stored OAuth logins",
        "faults in settings that have nothing to do with servers, which can also stop Codex",
    ],
    project_files: &[
        PROJECT_FILE,
        ".codex/mcp.toml",
        ".codex/mcp.json",
        ".codex/config.json",
        ".codex/settings.json",
        ".codex.toml",
        "codex.toml",
        MANIFEST,
    ],
    result_limit: Some(40_000),
    always_listed: true,
    client: Client {
        discovers: Discovers::OverStdio,
        capabilities: r#"{
            "experimental": {"codex/auth-change": {}},
            "extensions": {"codex/connection-lease": {}},
            "elicitation": {"form": {}, "url": {}}
        }"#,
        lists_undeclared_tools: true,
        rejects_repeated_cursor: true,
        retries: 2,
        retries_when_limited: true,
        ca_variables: &["CODEX_CA_CERTIFICATE", "SSL_CERT_FILE"],
        accepts_ca_as_server: false,
        ..Client::PLAIN
    },
    launching: Launching {
        usual_limit: Some(Duration::from_secs(30)),
        limit_setting: LimitSetting::key("startup_timeout_sec", TimeUnit::Seconds),
        sse_entry: None,
        ..Launching::USUAL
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
