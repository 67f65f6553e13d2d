//! What OpenCode 2 makes of each entry under one source's `mcp`.

use std::time::Duration;

use super::schema::{FLAT, NATIVE};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Scope, State, Stop};
use crate::model::offer::mangle;
use crate::reading::Reading;
use crate::reading::shape::Shape;
use crate::reading::vocabulary::{Purpose, Vocabulary};
use crate::supported::opencode::definition::{LAUNCH_KEYS, VOCABULARY, shape_for};
use crate::supported::opencode::launch;
use crate::supported::opencode::profile::NAME;
use crate::supported::opencode::schema::{self, POSITIVE};
use crate::supported::opencode::templates::has_placeholder;

const NATIVE_VOCABULARY: Vocabulary = Vocabulary {
    table: &["mcp", "servers"],
    advice: &[
        (Purpose::Arguments, "Put the arguments in the `command` list, after the program"),
        (Purpose::Env, "Put the variables in `environment`, which only a local server has"),
        (Purpose::EnvFile, "Set each variable in `environment`, as `{env:NAME}` or `{file:path}`"),
        (Purpose::Folder, "Write `cwd`, which only a local server has"),
        (Purpose::Url, r#"Write `"type": "remote"` and `url`, or remove the key"#),
        (Purpose::Headers, "Put them in `headers`, which only a remote server has"),
        (Purpose::Switch, r#"Write `"disabled": true`"#),
        (Purpose::ToolFilter, "Deny the action `SERVER_TOOL` on the resource `*` in `permissions`"),
        (Purpose::Timeout, "Write `timeout`, in milliseconds"),
        (
            Purpose::AutoApprove,
            "Allow the action `SERVER_TOOL` on the resource `*` in `permissions`",
        ),
    ],
    ..VOCABULARY
};

pub struct Definition {
    pub name: String,
    pub scope: Scope,
    /// The entry after substitution, with every key that the author gave.
    pub node: Node,
    /// Whether it stands under `mcp.servers`, and not directly under `mcp` as in version 1.
    pub is_native: bool,
    /// Why OpenCode skips the entry.
    pub stop: Option<Stop>,
}

/// The servers of one source, not yet validated, lowest precedence first.
pub fn all_in(root: &Node, scope: Scope) -> Vec<Definition> {
    let flat = root.members_of("mcp").filter(|(name, _)| setting(root, name).is_none());
    let native = setting(root, "servers").into_iter().flat_map(Node::members);
    let found = flat.map(|member| (member, false)).chain(native.map(|member| (member, true)));
    let definition = |((name, node), is_native): ((&str, &Node), bool)| Definition {
        name: name.to_owned(),
        scope,
        node: node.clone(),
        is_native,
        stop: None,
    };
    found.map(definition).collect()
}

/// `mcp.servers` or `mcp.timeout`, unless that is a server or a switch of this name.
pub fn setting<'n>(root: &'n Node, key: &str) -> Option<&'n Node> {
    let node = root.find(&["mcp", key]).filter(|_| key == "servers" || key == "timeout")?;
    let is_server = matches!(node.text("type"), Some("local" | "remote"));
    (!is_server && !is_switch(node)).then_some(node)
}

/// The limit for starting that a `timeout` sets. A number stands for every stage.
pub fn startup_limit(timeout: &Node) -> Option<Duration> {
    let limit = timeout.get("startup").unwrap_or(timeout);
    let milliseconds = limit.as_number().filter(|_| schema::accepts(&POSITIVE, limit))?;
    Some(Duration::from_millis(milliseconds as u64))
}

/// Whether the entry is one that version 1 lays over a lower definition.
fn is_switch(node: &Node) -> bool {
    node.get("type").is_none() && node.flag("enabled").is_some()
}

impl Definition {
    /// The key that switches the server off, and the value that does so.
    pub fn off_switch(&self) -> (&'static str, bool) {
        if self.is_native { ("disabled", true) } else { ("enabled", false) }
    }

    pub fn switched_off(&self) -> Option<Stop> {
        let (key, position) = self.off_switch();
        Some(Stop::switched_off(key, self.node.switch(key, position)?))
    }

    /// Sets `stop`, and reports what is wrong.
    pub fn validate(&mut self, reading: &mut Reading) {
        let shapes = if self.is_native { &NATIVE } else { &FLAT };
        match shape_for(&self.name, &self.node, shapes.each_ref()) {
            Ok(shape) => self.report_lesser_problems(reading, shape),
            Err(_) if self.is_lone_switch() => {
                let message = format!(
                    "{NAME} 2 ignores an entry without a `type`, so this one switches nothing"
                );
                let fix = "Repeat the whole definition here, or deny `mcp.use` in `policies`";
                let problem = Diagnostic::new(Code::IgnoredLaunchKey, &self.node.at, message, fix);
                self.stop = Some(State::Unread.because(reading.report(problem.server(&self.name))));
            }
            Err(fault) => {
                let lacks_type = self.node.get("url").is_some() && self.node.get("type").is_none();
                let code = if lacks_type { Code::UrlWithoutType } else { Code::InvalidEntry };
                let problem = fault.leads_to(code, &format!("{NAME} skips the entry"));
                self.stop = Some(reading.invalid(problem.server(&self.name)));
            }
        }
    }

    fn is_lone_switch(&self) -> bool {
        ["enabled", "disabled"].iter().any(|key| self.node.flag(key).is_some())
            && LAUNCH_KEYS.iter().all(|key| self.node.get(key).is_none())
    }

    fn report_lesser_problems(&self, reading: &mut Reading, shape: &Shape) {
        let vocabulary = if self.is_native { NATIVE_VOCABULARY } else { VOCABULARY };
        vocabulary.report_ignored_keys(reading, &self.name, &self.node, &shape.keys());
        if let Some(problem) = launch::fault(&self.node).filter(|_| self.switched_off().is_none()) {
            reading.report(problem.server(&self.name));
        }
        if mangle(&self.name, "_-") != self.name && !has_placeholder(&self.name) {
            reading.report(Diagnostic::rewritten_name(NAME, &self.node.at).server(&self.name));
        }
    }
}
