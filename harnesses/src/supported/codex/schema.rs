//! The keys that Codex knows, and the type that each must have. In JSON, null counts as absent.

use std::time::Duration;

use crate::document::{Node, Value};
use crate::reading::shape::Shape::{self, Either, Flag, List, Narrowed, Number, Text, Words};
use crate::reading::shape::{ANY_OBJECT, TEXT_MAP, TEXTS, map, nullable};

const INTEGER: Shape =
    Narrowed(&Number, |node| matches!(node.value, Value::Integer(_)), "a whole number");
const COUNT: Shape = Narrowed(
    &Number,
    |node| matches!(node.value, Value::Integer(0..)),
    "a whole number of 0 or more",
);
const POSITIVE: Shape = Narrowed(
    &Number,
    |node| matches!(node.value, Value::Integer(1..)),
    "a whole number of 1 or more",
);
const SECONDS: Shape =
    Narrowed(&Number, |node| seconds(node).is_some(), "a number of seconds that is not negative");
const APPROVAL: Shape = Words(&["auto", "prompt", "writes", "approve"]);
const TOOLS: Shape = map(&nullable(&[("approval_mode", APPROVAL)]));
const VARIABLE: Shape =
    Either(&[Text, nullable(&[("name", Text), ("source", Words(&["local", "remote"]))])]);

pub const SERVER: Shape = nullable(&[
    ("command", Text),
    ("args", TEXTS),
    ("env", TEXT_MAP),
    ("env_vars", List(&VARIABLE)),
    ("cwd", Text),
    ("url", Text),
    ("bearer_token", Text),
    ("bearer_token_env_var", Text),
    ("http_headers", TEXT_MAP),
    ("env_http_headers", TEXT_MAP),
    ("http_headers_helper", Text),
    ("http_headers_helper_env_vars", TEXTS),
    ("auth", Words(&["oauth", "chatgpt", "ema_auth"])),
    ("oauth", ANY_OBJECT),
    ("oauth_resource", Text),
    ("scopes", TEXTS),
    ("name", Text),
    ("enabled", Flag),
    ("required", Flag),
    ("enabled_tools", TEXTS),
    ("disabled_tools", TEXTS),
    ("omit_tools_from", List(&Words(&["direct", "deferred", "code_mode"]))),
    ("startup_timeout_sec", SECONDS),
    ("startup_timeout_ms", COUNT),
    ("startup_readiness", Words(&["connection", "catalog"])),
    ("tool_timeout_sec", SECONDS),
    ("tool_input_schema_max_bytes", POSITIVE),
    ("tools", TOOLS),
    ("default_tools_approval_mode", APPROVAL),
    ("supports_parallel_tool_calls", Flag),
    ("environment_id", Text),
]);

/// What `[plugins."ID".mcp_servers.NAME]` may set.
pub const PLUGIN_SERVER: Shape = nullable(&[
    ("enabled", Flag),
    ("enabled_tools", TEXTS),
    ("disabled_tools", TEXTS),
    ("tools", TOOLS),
    ("default_tools_approval_mode", APPROVAL),
]);

const FEATURE: Shape = Either(&[
    Flag,
    nullable(&[
        ("enabled", Flag),
        ("direct_only_tool_namespaces", TEXTS),
        ("excluded_tool_namespaces", TEXTS),
    ]),
]);

/// The top-level keys that bear on servers, and the most used others. Servers are judged apart.
pub const SETTINGS: Shape = nullable(&[
    ("mcp_servers", Narrowed(&ANY_OBJECT, |_| true, "one `[mcp_servers.NAME]` table a server")),
    ("plugins", map(&nullable(&[("enabled", Flag), ("mcp_servers", map(&PLUGIN_SERVER))]))),
    ("projects", map(&nullable(&[("trust_level", Words(&["trusted", "untrusted"]))]))),
    ("project_root_markers", TEXTS),
    ("features", map(&FEATURE)),
    ("mcp_optional_startup_grace_ms", COUNT),
    ("model", Text),
    ("profiles", map(&nullable(&[("model", Text), ("model_provider", Text)]))),
    ("model_provider", Text),
    ("model_providers", map(&ANY_OBJECT)),
    ("model_reasoning_effort", Text),
    ("model_context_window", INTEGER),
    ("approval_policy", Either(&[ANY_OBJECT, Text])),
    ("sandbox_mode", Words(&["read-only", "workspace-write", "danger-full-access"])),
    ("sandbox_workspace_write", nullable(&[("network_access", Flag), ("writable_roots", TEXTS)])),
    ("shell_environment_policy", nullable(&[("set", TEXT_MAP)])),
    ("notify", TEXTS),
]);

pub fn seconds(node: &Node) -> Option<Duration> {
    Duration::try_from_secs_f64(node.as_number()?).ok()
}
