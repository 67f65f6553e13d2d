//! The types that OpenCode demands of its settings. Keys that are not listed may hold anything.

use super::templates::{has_placeholder, is_unresolved};
use crate::document::{Diagnostic, Node};
use crate::reading::shape::Shape::{self, Any, Either, Flag, List, Narrowed, Number, Text, Words};
use crate::reading::shape::{ANY_OBJECT, TEXT_MAP, TEXTS, is_whole, map, object, record};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
pub const POSITIVE: Shape =
    Narrowed(&Number, |it| is_whole(it, 1.0..=MAX_SAFE_INTEGER), "a whole number of 1 or more");
const COUNT: Shape =
    Narrowed(&Number, |it| is_whole(it, 0.0..=MAX_SAFE_INTEGER), "a whole number of 0 or more");
const PORT: Shape =
    Narrowed(&Number, |it| is_whole(it, 1.0..=65535.0), "a whole number from 1 to 65535");
const FINITE: Shape =
    Narrowed(&Number, |node| node.as_number().is_some_and(f64::is_finite), "a number");
const TRUE: Shape = Narrowed(&Flag, |flag| flag.as_bool() == Some(true), "`true`");
pub const FALSE: Shape = Narrowed(&Flag, |flag| flag.as_bool() == Some(false), "`false`");
const HEX_COLOR: Shape = Narrowed(&Text, is_hex_color, "a quoted `#RRGGBB`");

pub const SERVER_TYPE: Shape = Words(&["local", "remote"]);

pub const TYPED: Shape = record(&[("type", SERVER_TYPE)], &[]);

pub const LOCAL: Shape = record(
    &[("type", SERVER_TYPE), ("command", TEXTS)],
    &[("cwd", Text), ("environment", TEXT_MAP), ("enabled", Flag), ("timeout", POSITIVE)],
);

pub const REMOTE: Shape = record(
    &[("type", SERVER_TYPE), ("url", Text)],
    &[
        ("headers", TEXT_MAP),
        ("oauth", Either(&[FALSE, OAUTH])),
        ("enabled", Flag),
        ("timeout", POSITIVE),
    ],
);

pub const OAUTH: Shape = object(&[
    ("clientId", Text),
    ("clientSecret", Text),
    ("scope", Text),
    ("callbackPort", PORT),
    ("redirectUri", Text),
]);

pub const SWITCH: Shape = record(&[("enabled", Flag)], &[]);

pub const V2_TIMEOUT: Shape =
    object(&[("startup", POSITIVE), ("catalog", POSITIVE), ("execution", POSITIVE)]);

pub const V2_LOCAL: Shape = record(
    &[("type", SERVER_TYPE), ("command", TEXTS)],
    &[
        ("cwd", Text),
        ("environment", TEXT_MAP),
        ("disabled", Flag),
        ("codemode", Flag),
        ("timeout", V2_TIMEOUT),
    ],
);

pub const V2_REMOTE: Shape = record(
    &[("type", SERVER_TYPE), ("url", Text)],
    &[
        ("headers", TEXT_MAP),
        ("oauth", Either(&[FALSE, V2_OAUTH])),
        ("disabled", Flag),
        ("codemode", Flag),
        ("timeout", V2_TIMEOUT),
    ],
);

pub const V2_OAUTH: Shape = object(&[
    ("client_id", Text),
    ("client_secret", Text),
    ("scope", Text),
    ("callback_port", PORT),
    ("redirect_uri", Text),
]);

pub const ACTION: Shape = Words(&["allow", "ask", "deny"]);

const PERMISSION: Shape = Either(&[
    ACTION,
    Shape::Object {
        required: &[],
        optional: &[
            ("todowrite", ACTION),
            ("question", ACTION),
            ("webfetch", ACTION),
            ("websearch", ACTION),
            ("doom_loop", ACTION),
        ],
        rest: &Either(&[ACTION, map(&ACTION)]),
        null_is_absent: false,
    },
]);

pub const AGENT_MODE: Shape = Words(&["primary", "subagent", "all"]);
const THEME_COLOR: Shape =
    Words(&["primary", "secondary", "accent", "success", "warning", "error", "info"]);

pub const AGENT: Shape = object(&[
    ("model", Text),
    ("variant", Text),
    ("temperature", FINITE),
    ("top_p", FINITE),
    ("prompt", Text),
    ("tools", map(&Flag)),
    ("disable", Flag),
    ("description", Text),
    ("mode", AGENT_MODE),
    ("hidden", Flag),
    ("options", ANY_OBJECT),
    ("color", Either(&[HEX_COLOR, THEME_COLOR])),
    ("steps", POSITIVE),
    ("maxSteps", POSITIVE),
    ("permission", PERMISSION),
]);

pub const MODEL: Shape = Either(&[Text, record(&[("providerID", Text), ("model", Text)], &[])]);

pub const V2_AGENT: Shape = object(&[
    ("model", MODEL),
    ("request", ANY_OBJECT),
    ("system", Text),
    ("description", Text),
    ("mode", AGENT_MODE),
    ("hidden", Flag),
    ("color", HEX_COLOR),
    ("steps", POSITIVE),
    ("disabled", Flag),
]);

