//! Judges one server's definition.

use super::profile::NAME;
use super::tools::text;
use super::{schema, variables};
use crate::document::{Code, Diagnostic, Fix, Node, Patch};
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
        (Purpose::Folder, "Remove the key, and give every file in the entry by its full path"),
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

/// Other harnesses' words for a `type`.
const FOREIGN_TYPES: [&str; 4] = ["local", "remote", "streamableHttp", "streamable_http"];

/// The entry for a definition. It is stopped if the definition is invalid, and otherwise loads.
pub fn judge(reading: &mut Reading, name: &str, scope: Scope, definition: &Node) -> Entry {
    let mut entry = Entry::new(name, scope, definition);
    let fault = match transport(name, definition) {
        Ok(transport) => {
            entry.transport = Some(transport);
            let cause = "a name that it keeps for itself";
            RESERVED.contains(&name).then(|| Diagnostic::malformed(&entry.at, cause, "Rename it"))
        }
        Err(fault) => Some(fault),
    };
    if let Some(fault) = fault {
        let code = bare_url(definition).map_or(Code::InvalidEntry, |_| Code::UrlWithoutType);
        let problem = Diagnostic::invalid_entry(NAME, &fault).code(code).server(name);
        return entry.halted(reading.invalid(problem));
    }
    // The user of a plugin cannot correct its definitions, so lesser mistakes are not reported.
    if scope != Scope::Plugin {
        report_mistakes(reading, &entry, definition);
    }
    entry
}

fn shape_of(transport: Option<Transport>) -> &'static Shape {
    if transport == Some(Transport::Stdio) { &schema::STDIO } else { &schema::REMOTE }
}

/// The `url` of a definition that has neither a `type` nor a `command`.
fn bare_url(definition: &Node) -> Option<&Node> {
    definition.get("url").filter(|_| definition.get("type").or(definition.get("command")).is_none())
}

/// The transport of a valid definition, or the first fault of an invalid one.
pub fn transport(name: &str, definition: &Node) -> Result<Transport, Diagnostic> {
    if let Some(url) = bare_url(definition) {
        let fix = type_fix("Add", definition);
        return Err(Diagnostic::malformed(&url.at, "a `url` without a `type`", fix));
    }
    let transport = match definition.text("type") {
        Some("http" | "streamable-http") => Transport::Http,
        Some("sse") => Transport::Sse,
        Some("ws") => Transport::WebSocket,
        _ => Transport::Stdio,
    };
    let missing = match transport {
        Transport::Stdio => {
            definition.text("command").is_none_or(str::is_empty).then_some("`command`")
        }
        _ => definition.text("url").is_none().then_some("`url`"),
    };
    let is_foreign_type = definition.text("type").is_some_and(|kind| FOREIGN_TYPES.contains(&kind));
    let fault = shape_of(Some(transport)).fault(&[name], definition);
    let fault =
        fault.map(
            |fault| if is_foreign_type { fault.fix(type_fix("Write", definition)) } else { fault },
        );
    fault.or_else(|| Some(Diagnostic::lacking(missing?, definition))).map_or(Ok(transport), Err)
}

/// The fix that gives a definition the `type` that its other keys call for.
fn type_fix(verb: &str, definition: &Node) -> Fix {
    let address = definition.text("url").map(|url| url.split(['?', '#']).next().unwrap_or(url));
    let kind = match address {
        None => "stdio",
        Some(url) if url.starts_with("ws") => "ws",
        Some(url) if url.trim_end_matches('/').ends_with("/sse") => "sse",
        Some(_) => "http",
    };
    Fix::with(
        format!("{verb} `\"type\": \"{kind}\"`"),
        [Patch::member(&definition.at, "type", kind)],
    )
}

/// Reports where a valid definition does not do what its author expects.
fn report_mistakes(reading: &mut Reading, entry: &Entry, definition: &Node) {
    let name = &entry.name;
    VOCABULARY.report_ignored_keys(reading, name, definition, &shape_of(entry.transport).keys());
    let target = match entry.transport {
        Some(Transport::Stdio) => {
            definition.get("command").and_then(|node| Diagnostic::unsplit_command(node, &['$']))
        }
        _ => definition.get("url").and_then(unusable_url),
    };
    let target = target.map(|fault| Diagnostic::invalid_entry(NAME, &fault));
    let rewritten =
        (text::server_part(name) != *name).then(|| Diagnostic::rewritten_name(NAME, &entry.at));
    for problem in target.into_iter().chain(rewritten).chain(withheld(entry)) {
        reading.report(problem.server(name));
    }
}

fn unusable_url(url: &Node) -> Option<Diagnostic> {
    let text = url.as_str()?;
    (placeholder::find_all(text).is_empty() && !is_absolute_url(text))
        .then(|| Diagnostic::partial_url("url", url))
}

pub fn is_absolute_url(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| url.has_host())
}

/// Finds the references to variables that Claude Code keeps from remote servers.
fn withheld(entry: &Entry) -> impl Iterator<Item = Diagnostic> {
    entry.written.settings.iter().filter_map(|setting| {
        let placeholders = placeholder::find_all(setting.text()).into_iter();
        let mut names = placeholders.filter(variables::is_reference).map(|found| found.name);
        let name = names.find(|name| variables::is_withheld(setting.field, name))?;
        let message = format!("{NAME} keeps `{name}` from remote servers, so it reads as empty");
        let fix = "Pass the value in a variable of another name";
        Some(Diagnostic::new(Code::IgnoredLaunchKey, &setting.at, message, fix))
    })
}
