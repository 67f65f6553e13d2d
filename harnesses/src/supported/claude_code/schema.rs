//! The types that Claude Code demands of the keys it knows.

use crate::reading::shape::Shape::{self, Either, Flag, Narrowed, Number, Text, Words};
use crate::reading::shape::{ANY_LIST, ANY_OBJECT, TEXT_MAP, TEXTS, is_whole, map, object};

const COUNT: Shape = Narrowed(&Number, |node| is_whole(node, 1.0..), "a whole number of 1 or more");
const TYPE: Shape = Words(&["stdio", "http", "streamable-http", "sse", "ws"]);

pub const STDIO: Shape = object(&[
    ("type", TYPE),
    ("command", Text),
    ("args", TEXTS),
    ("env", TEXT_MAP),
    ("timeout", COUNT),
    ("alwaysLoad", Flag),
]);

pub const REMOTE: Shape = object(&[
    ("type", TYPE),
    ("url", Text),
    ("headersHelper", Text),
    ("headers", TEXT_MAP),
    (
        "oauth",
        object(&[("clientId", Text), ("authServerMetadataUrl", Text), ("callbackPort", COUNT)]),
    ),
    ("timeout", COUNT),
    ("alwaysLoad", Flag),
]);

pub const SERVER_FILE: Shape = object(&[(
    "mcpServers",
    Narrowed(&ANY_OBJECT, |_| true, "an object with one key for each server"),
)]);

const PERMISSIONS: Shape = object(&[
    ("allow", ANY_LIST),
    ("ask", ANY_LIST),
    ("deny", ANY_LIST),
    ("additionalDirectories", TEXTS),
    (
        "defaultMode",
        Words(&[
            "default",
            "manual",
            "acceptEdits",
            "auto",
            "plan",
            "dontAsk",
            "bypassPermissions",
        ]),
    ),
]);

/// A wrong type in one of these keys makes Claude Code skip the whole settings file. In another
/// key, such as `hooks`, it skips only that key.
pub const SETTINGS: Shape = object(&[
    ("$schema", Text),
    ("agent", Text),
    ("apiKeyHelper", Text),
    ("autoUpdatesChannel", Text),
    ("awsAuthRefresh", Text),
    ("awsCredentialExport", Text),
    ("language", Text),
    ("model", Text),
    ("otelHeadersHelper", Text),
    ("outputStyle", Text),
    ("plansDirectory", Text),
    ("allowManagedMcpServersOnly", Flag),
    ("allowManagedPermissionRulesOnly", Flag),
    ("alwaysThinkingEnabled", Flag),
    ("autoMemoryEnabled", Flag),
    ("disableAllHooks", Flag),
    ("enableAllProjectMcpServers", Flag),
    ("fastMode", Flag),
    ("includeCoAuthoredBy", Flag),
    ("respectGitignore", Flag),
    ("skipDangerousModePermissionPrompt", Flag),
    ("spinnerTipsEnabled", Flag),
    ("cleanupPeriodDays", Number),
    ("availableModels", TEXTS),
    ("companyAnnouncements", TEXTS),
    ("disabledMcpjsonServers", TEXTS),
    ("enabledMcpjsonServers", TEXTS),
    ("env", ANY_OBJECT),
    ("pluginConfigs", ANY_OBJECT),
    ("sandbox", ANY_OBJECT),
    ("statusLine", ANY_OBJECT),
    ("permissions", PERMISSIONS),
    ("enabledPlugins", map(&Either(&[Flag, ANY_LIST]))),
]);
