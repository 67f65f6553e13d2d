//! What one server's definition means, and what is wrong with it.

use super::tools::wire;
use super::{NAME, redaction};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Entry, Scope, Transport};
use crate::model::offer::mangle;
use crate::reading::Reading;
use crate::reading::javascript::{is_truthy, truthy};
use crate::reading::shape::{ANY_LIST, ANY_OBJECT, Shape};
use crate::reading::vocabulary::{Purpose, Vocabulary};

pub const VOCABULARY: Vocabulary = Vocabulary {
    advice: &[
        (Purpose::Arguments, "Write `args`"),
        (Purpose::Env, "Write `env`"),
        (Purpose::EnvFile, "Put the variables in `.gemini/.env` and name them in `env`"),
        (Purpose::Folder, "Write `cwd`"),
        (Purpose::Url, "Write `url`"),
        (Purpose::Headers, "Write `headers`, with `${NAME}` for a variable"),
        (Purpose::Switch, "List the server in `mcp.excluded`, or run `gemini mcp disable NAME`"),
        (Purpose::ToolFilter, "Write `includeTools` or `excludeTools`"),
        (Purpose::Timeout, "Write `timeout`, in milliseconds"),
        (Purpose::AutoApprove, "List the tools as `mcp_SERVER_TOOL` in `tools.allowed`"),
    ],
    ..Vocabulary::USUAL
};

/// A manifest may use all but the first.
const KEYS: &[&str] = &[
    "trust",
    "command",
    "args",
    "env",
    "cwd",
    "url",
    "httpUrl",
    "headers",
    "tcp",
    "type",
    "timeout",
    "description",
    "includeTools",
    "excludeTools",
    "extension",
    "oauth",
    "authProviderType",
    "targetAudience",
    "targetServiceAccount",
];

/// The key that says where the server is, and its value. The first that is given wins.
pub fn target(definition: &Node) -> Option<(&'static str, &Node)> {
    ["httpUrl", "url", "command"].into_iter().find_map(|key| Some((key, truthy(definition, key)?)))
}

pub fn transport(definition: &Node) -> Option<Transport> {
    Some(match target(definition)?.0 {
        "command" => Transport::Stdio,
        "url" if definition.text("type") == Some("sse") => Transport::Sse,
        _ => Transport::Http,
    })
}

pub fn entry(name: &str, scope: Scope, definition: &Node) -> Entry {
    let entry = Entry::new(name, scope, definition);
    Entry { transport: transport(definition).or(entry.transport), ..entry }
}

/// Whether it makes sense only as a change to an extension's server.
pub fn is_fragment(definition: &Node) -> bool {
    let adjusts =
        |key| KEYS.contains(&key) && !["command", "url", "httpUrl", "type"].contains(&key);
    definition.members().next().is_some() && definition.members().all(|(key, _)| adjusts(key))
}

/// Why the server can never start.
pub fn fault(name: &str, definition: &Node) -> Option<Diagnostic> {
    if definition.is_null() {
        let message = format!("{NAME} crashes at start because a server is `null`");
        let fix = "Remove the entry, and list the name in `mcp.excluded` to switch it off";
        let problem = Diagnostic::new(Code::RefusesToStart, &definition.at, message, fix);
        return Some(problem.server(name));
    }
    let fault = match target(definition) {
        None => ANY_OBJECT
            .fault(&[name], definition)
            .unwrap_or_else(|| Diagnostic::lacking("`command` or `url`", definition)),
        Some(("command", command)) => process_fault(name, definition, command)?,
        Some((key, url)) => remote_fault(name, definition, key, url)?,
    };
    Some(Diagnostic::invalid_entry(NAME, &fault).server(name))
}

fn process_fault(name: &str, definition: &Node, command: &Node) -> Option<Diagnostic> {
    let mistyped = |key, shape: &Shape| shape.fault(&[name, key], truthy(definition, key)?);
    let needs_url = |it: &&Node| {
        matches!(it.as_str(), Some("google_credentials" | "service_account_impersonation"))
    };
    let provider = definition.get("authProviderType").filter(needs_url);
    mistyped("command", &Shape::Text)
        .or_else(|| Diagnostic::unsplit_command(command, &['$']))
        .or_else(|| mistyped("args", &ANY_LIST))
        .or_else(|| mistyped("cwd", &Shape::Text))
        .or_else(|| {
            Some(Diagnostic::malformed(
                &provider?.at,
                "an `authProviderType` that needs a URL",
                "Remove the key",
            ))
        })
        .or_else(|| value_fault(name, definition, "env"))
}

