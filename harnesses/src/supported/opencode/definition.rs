//! What OpenCode makes of each entry under one source's `mcp`, before any merging.

use super::launch;
use super::profile::NAME;
use super::schema::{self, LOCAL, REMOTE, SWITCH, TYPED, V2_LOCAL, V2_REMOTE, V2_TIMEOUT};
use super::templates::{has_placeholder, is_unresolved};
use crate::document::{Code, Diagnostic, Fix, Node, Patch, Value};
use crate::model::entry::{Scope, State, Stop};
use crate::model::offer::mangle;
use crate::reading::Reading;
use crate::reading::shape::Shape;
use crate::reading::vocabulary::{Purpose, Vocabulary};

pub const VOCABULARY: Vocabulary = Vocabulary {
    table: &["mcp"],
    advice: &[
        (Purpose::Arguments, "Put the arguments in the `command` list, after the program"),
        (Purpose::Env, "Put the variables in `environment`, which only a local server has"),
        (Purpose::EnvFile, "Set each variable in `environment`, as `{env:NAME}` or `{file:path}`"),
        (Purpose::Folder, "Write `cwd`, which only a local server has"),
        (Purpose::Url, r#"Write `"type": "remote"` and `url`, or remove the key"#),
        (Purpose::Headers, "Put them in `headers`, which only a remote server has"),
        (Purpose::Switch, r#"Write `"enabled": false`"#),
        (Purpose::ToolFilter, r#"Hide a tool with `"permission": {"SERVER_TOOL": "deny"}`"#),
        (Purpose::Timeout, "Write `timeout`, in milliseconds"),
        (Purpose::AutoApprove, r#"Write `"permission": {"SERVER_TOOL": "allow"}`"#),
    ],
    reshaping: Some(
        "give each `\"type\": \"local\"` and one `command` list that holds its arguments too",
    ),
};

/// Keys that show that an entry was meant as more than a switch.
pub const LAUNCH_KEYS: [&str; 9] =
    ["type", "command", "args", "environment", "env", "cwd", "url", "headers", "timeout"];

pub struct Definition {
    pub name: String,
    pub scope: Scope,
    /// The entry after substitution, with every key that the author gave.
    pub node: Node,
    /// Whether it stands under `mcp.servers`, as in version 2.
    pub nested: bool,
    /// The keys that take part in the merge.
    pub kept: Option<Node>,
    /// Why OpenCode does not take the entry as it was meant.
    pub stop: Option<Stop>,
}

/// The servers of one source, not yet validated.
pub fn all_in(root: &Node, scope: Scope) -> Vec<Definition> {
    let mut found = Vec::new();
    let mut add = |name: &str, node: &Node, nested| {
        let (name, node) = (name.to_owned(), node.clone());
        found.push(Definition { name, scope, node, nested, kept: None, stop: None });
    };
    for (name, node) in root.members_of("mcp") {
        if name == "servers" && is_group(node) {
            node.members().for_each(|(name, node)| add(name, node, true));
        } else if name != "timeout" || !is_timeout_setting(node) {
            add(name, node, false);
        }
    }
    found
}

/// Whether `mcp.servers` or `mcp.timeout` is a version 2 setting. If it holds a `type` or `enabled`
/// that is no table, it is a server of that name.
pub fn is_group(node: &Node) -> bool {
    let is_plain = |key| node.get(key).is_some_and(|member| member.as_table().is_none());
    node.as_table().is_some() && !is_plain("type") && !is_plain("enabled")
}

fn is_timeout_setting(node: &Node) -> bool {
    let has_stages = V2_TIMEOUT.keys().iter().any(|key| node.get(key).is_some());
    is_group(node)
        && schema::accepts(&V2_TIMEOUT, node)
        && (has_stages || node.members().next().is_none())
}

impl Definition {
    /// Whether it says how to reach a server, and is more than a switch.
    pub fn is_full(&self) -> bool {
        self.kept.as_ref().is_some_and(|kept| kept.get("type").is_some())
    }

    pub fn enabled(&self) -> Option<&Node> {
        self.kept.as_ref()?.get("enabled")
    }

    /// Sets `kept` and `stop`, and reports what is wrong. `root` is that of the entry's source.
    pub fn validate(&mut self, reading: &mut Reading, root: &Node) {
        let flat = root.find(&["mcp", &self.name]).filter(|node| self.nested && !is_group(node));
        if let Some(flat) = flat {
            let message =
                "the name is given under both `mcp` and `mcp.servers`, so the second is lost";
            let problem = Diagnostic::repeated_key(&flat.at, message).server(&self.name);
            self.stop = Some(State::Shadowed.because(reading.report(problem)));
            return;
        }
        let converted = match self.is_version_2().then(|| self.convert()) {
            Some(Err(fault)) if self.nested => {
                return self.reject(reading, Diagnostic::invalid_entry(NAME, &fault));
            }
            other => other.and_then(Result::ok),
        };
        let node = converted.as_ref().unwrap_or(&self.node);
        match shape_for(&self.name, node, [&LOCAL, &REMOTE]) {
            Ok(shape) => {
                let mut read = shape.keys();
                self.kept = Some(node.filtered(|key, _| read.contains(&key)));
                read.extend(converted.iter().flat_map(|_| ["disabled", "codemode"]));
                self.report_lesser_problems(reading, &read);
            }
            Err(fault) if schema::accepts(&SWITCH, node) => {
                self.kept = Some(node.filtered(|key, _| key == "enabled"));
                if LAUNCH_KEYS.iter().any(|key| self.node.get(key).is_some()) {
                    let outcome = format!("{NAME} keeps only `enabled` of the entry");
                    let lacks_type =
                        self.node.get("url").is_some() && self.node.get("type").is_none();
                    let code = if lacks_type { Code::UrlWithoutType } else { Code::InvalidEntry };
                    self.reject(reading, fault.leads_to(code, &outcome));
                }
            }
            Err(fault) => self.reject(reading, Diagnostic::refusal(NAME, &fault)),
        }
    }

    fn reject(&mut self, reading: &mut Reading, problem: Diagnostic) {
        self.stop = Some(reading.invalid(problem.server(&self.name)));
    }

    fn report_lesser_problems(&self, reading: &mut Reading, read: &[&str]) {
        VOCABULARY.report_ignored_keys(reading, &self.name, &self.node, read);
        let is_off = self.enabled().and_then(Node::as_bool) == Some(false);
        if let Some(problem) = self.kept.as_ref().filter(|_| !is_off).and_then(launch::fault) {
            reading.report(problem.server(&self.name));
        }
        if mangle(&self.name, "_-") != self.name && !has_placeholder(&self.name) {
            reading.report(Diagnostic::rewritten_name(NAME, &self.node.at).server(&self.name));
        }
    }

    fn is_version_2(&self) -> bool {
        let has = |keys: &[&str]| self.node.find(keys).is_some();
        if self.nested {
            return !schema::accepts(&SWITCH, &self.node) || has(&["disabled"]);
        }
        let oauth_keys = ["client_id", "client_secret", "callback_port", "redirect_uri"];
        has(&["disabled"])
            || has(&["codemode"])
            || self.node.get("timeout").is_some_and(|timeout| timeout.as_table().is_some())
            || oauth_keys.iter().any(|key| has(&["oauth", key]))
    }

    /// A version 2 entry in the terms of version 1. It always says whether it is enabled.
    fn convert(&self) -> Result<Node, Diagnostic> {
        let node = &self.node;
        shape_for(&self.name, node, [&V2_LOCAL, &V2_REMOTE])?;
        let disabled = node.get("disabled");
        let implied = Node {
            at: disabled.unwrap_or(node).at.clone(),
            value: Value::Bool(disabled.and_then(Node::as_bool) != Some(true)),
        };
        let stage = |name| node.find(&["timeout", name]);
        let length = |name| stage(name).and_then(Node::as_number);
        let has_one_limit = stage("startup").is_none() && length("catalog") == length("execution");
        let mut members = node.as_table().cloned().unwrap_or_default();
        members.retain(|key, _| key != "timeout" && key != "oauth");
        members.entry("enabled".into()).or_insert(implied);
        members.extend(
            stage("catalog")
                .filter(|_| has_one_limit)
                .map(|limit| ("timeout".into(), limit.clone())),
        );
        Ok(Node::table(node.at.clone(), members))
    }
}

/// The shape that the entry's `type` picks, if the entry has that shape.
pub fn shape_for<'s>(
    name: &str,
    node: &Node,
    [local, remote]: [&'s Shape; 2],
) -> Result<&'s Shape, Diagnostic> {
    let is_remote = match node.text("type") {
        Some("local") => false,
        Some("remote") => true,
        _ => node.get("url").is_some(),
    };
    let shape = if is_remote { remote } else { local };
    let fault = |shape| schema::fault(shape, &[name], node);
    match fault(&TYPED).filter(|_| node.as_table().is_some()) {
        Some(wrong_type) => Err(wrong_type.fix(Fix::with(type_advice(node), type_patch(node)))),
        None => fault(shape).map_or(Ok(shape), Err),
    }
}

fn type_patch(node: &Node) -> Option<Patch> {
    let kind = match (node.text("url"), node.get("command")) {
        (Some(_), None) => "remote",
        (None, Some(command)) if command.as_list().is_some() => "local",
        _ => return None,
    };
    Some(Patch::member(&node.at, "type", kind))
}

fn type_advice(node: &Node) -> &'static str {
    let has = |key| node.get(key).is_some_and(|member| !is_unresolved(member));
    if has("url") {
        r#"Write `"type": "remote"`"#
    } else if has("command") {
        r#"Write `"type": "local"`, with the program and its arguments as one `command` list"#
    } else if has("disabled") {
        r#"Write `"enabled": false`, directly under `mcp`"#
    } else {
        "Repeat `type`, and `command` or `url`: each file must be valid alone"
    }
}
