//! Expands a definition into what Claude Code would start or contact.

use std::path::Path;
use std::time::Duration;

use super::candidate::Candidate;
use super::environment::{Environment, Origin};
use super::plugins::Plugin;
use super::read::Config;
use super::trust::Trust;
use super::variables::{self, PROJECT_DIR};
use super::{NAME, definition};
use crate::document::{Diagnostic, Node};
use crate::host::Env;
use crate::model::entry::{Entry, Scope, Transport};
use crate::model::launch::{HeaderHelper, Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::placeholder::{self, Placeholder};
use crate::model::written::Field;
use crate::reading::Reading;

/// Gives a launch to a candidate that loads, and returns the unset variables that it relies on.
/// The others are expanded too, for the mask.
pub fn prepare(
    reading: &mut Reading,
    config: &Config,
    candidate: &mut Candidate,
) -> Vec<Diagnostic> {
    let Candidate { entry, definition, plugin, .. } = candidate;
    let timeout = config.environment.option(reading.host, "MCP_TIMEOUT");
    let timeout = timeout.and_then(|it| it.trim().parse().ok()).filter(|&millis| millis > 0);
    let plugin = plugin.as_deref();
    let mut builder = Builder { reading, config, entry, definition, plugin, unset: Vec::new() };
    let target = match builder.entry.transport {
        Some(Transport::Http) => builder.remote(RemoteProtocol::Http),
        Some(Transport::Sse) => builder.remote(RemoteProtocol::Sse),
        Some(Transport::WebSocket) => builder.remote(RemoteProtocol::WebSocket),
        Some(Transport::Stdio) | None => Ok(builder.process()),
    };
    let unset = builder.unset;
    if entry.loads() {
        let timeout = timeout.map(Duration::from_millis);
        entry.launch = Some(target.map(|target| Launch { target, timeout }));
    }
    unset
}

struct Builder<'a, 'h> {
    reading: &'a mut Reading<'h>,
    config: &'a Config,
    entry: &'a mut Entry,
    definition: &'a Node,
    plugin: Option<&'a Plugin>,
    unset: Vec<Diagnostic>,
}

impl Builder<'_, '_> {
    fn process(&mut self) -> Target {
        let (host, definition) = (self.reading.host, self.definition);
        let args = definition.items_of("args");
        let words = definition.get("command").into_iter().chain(args);
        let words: Vec<String> = words.map(|word| self.expand(word, Field::Argument)).collect();
        let mut env = self.process_env(|session| session.inherited(host));
        env.set(PROJECT_DIR, &host.cwd.to_string_lossy());
        env.set("CLAUDECODE", "1");
        for (name, value) in definition.members_of("env") {
            env.set(name, &self.expand(value, Field::Env));
        }
        self.runs_in_session_environment(&words);
        Target::Stdio(Process::new(words, env))
    }

    fn remote(&mut self, protocol: RemoteProtocol) -> Result<Target, Diagnostic> {
        let definition = self.definition;
        let written_url = definition.get("url").unwrap_or(definition);
        let url = self.expand(written_url, Field::Url);
        let mut remote = Remote::new(&url, protocol);
        for (name, value) in definition.members_of("headers") {
            remote.add_header(name, &self.expand(value, Field::Header));
        }
        if !definition::is_address(&url) {
            return Err(Diagnostic::invalid_entry(
                NAME,
                &Diagnostic::partial_url("url", written_url),
            )
            .clone());
        }
        let script = definition.text("headersHelper");
        remote.header_helper = script.and_then(|script| self.header_helper(script, &url));
        Ok(Target::Remote(remote))
    }

    fn header_helper(&mut self, script: &str, url: &str) -> Option<HeaderHelper> {
        let (config, scope) = (self.config, self.entry.scope);
        let for_this_project = matches!(scope, Scope::Project | Scope::Local);
        if script.is_empty() || for_this_project && config.trust.is_inherited() {
            return None;
        }
        let sees_secrets = !matches!(scope, Scope::Project | Scope::Plugin);
        let visible = |name: &str, _: &str| sees_secrets || !variables::looks_secret(name);
        let mut env = self.process_env(|session| session.variables.filtered(visible));
        env.set("CLAUDE_CODE_MCP_SERVER_NAME", &self.entry.name);
        env.set("CLAUDE_CODE_MCP_SERVER_URL", url);
        let script = self.fill_plugin_values(script);
        let mut process = Process::shell(self.reading.host.os, &script, env);
        process.folder = match self.plugin {
            Some(plugin) => Some(plugin.folder.clone()),
            None if for_this_project => None,
            // Claude Code makes its folder at start-up. toolscore makes nothing.
            None if self.reading.host.is_dir(&config.places.config_dir) => {
                Some(config.places.config_dir.clone())
            }
            None => Some(self.reading.host.home.clone()),
        };
        self.runs_in_session_environment(&[script]);
        Some(HeaderHelper { process, required: false, yields_authorization: false })
    }

    /// The session's variables are copied only for a process that can start.
    fn process_env(&self, inherit: impl FnOnce(&Environment) -> Env) -> Env {
        let can_start = self.entry.loads() && !matches!(self.config.trust, Trust::Withheld(_));
        let mut env = if can_start {
            inherit(&self.config.environment)
        } else {
            Env::new(self.reading.host.os)
        };
        env.extend(self.plugin.into_iter().flat_map(Plugin::folder_variables));
        env
    }

    /// Notes that every `env` block reaches the launch, and that a script can find the project.
    fn runs_in_session_environment(&mut self, words: &[String]) {
        for origin in &self.config.environment.blocks {
            self.draws_on(origin);
        }
        self.entry.shaped_by_project |= words.iter().any(|word| word.contains(PROJECT_DIR));
    }

    fn draws_on(&mut self, origin: &Origin) {
        self.entry.sources.insert(origin.file.clone());
        self.entry.shaped_by_project |= origin.from_project;
    }

    fn expand(&mut self, node: &Node, field: Field) -> String {
        let text = self.fill_plugin_values(node.as_str().unwrap_or_default());
        placeholder::expand(&text, |found| {
            let value = self.variable(found, node, field)?;
            Some(self.filled(found.name, value))
        })
    }

    fn fill_plugin_values(&mut self, text: &str) -> String {
        let Some(plugin) = self.plugin else { return text.to_owned() };
        let host = self.reading.host;
        placeholder::expand(text, |found| {
            let (value, set_at) = plugin.value(host, found)?;
            self.entry.sources.extend(set_at.map(|at| at.path.clone()));
            Some(self.filled(found.name, value))
        })
    }

    fn variable(&mut self, found: &Placeholder, node: &Node, field: Field) -> Option<String> {
        let (environment, name) = (&self.config.environment, found.name);
        if !variables::is_reference(found) {
            return None;
        }
        if variables::is_withheld(field, name) {
            return Some(String::new());
        }
        environment.origin(name).into_iter().for_each(|origin| self.draws_on(origin));
        let value = environment.variables.get(name).or(found.default);
        if value.is_none() && variables::expands(self.entry.scope, field, found) {
            let otherwise = format!("give a default: `${{{name}:-value}}`");
            let problem = Diagnostic::unset_variable(
                name,
                &node.at,
                "the placeholder stays as written",
                &otherwise,
            );
            self.unset.push(problem.server(&self.entry.name));
        }
        value.map(str::to_owned)
    }

    /// Takes note of a value that replaces a placeholder.
    fn filled(&mut self, name: &str, value: String) -> String {
        self.reading.remember(name, &value);
        let leads_into_project =
            self.config.places.in_project(self.reading.host, Path::new(&value));
        self.entry.shaped_by_project |= leads_into_project;
        value
    }
}
