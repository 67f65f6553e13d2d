//! From a valid, expanded definition to the process or request that Gemini CLI makes of it.

use std::path::PathBuf;
use std::time::Duration;

use super::environment::{Environment, Influences};
use super::plugins::Extension;
use super::{NAME, definition, expansion, redaction};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Env;
use crate::model::entry::Transport;
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::placeholder;
use crate::reading::Reading;
use crate::reading::javascript::{to_string, truthy};

pub struct Launcher<'a, 'h> {
    pub reading: &'a mut Reading<'h>,
    pub environment: &'a Environment<'a>,
    pub server: &'a str,
    pub extension: Option<&'a Extension>,
    pub influences: &'a mut Influences,
}

impl Launcher<'_, '_> {
    pub fn launch(mut self, definition: &Node) -> Result<Launch, Diagnostic> {
        let declared = self.declared_variables();
        let mut visible = self.environment.redacted.clone();
        declared.iter().for_each(|(name, _)| visible.remove(name));
        visible.set_all(&self.environment.redaction.apply(&declared));
        let (key, place) = definition::target(definition).unwrap_or(("command", definition));
        let target = match key {
            "command" => Target::Stdio(self.process(definition, place, &declared, &visible)?),
            _ => {
                let mut remote = Remote::new(&to_string(place), protocol(definition, key));
                for (name, value) in definition.members_of("headers") {
                    remote.add_header(name, self.expand_again(name, value, &visible)?.trim());
                }
                Target::Remote(remote)
            }
        };
        Ok(Launch { target, timeout: timeout(definition) })
    }

    /// The extension's own settings, which reach its servers unredacted.
    fn declared_variables(&mut self) -> Env {
        let mut declared = Env::new(self.reading.host.os);
        let Some(extension) = self.extension else { return declared };
        for (name, _) in extension.manifest.declared_variables() {
            let mut files = extension.env_files.iter();
            if let Some((file, value)) = files.find_map(|it| Some((it, it.variables.get(name)?)))
                && !redaction::is_loader_variable(name)
            {
                declared.set(name, value);
                self.influences.add(&file.origin);
            }
        }
        declared
    }

    fn process(
        &mut self,
        definition: &Node,
        command: &Node,
        declared: &Env,
        visible: &Env,
    ) -> Result<Process, Diagnostic> {
        self.influences.add(&self.environment.influences);
        // The MCP library hands these on by itself, even if redaction removed them.
        let mut env = self.environment.all.basics();
        env.set("GEMINI_CLI", "1");
        env.set_all(declared);
        env.set_all(visible);
        for (name, value) in definition.members_of("env") {
            if !redaction::is_loader_variable(name) {
                env.set(name, &self.expand_again(name, value, visible)?);
            }
        }
        let arguments = definition.items_of("args");
        let command_line = [command].into_iter().chain(arguments).map(to_string);
        let folder = truthy(definition, "cwd").and_then(Node::as_str).map(PathBuf::from);
        Ok(Process { folder, ..Process::new(command_line, env) })
    }

    fn expand_again(
        &mut self,
        key: &str,
        value: &Node,
        visible: &Env,
    ) -> Result<String, Diagnostic> {
        let text = to_string(value);
        let result =
            expansion::at_launch(&text, visible, self.reading.host.os).ok_or_else(|| {
                Diagnostic::explanation(format!("the variables in `{key}` expand without end"))
                    .at(&value.at)
                    .fix("Remove the variable that refers to itself")
            })?;
        for name in &result.names {
            self.environment.lookup(self.reading, name, &[], self.influences);
        }
        // What looks like a placeholder is reported as one. The rest may be part of a password.
        if result.blanked && placeholder::find_all(&text).is_empty() {
            let problem = Diagnostic::new(
                Code::UnsetVariable,
                &value.at,
                format!("{NAME} takes a `$` in `{key}` for an unset variable and cuts the value"),
                r"Put a backslash before that `$` (`\\$` in JSON)",
            );
            self.reading.report(problem.server(self.server));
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