const COMMAND_OPTIONS: &[(&str, Shape)] = &[
    ("description", Text),
    ("agent", Text),
    ("model", Text),
    ("variant", Text),
    ("subtask", Flag),
];

/// A Markdown command, whose body is its template.
pub const COMMAND_FILE: Shape = object(COMMAND_OPTIONS);

const PROVIDER: Shape = object(&[
    ("api", Text),
    ("name", Text),
    ("id", Text),
    ("npm", Text),
    ("env", TEXTS),
    ("whitelist", TEXTS),
    ("blacklist", TEXTS),
    ("options", object(&[("apiKey", Text), ("baseURL", Text)])),
    ("models", map(&PROVIDER_MODEL)),
]);

const PROVIDER_MODEL: Shape = object(&[
    ("id", Text),
    ("name", Text),
    ("attachment", Flag),
    ("reasoning", Flag),
    ("temperature", Flag),
    ("tool_call", Flag),
    ("cost", record(&[("input", FINITE), ("output", FINITE)], &[])),
    ("limit", record(&[("context", FINITE), ("output", FINITE)], &[("input", FINITE)])),
]);

const FORMATTER: Shape = object(&[
    ("disabled", Flag),
    ("command", TEXTS),
    ("environment", TEXT_MAP),
    ("extensions", TEXTS),
]);

const LANGUAGE_SERVER: Shape = Either(&[
    record(&[("disabled", TRUE)], &[]),
    record(&[("command", TEXTS)], &[("extensions", TEXTS), ("disabled", Flag), ("env", TEXT_MAP)]),
]);

const COMPACTION: Shape = object(&[
    ("auto", Flag),
    ("prune", Flag),
    ("tail_turns", COUNT),
    ("preserve_recent_tokens", COUNT),
    ("reserved", COUNT),
]);

const EXPERIMENTAL: Shape = object(&[
    ("disable_paste_summary", Flag),
    ("batch_tool", Flag),
    ("openTelemetry", Flag),
    ("primary_tools", TEXTS),
    ("continue_loop_on_deny", Flag),
    ("mcp_timeout", POSITIVE),
    ("policies", List(&ANY_OBJECT)),
]);

/// A whole source. The entries under `mcp` are judged one by one, after their conversion.
pub const CONFIG: Shape = object(&[
    ("$schema", Text),
    ("agent", map(&AGENT)),
    ("attachment", ANY_OBJECT),
    ("autoshare", Flag),
    ("autoupdate", Either(&[Flag, Words(&["notify"])])),
    ("command", map(&record(&[("template", Text)], COMMAND_OPTIONS))),
    ("compaction", COMPACTION),
    ("default_agent", Text),
    ("disabled_providers", TEXTS),
    ("enabled_providers", TEXTS),
    ("enterprise", object(&[("url", Text)])),
    ("experimental", EXPERIMENTAL),
    ("formatter", Either(&[Flag, map(&FORMATTER)])),
    ("instructions", TEXTS),
    ("layout", Words(&["auto", "stretch"])),
    ("logLevel", Words(&["DEBUG", "INFO", "WARN", "ERROR"])),
    ("lsp", Either(&[Flag, map(&LANGUAGE_SERVER)])),
    ("mcp", ANY_OBJECT),
    ("mode", map(&AGENT)),
    ("model", MODEL),
    ("permission", PERMISSION),
    ("plugin", List(&Either(&[Text, List(&Any)]))),
    ("provider", map(&PROVIDER)),
    ("reference", map(&Either(&[Text, ANY_OBJECT]))),
    ("references", map(&Either(&[Text, ANY_OBJECT]))),
    ("server", object(&[("port", POSITIVE), ("hostname", Text), ("mdns", Flag), ("cors", TEXTS)])),
    ("share", Words(&["manual", "auto", "disabled"])),
    ("shell", Text),
    ("skills", Either(&[TEXTS, object(&[("paths", TEXTS), ("urls", TEXTS)])])),
    ("small_model", Text),
    ("snapshot", Flag),
    ("subagent_depth", COUNT),
    ("tool_output", object(&[("max_lines", POSITIVE), ("max_bytes", POSITIVE)])),
    ("tools", map(&Flag)),
    ("username", Text),
    ("watcher", object(&[("ignore", TEXTS)])),
]);

/// The first fault. A placeholder that is left as written passes for any word, and for any value at
/// all if it stands outside quotes.
pub fn fault(shape: &Shape, path: &[&str], node: &Node) -> Option<Diagnostic> {
    let may_fit = |shape: &Shape, node: &Node| {
        is_unresolved(node)
            || matches!(shape, Words(_) | Narrowed(Text, ..))
                && node.as_str().is_some_and(has_placeholder)
    };
    shape.faults_unless(may_fit, path, node).into_iter().next()
}

pub fn accepts(shape: &Shape, node: &Node) -> bool {
    fault(shape, &[], node).is_none()
}

fn is_hex_color(node: &Node) -> bool {
    let digits = node.as_str().and_then(|text| text.strip_prefix('#')).unwrap_or_default();
    digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}
