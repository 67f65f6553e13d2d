//! The types that OpenCode 2 demands of the settings that bear on servers.

use crate::reading::shape::Shape::{self, Either, Flag, List, Text, Words};
use crate::reading::shape::{ANY_OBJECT, TEXT_MAP, TEXTS, object, record};
use crate::supported::opencode::schema::{
    ACTION, AGENT_MODE, FALSE, MODEL, OAUTH, POSITIVE, SERVER_TYPE, V2_OAUTH, V2_TIMEOUT,
};

/// A local and a remote server directly under `mcp`, in the syntax of version 1.
pub const FLAT: [Shape; 2] = [
    record(
        &[("type", SERVER_TYPE), ("command", TEXTS)],
        &[
            ("cwd", Text),
            ("environment", TEXT_MAP),
            ("enabled", Flag),
            ("codemode", Flag),
            ("timeout", POSITIVE),
        ],
    ),
    record(
        &[("type", SERVER_TYPE), ("url", Text)],
        &[
            ("headers", TEXT_MAP),
            ("oauth", Either(&[FALSE, OAUTH])),
            ("enabled", Flag),
            ("codemode", Flag),
            ("timeout", POSITIVE),
        ],
    ),
];

const TIMEOUT: Shape = Either(&[POSITIVE, V2_TIMEOUT]);
const PROTOCOL: Shape = Words(&["legacy", "auto", "2026-07-28"]);

/// A local and a remote server under `mcp.servers`.
pub const NATIVE: [Shape; 2] = [
    record(
        &[("type", SERVER_TYPE), ("command", TEXTS)],
        &[
            ("cwd", Text),
            ("environment", TEXT_MAP),
            ("disabled", Flag),
            ("codemode", Flag),
            ("timeout", TIMEOUT),
            ("protocol", PROTOCOL),
        ],
    ),
    record(
        &[("type", SERVER_TYPE), ("url", Text)],
        &[
            ("headers", TEXT_MAP),
            ("oauth", Either(&[FALSE, V2_OAUTH])),
            ("disabled", Flag),
            ("codemode", Flag),
            ("timeout", TIMEOUT),
            ("protocol", PROTOCOL),
        ],
    ),
];

pub const RULE: Shape = record(&[("action", Text), ("resource", Text), ("effect", ACTION)], &[]);

const POLICY_ACTION: Shape = Words(&[
    "mcp.use",
    "tool.use",
    "provider.use",
    "integration.connect",
    "integration.use",
    "skill.use",
    "plugin.use",
]);

pub const POLICY: Shape = record(
    &[("action", POLICY_ACTION), ("resource", Text), ("effect", Words(&["allow", "deny"]))],
    &[],
);

pub const AGENT: Shape = object(&[
    ("model", MODEL),
    ("request", ANY_OBJECT),
    ("system", Text),
    ("description", Text),
    ("mode", AGENT_MODE),
    ("hidden", Flag),
    ("color", Text),
    ("steps", POSITIVE),
    ("disabled", Flag),
    ("permissions", List(&RULE)),
]);