fn remote_fault(name: &str, definition: &Node, key: &str, url: &Node) -> Option<Diagnostic> {
    let Some(text) = url.as_str() else { return Shape::Text.fault(&[name, key], url) };
    let is_http = url::Url::parse(text).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
    if !is_http && !text.contains(['$', '{']) {
        return Some(Diagnostic::partial_url(key, url));
    }
    value_fault(name, definition, "headers")
}

fn value_fault(name: &str, definition: &Node, table: &str) -> Option<Diagnostic> {
    let is_dropped = |key| table == "env" && redaction::is_loader_variable(key);
    let mut used =
        definition.members_of(table).filter(|(key, value)| is_truthy(value) && !is_dropped(key));
    used.find_map(|(key, value)| Shape::Text.fault(&[name, table, key], value))
}

/// Reports what Gemini CLI passes over or rewrites in a definition as one file has it.
pub fn review(reading: &mut Reading, name: &str, definition: &Node, in_manifest: bool) {
    let read = if in_manifest { &KEYS[1..] } else { KEYS };
    VOCABULARY.report_ignored_keys(reading, name, definition, read);
    let problems = name_problem(name, definition)
        .into_iter()
        .chain(overruled_keys(definition))
        .chain(misshapen_keys(definition))
        .chain(dropped_variables(definition));
    reading.setup.problems.extend(problems.map(|problem| problem.server(name)));
}

fn name_problem(name: &str, definition: &Node) -> Option<Diagnostic> {
    if mangle(name, wire::NAME_PUNCTUATION) != name {
        return Some(Diagnostic::rewritten_name(NAME, &definition.at));
    }
    name.contains('_').then(|| {
        let message = format!(
            "{NAME} splits `mcp_SERVER_TOOL` at the first `_`, so it can take part of this name \
                      for a tool's"
        );
        let fix = "Use only letters, digits and `-` in the name";
        Diagnostic::new(Code::UnderscoreInServerName, &definition.at, message, fix)
    })
}

/// Keys that belong to another transport than the one that wins.
fn overruled_keys(definition: &Node) -> Vec<Diagnostic> {
    use Code::{IgnoredKey, IgnoredLaunchKey};
    let Some((winner, _)) = target(definition) else { return Vec::new() };
    let losers: &[(&str, Code)] = match winner {
        "command" => &[("headers", IgnoredKey)],
        _ => &[("command", IgnoredLaunchKey), ("url", IgnoredKey), ("env", IgnoredKey)],
    };
    let is_empty = |node: &Node| node.as_table().is_some_and(|table| table.is_empty());
    let overruled = losers.iter().filter(|(key, _)| *key != winner).filter_map(|(key, kind)| {
        let node = truthy(definition, key).filter(|node| !is_empty(node))?;
        let message = format!("{NAME} ignores `{key}` in an entry with `{winner}`");
        Some(Diagnostic::new(*kind, &node.at, message, format!("Remove `{key}` or `{winner}`")))
    });
    overruled.collect()
}

fn misshapen_keys(definition: &Node) -> impl Iterator<Item = Diagnostic> {
    let tables = ["env", "headers"].into_iter().filter_map(|key| {
        let node = truthy(definition, key).filter(|node| node.as_table().is_none())?;
        let message = format!("`{key}` is {}, so the server gets none of its names", node.kind());
        let fix = "Write an object of names and values";
        let is_empty = node.as_list().is_some_and(<[Node]>::is_empty);
        (!is_empty).then(|| Diagnostic::new(Code::IgnoredLaunchKey, &node.at, message, fix))
    });
    let lists = ["includeTools", "excludeTools"].into_iter().filter_map(|key| {
        let node = truthy(definition, key).filter(|node| node.as_list().is_none())?;
        let outcome = match (key, node.as_str()) {
            ("excludeTools", Some(_)) => "every tool whose name is a part of it",
            _ => "every tool",
        };
        let message = format!("`{key}` is {}, so {NAME} hides {outcome}", node.kind());
        Some(Diagnostic::new(Code::IgnoredKey, &node.at, message, "Write a list of tool names"))
    });
    tables.chain(lists)
}

fn dropped_variables(definition: &Node) -> impl Iterator<Item = Diagnostic> {
    let variables = definition.members_of("env");
    variables.filter(|(name, _)| redaction::is_loader_variable(name)).map(|(name, value)| {
        Diagnostic::new(
            Code::IgnoredLaunchKey,
            &value.at,
            format!("{NAME} drops `{name}` from `env`, so the server does not get it"),
            "Export it in the shell, or set it in a script that starts the server",
        )
    })
}
