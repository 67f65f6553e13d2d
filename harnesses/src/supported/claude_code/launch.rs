//! Expands a definition into what Claude Code would start or contact.

use std::path::Path;
use std::time::Duration;

use super::config::StartupConfig;
use super::definition;
use super::environment::{EnvSource, Environment};
use super::plugins::plugin::{Plugin, PluginValue};
use super::profile::NAME;
use super::sources::Candidate;
use super::state::Trust;
use super::variables::{self, PROJECT_DIR};
use crate::document::{Diagnostic, Node};
use crate::host::Env;
use crate::model::client::NETWORK_VARIABLES;
use crate::model::entry::{Entry, Scope, Transport};
use crate::model::launch::{HeaderHelper, Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::placeholder::{self, Placeholder};
use crate::model::written::Field;
use crate::reading::Reading;

/// Gives a launch to a candidate that loads. A candidate that does not is expanded too, so that
/// the values of its variables are redacted.
pub fn prepare(reading: &mut Reading, config: &StartupConfig, candidate: &mut Candidate) {
    let Candidate { entry, definition, plugin, unset_variables, .. } = candidate;
    let timeout = config.environment.option(reading.host, "MCP_TIMEOUT");
    let timeout = timeout.and_then(|text| text.trim().parse().ok()).filter(|&millis| millis > 0);
    let plugin = plugin.as_deref();
    let mut builder = LaunchBuilder { reading, config, entry, definition, plugin, unset_variables };
    let target = match builder.entry.transport {
        Some(Transport::Http) => builder.remote(RemoteProtocol::Http),
        Some(Transport::Sse) => builder.remote(RemoteProtocol::Sse),
        Some(Transport::WebSocket) => builder.remote(RemoteProtocol::WebSocket),
        Some(Transport::Stdio) | None => Ok(builder.process()),
    };
    if entry.loads() {
        let timeout = timeout.map(Duration::from_millis);
        entry.launch = Some(target.map(|target| Launch { target, timeout }));
    }
}

struct LaunchBuilder<'a, 'h> {
    reading: &'a mut Reading<'h>,
    config: &'a StartupConfig,
    entry: &'a mut Entry,
    definition: &'a Node,
    plugin: Option<&'a Plugin>,
    unset_variables: &'a mut Vec<Diagnostic>,
}

impl LaunchBuilder<'_, '_> {
    fn process(&mut self) -> Target {
        let (host, definition) = (self.reading.host, self.definition);
        let args = definition.items_of("args");
        let words = definition.get("command").into_iter().chain(args);
        let words: Vec<String> = words.map(|word| self.expand(word, Field::Argument)).collect();
        let mut env = self.process_env(|environment| environment.inherited(host));
        env.set(PROJECT_DIR, &host.cwd.to_string_lossy());
        env.set("CLAUDECODE", "1");
        for (name, value) in definition.members_of("env") {
            env.set(name, &self.expand(value, Field::Env));
        }
        self.add_process_sources(&words);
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
        if !definition::is_absolute_url(&url) {
            let fault = Diagnostic::partial_url("url", written_url);
            return Err(Diagnostic::invalid_entry(NAME, &fault));
        }
        let environment = &self.config.environment;
        let network_env = environment.variables.only(NETWORK_VARIABLES);
        for source in network_env.iter().filter_map(|(name, _)| environment.source(name)) {
            self.add_source(source);
        }
        remote.network_env = Some(network_env);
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
        let mut env = self.process_env(|environment| environment.variables.filtered(visible));
        env.set("CLAUDE_CODE_MCP_SERVER_NAME", &self.entry.name);
        env.set("CLAUDE_CODE_MCP_SERVER_URL", url);
        let script = self.fill_plugin_values(script);
        let mut process = Process::shell(self.reading.host.os, &script, env);
        process.folder = match self.plugin {
            Some(plugin) => Some(plugin.installed.folder.clone()),
            None if for_this_project => None,
            // Claude Code creates this folder at start-up, but toolscore must not create it.
            None if self.reading.host.is_dir(&config.places.config_dir) => {
                Some(config.places.config_dir.clone())
            }
            None => Some(self.reading.host.home.clone()),
        };
        self.add_process_sources(&[script]);
        Some(HeaderHelper { process, required: false, yields_authorization: false })
    }

    /// The session's variables are copied only for a process that can start.
    fn process_env(&self, inherit: impl FnOnce(&Environment) -> Env) -> Env {
        let can_start = self.entry.loads() && !matches!(self.config.trust, Trust::Withheld(_));
        let os = self.reading.host.os;
        let mut env = if can_start { inherit(&self.config.environment) } else { Env::new(os) };
        env.extend(self.plugin.into_iter().flat_map(Plugin::folder_variables));
        env
    }

    /// Records that every `env` block reaches the process, and whether its `words` name the
    /// variable that holds the project's folder.
    fn add_process_sources(&mut self, words: &[String]) {
        for source in &self.config.environment.blocks {
            self.add_source(source);
        }
        self.entry.shaped_by_project |= words.iter().any(|word| word.contains(PROJECT_DIR));
    }

    fn add_source(&mut self, source: &EnvSource) {
        self.entry.sources.insert(source.file.clone());
        self.entry.shaped_by_project |= source.from_project;
    }

    fn expand(&mut self, node: &Node, field: Field) -> String {
        let text = self.fill_plugin_values(node.as_str().unwrap_or_default());
        placeholder::expand(&text, |found| {
            let value = self.variable(found, node, field)?;
            Some(self.record_value(found.name, value))
        })
    }

    fn fill_plugin_values(&mut self, text: &str) -> String {
        let Some(plugin) = self.plugin else { return text.to_owned() };
        let host = self.reading.host;
        placeholder::expand(text, |found| {
            let PluginValue { text, set_at } = plugin.value(host, found)?;
            self.entry.sources.extend(set_at.map(|at| at.path.clone()));
            Some(self.record_value(found.name, text))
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
        environment.source(name).into_iter().for_each(|source| self.add_source(source));
        let value = environment.variables.get(name).or(found.default);
        if value.is_none() && variables::expands(self.entry.scope, field, found) {
            let otherwise = format!("give a default: `${{{name}:-value}}`");
            let outcome = "the placeholder stays as written";
            let problem = Diagnostic::unset_variable(name, &node.at, outcome, &otherwise);
            self.unset_variables.push(problem.server(&self.entry.name));
        }
        value.map(str::to_owned)
    }

    /// Records a value that replaces a placeholder: it may be secret, or a path in the project.
    fn record_value(&mut self, name: &str, value: String) -> String {
        self.reading.remember(name, &value);
        let leads_into_project =
            self.config.places.in_project(self.reading.host, Path::new(&value));
        self.entry.shaped_by_project |= leads_into_project;
        value
    }
}
