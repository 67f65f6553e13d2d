//! From a definition to the process or request that Pi would make of it.

use std::path::Path;
use std::time::Duration;

use super::servers::Server;
use super::settings::Settings;
use super::variables::{self, Part, with_home};
use super::{schema, trust};
use crate::document::{Diagnostic, Node};
use crate::host::Env;
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::placeholder;
use crate::reading::Reading;

/// The variables of Pi's process, all of which a server inherits.
pub fn environment(reading: &mut Reading, settings: &Settings) -> Env {
    let mut env = reading.host.env.clone();
    env.extend([("PI_CODING_AGENT", "true"), ("AI_AGENT", "pi")]);
    let proxy = settings.of_user_only("httpProxy").and_then(Node::as_str).map(str::trim);
    if let Some(proxy) = proxy.filter(|proxy| !proxy.is_empty()) {
        for name in ["HTTP_PROXY", "HTTPS_PROXY"] {
            if env.get(name).is_none() {
                reading.remember(name, proxy);
                env.set(name, proxy);
            }
        }
    }
    env
}

/// Gives the server's entry its launch. It also expands an entry that does not load, since the mask
/// needs its values too.
///
/// toolscore never runs the command of a `!` value, so a server with one gets no launch.
pub fn resolve(reading: &mut Reading, env: &Env, server: &Server) {
    let definition = &server.definition;
    let mut expander =
        Expander { reading, env, unset: Vec::new(), needs_command: false, from_project: false };
    let target = if schema::is_remote(definition) {
        Target::Remote(expander.remote(definition))
    } else {
        Target::Stdio(expander.process(definition))
    };
    let Expander { unset, needs_command, from_project, .. } = expander;
    reading.setup.entries[server.id].shaped_by_project |= from_project;
    if !reading.setup.entries[server.id].loads() {
        return;
    }
    let unset: Vec<Diagnostic> =
        unset.into_iter().map(|problem| reading.report(problem.server(&server.name))).collect();
    if needs_command {
        let name = &server.name;
        reading.note(format!("`{name}` takes a value from a command, which toolscore never runs."));
    }
    let seconds = definition.get("timeout").and_then(Node::as_number);
    let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    reading.setup.entries[server.id].launch = match unset.into_iter().next() {
        Some(problem) => Some(Err(problem)),
        None if needs_command => None,
        None => Some(Ok(Launch { target, timeout })),
    };
}

/// Expands the values of one definition, and records what it meets.
struct Expander<'a, 'h> {
    reading: &'a mut Reading<'h>,
    env: &'a Env,
    /// For each value, the first variable that it lacks.
    unset: Vec<Diagnostic>,
    needs_command: bool,
    /// Whether a variable holds a path into the project.
    from_project: bool,
}

impl Expander<'_, '_> {
    fn process(&mut self, definition: &Node) -> Process {
        let host = self.reading.host;
        let words = definition.text("command").into_iter().chain(definition.strings_of("args"));
        let mut env = self.env.clone();
        for (name, value) in definition.members_of("env") {
            env.set(name, &self.expand(value));
        }
        let folder = definition.text("cwd").map(|folder| with_home(host, folder).into());
        Process { folder, ..Process::new(words.map(|word| with_home(host, word)), env) }
    }

    fn remote(&mut self, definition: &Node) -> Remote {
        let mut remote = Remote::new(definition.text("url").unwrap_or(""), RemoteProtocol::Http);
        for (name, value) in definition.members_of("headers") {
            remote.add_header(name, &self.expand(value));
        }
        remote
    }

    fn expand(&mut self, value: &Node) -> String {
        let text = value.as_str().unwrap_or_default();
        if variables::is_command(text) {
            self.needs_command = true;
            return String::new();
        }
        let (mut expanded, mut lacking) = (String::new(), None);
        for part in variables::parts(text) {
            match part {
                Part::Text(text) => expanded.push_str(text),
                Part::Variable(name) => match variables::lookup(self.env, name) {
                    Some(found) => {
                        self.reading.remember(name, found);
                        self.from_project |= trust::in_project(self.reading.host, Path::new(found));
                        expanded.push_str(found);
                    }
                    None => lacking = lacking.or(Some(name)),
                },
            }
        }
        self.unset.extend(lacking.map(|name| unset_variable(self.env, name, value)));
        expanded
    }
}

fn unset_variable(env: &Env, name: &str, value: &Node) -> Diagnostic {
    let outcome = "Pi does not start the server";
    let mut problem =
        Diagnostic::unset_variable(name, &value.at, outcome, "set it where Pi is started");
    let written = placeholder::find_all(value.as_str().unwrap_or_default());
    if written.iter().all(|placeholder| placeholder.name != name) {
        // What follows this `$` may well be part of a password, so it is not quoted.
        problem.message =
            format!("a `$` in this value starts the name of an unset variable, so {outcome}");
        problem.fix = "Write `$$` for a dollar sign, or set the variable".into();
    } else if env.get(name).is_some() {
        problem.message = format!("`{name}` is empty, so {outcome}");
    }
    problem
}
