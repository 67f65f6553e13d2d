//! From a valid, expanded definition to the process or request that Gemini CLI makes of it.

use std::path::PathBuf;
use std::time::Duration;

use super::candidate::Candidate;
use super::definition::{self, is_loader_variable};
use super::environment::{Environment, Provenance};
use super::expansion;
use super::profile::NAME;
use crate::document::{Code, Diagnostic, Node};
use crate::host::Env;
use crate::model::client::NETWORK_VARIABLES;
use crate::model::entry::Transport;
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::placeholder;
use crate::reading::Reading;
use crate::reading::javascript::{to_string, truthy};

pub struct Launcher<'a, 'h> {
    pub reading: &'a mut Reading<'h>,
    pub environment: &'a Environment<'a>,
    pub server: &'a Candidate<'a>,
    pub provenance: &'a mut Provenance,
}

impl Launcher<'_, '_> {
    pub fn launch(mut self) -> Result<Launch, Diagnostic> {
        let definition = &self.server.expanded;
        let declared = self.declared_variables();
        let mut visible = self.environment.redacted.clone();
        declared.iter().for_each(|(name, _)| visible.remove(name));
        visible.set_all(&self.environment.redaction.apply(&declared));
        let (key, place) = definition::target(definition).unwrap_or(("command", definition));
        let target = if key == "command" {
            let command_line =
                [place].into_iter().chain(definition.items_of("args")).map(to_string);
            let folder = truthy(definition, "cwd").and_then(Node::as_str).map(PathBuf::from);
            let env = self.process_env(&declared, &visible)?;
            Target::Stdio(Process { folder, ..Process::new(command_line, env) })
        } else {
            let mut remote = Remote::new(&to_string(place), protocol(definition, key));
            for (name, value) in definition.members_of("headers") {
                remote.add_header(name, self.expand(name, value, &visible)?.trim());
            }
            let network_env = self.environment.all.only(NETWORK_VARIABLES);
            if network_env != self.reading.host.env.only(NETWORK_VARIABLES) {
                self.provenance.add(&self.environment.provenance);
            }
            remote.network_env = Some(network_env);
            Target::Remote(remote)
        };
        Ok(Launch { target, timeout: timeout(definition) })
    }

    /// The extension's own settings, which reach its servers unredacted.
    fn declared_variables(&mut self) -> Env {
        let mut declared = Env::new(self.reading.host.os);
        let Some(extension) = self.server.extension else { return declared };
        let names = extension.manifest.variables().filter_map(|variable| variable.text("envVar"));
        for name in names.filter(|name| !is_loader_variable(name)) {
            let file = extension.env_files.iter().find(|file| file.variables.get(name).is_some());
            if let Some(file) = file {
                declared.set(name, file.variables.get(name).unwrap_or_default());
                self.provenance.add(&file.provenance);
            }
        }
        declared
    }

    fn process_env(&mut self, declared: &Env, visible: &Env) -> Result<Env, Diagnostic> {
        self.provenance.add(&self.environment.provenance);
        // The MCP library hands these on by itself, even if redaction removed them.
        let mut env = self.environment.all.basics();
        env.set("GEMINI_CLI", "1");
        env.set_all(declared);
        env.set_all(visible);
        for (name, value) in self.server.expanded.members_of("env") {
            if !is_loader_variable(name) {
                env.set(name, &self.expand(name, value, visible)?);
            }
        }
        Ok(env)
    }

    /// The second pass of expansion, over one value of `env` or `headers`.
    fn expand(&mut self, key: &str, value: &Node, visible: &Env) -> Result<String, Diagnostic> {
        let text = to_string(value);
        let Some(result) = expansion::at_launch(&text, visible, self.reading.host.os) else {
            let reason =
                Diagnostic::explanation(format!("the variables in `{key}` expand without end"));
            return Err(reason.at(&value.at).fix("Remove the variable that refers to itself"));
        };
        for name in &result.names {
            self.environment.lookup(self.reading, name, &[], self.provenance);
        }
        // An unset placeholder has a report of its own. Any other `$` may be part of a password.
        if result.blanked && placeholder::find_all(&text).is_empty() {
            let message =
                format!("{NAME} takes a `$` in `{key}` for an unset variable and cuts the value");
            let fix = r"Put a backslash before that `$` (`\\$` in JSON)";
            let problem = Diagnostic::new(Code::UnsetVariable, &value.at, message, fix);
            self.reading.report(problem.server(self.server.definition.name));
        }
        if result.text != text {
            self.reading.remember(key, &result.text);
        }
        Ok(result.text)
    }
}

fn protocol(definition: &Node, key: &str) -> RemoteProtocol {
    match definition::transport(definition) {
        Some(Transport::Sse) => RemoteProtocol::Sse,
        _ if key == "url" && truthy(definition, "type").is_none() => RemoteProtocol::HttpThenSse,
        _ => RemoteProtocol::Http,
    }
}

fn timeout(definition: &Node) -> Option<Duration> {
    let node = definition.get("timeout")?;
    let milliseconds = node.as_number().or_else(|| node.as_str()?.trim().parse().ok())?;
    Duration::try_from_secs_f64(milliseconds / 1000.0).ok()
}
