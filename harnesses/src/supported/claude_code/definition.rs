//! Judges one server's definition.

use super::tools::names;
use super::{NAME, schema, variables};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Entry, Scope, Transport};
use crate::model::placeholder;
use crate::reading::Reading;
use crate::reading::shape::Shape;
use crate::reading::vocabulary::{Purpose, Vocabulary};

pub const VOCABULARY: Vocabulary = Vocabulary {
    advice: &[
        (Purpose::Arguments, "Put the arguments in `args`, on a server with a `command`"),
        (Purpose::Env, "Use `env` on a server with a `command`, or `headers` on a remote one"),
        (Purpose::EnvFile, "Name each variable in `env`, as `\"NAME\": \"${NAME}\"`"),
        (Purpose::Folder, "Remove the key, and pass the folder to the server as an argument"),
        (Purpose::Url, "Give either a `command`, or `\"type\": \"http\"` and a `url`"),
        (Purpose::Headers, "Use `headers` on a remote server, or `env` on one with a `command`"),
        (Purpose::Switch, "Switch the server off in `/mcp`, or remove the entry"),
        (Purpose::ToolFilter, "List the tools to hide in `permissions.deny` in the settings"),
        (Purpose::Timeout, "Set `MCP_TIMEOUT` for start-up, or `timeout` for tool calls"),
        (Purpose::AutoApprove, "List the tools in `permissions.allow` in the settings"),
    ],
    ..Vocabulary::USUAL
};

/// The names of Claude Code's own servers.
pub const RESERVED: &[&str] =
    &["workspace", "computer-use", "claude-in-chrome", "Claude Preview", "Claude Browser"];

/// The entry for a definition: invalid, or loading for all that the definition says.
pub fn judge(reading: &mut Reading, name: &str, scope: Scope, definition: &Node) -> Entry {
    let mut entry = Entry::new(name, scope, definition);
    match transport(name, definition) {
        Ok(transport) => entry.transport = Some(transport),
        Err(fault) => {
            let mut problem = Diagnostic::invalid_entry(NAME, &fault).server(name);
            if has_bare_url(definition) {
                problem.code = Code::UrlWithoutType;
            }
            return entry.halted(reading.invalid(problem));
        }
    }
    if RESERVED.contains(&name) {
        let fault =
            Diagnostic::malformed(&entry.at, "a name that it keeps for itself", "Rename it");
        return entry.halted(reading.invalid(Diagnostic::invalid_entry(NAME, &fault).server(name)));
    }
    // What a plugin's author could do better is not its user's to change.
    if scope != Scope::Plugin {
        report_surprises(reading, &entry, definition);
    }
    entry
}

fn shape_of(transport: Option<Transport>) -> &'static Shape {
    if transport == Some(Transport::Stdio) { &schema::STDIO } else { &schema::REMOTE }
}

fn has_bare_url(definition: &Node) -> bool {
    let has = |key| definition.get(key).is_some();
    has("url") && !has("type") && !has("command")
}

pub fn transport(name: &str, definition: &Node) -> Result<Transport, Diagnostic> {
    if let Some(url) = definition.get("url").filter(|_| has_bare_url(definition)) {
        return Err(Diagnostic::malformed(
            &url.at,
            "a `url` without a `type`",
            "Add `\"type\": \"http\"`",
        ));
    }
    let transport = match definition.text("type") {
        Some("http" | "streamable-http") => Transport::Http,
        Some("sse") => Transport::Sse,
        Some("ws") => Transport::WebSocket,
        _ => Transport::Stdio,
    };
    let missing = || match transport {
        Transport::Stdio if definition.text("command").is_none_or(str::is_empty) => {
            Some("`command`")
        }
        Transport::Stdio => None,
        _ => definition.text("url").is_none().then_some("`url`"),
    };
    let fault = shape_of(Some(transport)).fault(&[name], definition);
    fault.or_else(|| Some(Diagnostic::lacking(missing()?, definition))).map_or(Ok(transport), Err)
}

/// Reports where a valid definition does not do what its author expects.
fn report_surprises(reading: &mut Reading, entry: &Entry, definition: &Node) {
    let name = &entry.name;
    VOCABULARY.report_ignored_keys(reading, name, definition, &shape_of(entry.transport).keys());
    let target = match entry.transport {
        Some(Transport::Stdio) => {
            definition.get("command").and_then(|it| Diagnostic::unsplit_command(it, &['$']))
        }
        _ => definition.get("url").and_then(unusable_url),
    };
    let target = target.map(|fault| Diagnostic::invalid_entry(NAME, &fault));
    let rewritten =
        (names::server_part(name) != *name).then(|| Diagnostic::rewritten_name(NAME, &entry.at));
    for problem in target.into_iter().chain(rewritten).chain(withheld(entry)) {
        reading.report(problem.server(name));
    }
}

fn unusable_url(url: &Node) -> Option<Diagnostic> {
    let text = url.as_str()?;
    (placeholder::find_all(text).is_empty() && !is_address(text))
        .then(|| Diagnostic::partial_url("url", url))
}

pub fn is_address(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| url.has_host())
}

fn withheld(entry: &Entry) -> impl Iterator<Item = Diagnostic> {
    entry.written.settings.iter().filter_map(|setting| {
        let mut found = placeholder::find_all(setting.text()).into_iter();
        let name = found
            .find(|it| {
                variables::is_reference(it) && variables::is_withheld(setting.field, it.name)
            })?
            .name;
        let message = format!("{NAME} keeps `{name}` from remote servers, so it reads as empty");
        let fix = "Pass the value in a variable of another name";
        Some(Diagnostic::new(Code::IgnoredLaunchKey, &setting.at, message, fix))
    })
}
