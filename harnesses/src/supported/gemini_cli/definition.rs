//! What one server's definition means, and what is wrong with it.

use std::borrow::Cow;

use super::profile::NAME;
use super::tools::wire;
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

/// The keys that Gemini CLI reads in a settings file. A manifest may use all but `trust`.
pub const KEYS: &[&str] = &[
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
pub const MANIFEST_KEYS: &[&str] = KEYS.split_at(1).1;

const LOADER_VARIABLES: &str = "NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH \
    ELECTRON_RUN_AS_NODE PYTHONPATH PYTHONSTARTUP RUBYOPT RUBYLIB PERL5OPT PERL5LIB PERL5DB \
    BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS \
    CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE \
    LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH \
    DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH DYLD_FALLBACK_FRAMEWORK_PATH";

/// Whether the name can make a program load other code. An entry's `env` may not set those.
pub fn is_loader_variable(name: &str) -> bool {
    LOADER_VARIABLES.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}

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

/// One server as a settings file or a manifest gives it.
pub struct Definition<'a> {
    pub name: &'a str,
    pub written: Cow<'a, Node>,
    /// The keys that Gemini CLI reads in this kind of file.
    pub keys: &'static [&'static str],
    /// The `mcp.serverCommand` that it was split from, which beats any entry of the same name.
    pub line: Option<&'a Node>,
}

pub fn all_in<'a>(root: &'a Node, keys: &'static [&str]) -> impl Iterator<Item = Definition<'a>> {
    let servers = root.members_of("mcpServers");
    servers.map(move |(name, node)| Definition {
        name,
        written: Cow::Borrowed(node),
        keys,
        line: None,
    })
}

impl Definition<'_> {
    pub fn entry(&self, scope: Scope) -> Entry {
        let entry = Entry::new(self.name, scope, &self.written);
        Entry { transport: transport(&self.written).or(entry.transport), ..entry }
    }

    /// Whether it makes sense only as a change to an extension's server.
    pub fn is_partial(&self) -> bool {
        let adjusts =
            |key| KEYS.contains(&key) && !["command", "url", "httpUrl", "type"].contains(&key);
        self.written.members().next().is_some()
            && self.written.members().all(|(key, _)| adjusts(key))
    }

    /// Why the server can never start.
    pub fn fault(&self) -> Option<Diagnostic> {
        let (name, written) = (self.name, &*self.written);
        if written.is_null() {
            let message = format!("{NAME} crashes at start because a server is `null`");
            let fix = "Remove the entry, and list the name in `mcp.excluded` to switch it off";
            let problem = Diagnostic::new(Code::RefusesToStart, &written.at, message, fix);
            return Some(problem.server(name));
        }
        let lacking = || Diagnostic::lacking("`command` or `url`", written);
        let fault = match target(written) {
            None => ANY_OBJECT.fault(&[name], written).unwrap_or_else(lacking),
            Some(("command", command)) => process_fault(name, written, command)?,
            Some((key, url)) => remote_fault(name, written, key, url)?,
        };
        Some(Diagnostic::invalid_entry(NAME, &fault).server(name))
    }

    /// Reports what Gemini CLI passes over or rewrites.
    pub fn report_ignored(&self, reading: &mut Reading) {
        let (name, written) = (self.name, &*self.written);
        VOCABULARY.report_ignored_keys(reading, name, written, self.keys);
        let problems = name_problem(name, written)
            .into_iter()
            .chain(overruled_keys(written))
            .chain(misshapen_keys(written))
            .chain(dropped_variables(written));
        reading.setup.problems.extend(problems.map(|problem| problem.server(name)));
    }
}

fn process_fault(name: &str, definition: &Node, command: &Node) -> Option<Diagnostic> {
    let mistyped = |key, shape: &Shape| shape.fault(&[name, key], truthy(definition, key)?);
    let needs_url = ["google_credentials", "service_account_impersonation"].map(Some);
    let provider =
        definition.get("authProviderType").filter(|node| needs_url.contains(&node.as_str()));
    let cause = "an `authProviderType` that needs a URL";
    mistyped("command", &Shape::Text)
        .or_else(|| Diagnostic::unsplit_command(command, &['$']))
        .or_else(|| mistyped("args", &ANY_LIST))
        .or_else(|| mistyped("cwd", &Shape::Text))
        .or_else(|| Some(Diagnostic::malformed(&provider?.at, cause, "Remove the key")))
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
    let is_dropped = |key| table == "env" && is_loader_variable(key);
    let mut used =
        definition.members_of(table).filter(|(key, value)| is_truthy(value) && !is_dropped(key));
    used.find_map(|(key, value)| Shape::Text.fault(&[name, table, key], value))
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
    let overruled = losers.iter().filter(|(key, _)| *key != winner).filter_map(|(key, code)| {
        let node = truthy(definition, key).filter(|node| !is_empty(node))?;
        let message = format!("{NAME} ignores `{key}` in an entry with `{winner}`");
        Some(Diagnostic::new(*code, &node.at, message, format!("Remove `{key}` or `{winner}`")))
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
    variables.filter(|(name, _)| is_loader_variable(name)).map(|(name, value)| {
        let message = format!("{NAME} drops `{name}` from `env`, so the server does not get it");
        let fix = "Export it in the shell, or set it in a script that starts the server";
        Diagnostic::new(Code::IgnoredLaunchKey, &value.at, message, fix)
    })
}
