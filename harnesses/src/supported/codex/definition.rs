//! One server's definition, and the mistakes in it that Codex accepts without a warning.

use super::profile::{NAME, SERVERS};
use super::schema;
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::Stop;
use crate::model::placeholder::is_name;
use crate::reading::Reading;
use crate::reading::vocabulary::{Purpose, Vocabulary};

/// A server as Codex would start it.
pub struct ResolvedServer {
    pub name: String,
    /// With every layer and override applied.
    pub definition: Node,
    pub plugin: Option<PluginSource>,
}

/// The plugin that brings a server.
#[derive(Clone)]
pub struct PluginSource {
    pub id: String,
    /// Its name as the model is told it.
    pub label: String,
}

pub const VOCABULARY: Vocabulary = Vocabulary {
    table: &[SERVERS],
    advice: &[
        (Purpose::Arguments, "Write `args`"),
        (Purpose::Env, "Write `env` for values, or `env_vars` for variables to pass on"),
        (Purpose::EnvFile, "Put the variables in `~/.codex/.env` and name them in `env_vars`"),
        (Purpose::Folder, "Write `cwd`"),
        (Purpose::Url, "Write `url`"),
        (Purpose::Headers, "Write `http_headers`, `env_http_headers` or `bearer_token_env_var`"),
        (Purpose::Switch, "Write `enabled = false`"),
        (Purpose::ToolFilter, "Write `enabled_tools` or `disabled_tools`"),
        (Purpose::Timeout, "Write `startup_timeout_sec` or `tool_timeout_sec`"),
        (Purpose::AutoApprove, "Write `approval_mode = \"approve\"` under `tools.NAME`"),
    ],
    ..Vocabulary::USUAL
};

pub fn report_ignored_keys(reading: &mut Reading, name: &str, definition: &Node) {
    VOCABULARY.report_ignored_keys(reading, name, definition, &schema::SERVER.keys());
    let mut ignored = |node: &Node, message: &str, fix: &str| {
        reading.report(Diagnostic::new(Code::IgnoredKey, &node.at, message, fix).server(name));
    };

    if let Some(kind) = definition.get("type").filter(|kind| kind.as_str() == Some("sse")) {
        let message = "Codex ignores `type` and speaks only Streamable HTTP to a `url`";
        ignored(kind, message, "Remove `type`, and use the server's Streamable HTTP address");
    }
    for switch in
        definition.members_of("tools").filter_map(|(_, tool)| tool.switch("enabled", false))
    {
        let message = "Codex ignores `enabled` under `tools`, so the model still gets the tool";
        ignored(switch, message, "List the tool in `disabled_tools`");
    }
    report_values_for_names(reading, name, definition);
    if let Some(fault) = definition.get("command").and_then(unstartable_command) {
        reading.report(Diagnostic::invalid_entry(NAME, &fault).server(name));
    }
}

fn unstartable_command(command: &Node) -> Option<Diagnostic> {
    if command.as_str()?.is_empty() {
        let fix = "Name the program in it";
        return Some(Diagnostic::malformed(&command.at, "an empty `command`", fix));
    }
    Diagnostic::unsplit_command(command, &[])
}

/// People paste a token or a placeholder where a variable's name belongs.
fn report_values_for_names(reading: &mut Reading, name: &str, definition: &Node) {
    let bearer = definition
        .get("bearer_token_env_var")
        .map(|node| (node, "bearer_token_env_var", Code::InvalidEntry, "the server fails"));
    let headers = definition.members_of("env_http_headers").map(|(_, node)| {
        (node, "env_http_headers", Code::IgnoredLaunchKey, "the header is not sent")
    });
    for (node, key, code, effect) in bearer.into_iter().chain(headers) {
        let Some(text) = node.as_str().filter(|text| !is_variable_name(text)) else { continue };
        reading.remember(key, text);
        let message = format!("`{key}` holds something other than a variable's name, so {effect}");
        let fix = "Write the bare name of a variable, and set that variable to the value";
        reading.report(Diagnostic::new(code, &node.at, message, fix).server(name));
    }
}

/// A long run of letters and digits without `_` is a token, though it could name a variable.
pub fn is_variable_name(text: &str) -> bool {
    let is_random = |word: &str| word.len() >= 20 && word.contains(|c: char| c.is_ascii_digit());
    !text.is_empty() && is_name(text) && !text.split('_').any(is_random)
}

/// Reports a name under which Codex starts no server.
pub fn report_bad_name(reading: &mut Reading, name: &str, definition: &Node) -> Option<Stop> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_-.:@/".contains(c);
    let message = match name {
        "codex_apps" => "Codex keeps this name for its connectors, so the server never starts",
        _ if !name.is_empty() && name.chars().all(allowed) => return None,
        _ => "Codex starts no server whose name goes beyond ASCII letters, digits and `_-.:@/`",
    };
    let code = Code::InvalidServerName;
    Some(reading.invalid(Diagnostic::new(code, &definition.at, message, "Rename it").server(name)))
}
