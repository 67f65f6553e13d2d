//! How Codex starts or contacts a server. Nothing in the definition is expanded.

use std::path::PathBuf;
use std::time::Duration;

use super::environment::Environment;
use super::{definition, schema};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Host;
use crate::model::client::NETWORK_VARIABLES;
use crate::model::entry::Entry;
use crate::model::launch::{
    HeaderHelper, Launch, Process, Remote, RemoteProtocol, Target, is_header_name,
};
use crate::reading::Reading;

/// Gives a loading entry its launch, or stops it.
pub fn prepare(
    reading: &mut Reading,
    environment: &Environment,
    entry: &mut Entry,
    definition: &Node,
) {
    let required = definition.switch("required", true);
    let bad_name = definition::report_bad_name(reading, &entry.name, definition);
    let failure = if let Some(stop) = bad_name {
        entry.stop_loading(stop.clone());
        Some(stop.reason.message)
    } else {
        let launch = LaunchBuilder { reading, environment, name: &entry.name, definition }.launch();
        entry.sources.extend(environment.file.clone());
        let launch = entry.launch.insert(launch);
        required.and_then(|_| certain_failure(reading.host, launch))
    };
    let Some(switch) = required else { return };
    if let Some(cause) = failure {
        let message = format!("Codex refuses to start because a required server fails: {cause}");
        let fix = "Repair the server, or remove `required`";
        let problem = Diagnostic::new(Code::RefusesToStart, &switch.at, message, fix);
        reading.report(problem.server(&entry.name));
    } else {
        entry.required = Some(switch.at.clone());
        let name = &entry.name;
        reading.note(format!("`{name}` is required: if it fails, Codex does not start."));
    }
}

/// Why a launch cannot succeed, where that shows without trying.
fn certain_failure(host: &Host, launch: &Result<Launch, Diagnostic>) -> Option<String> {
    match launch.as_ref().map(|launch| &launch.target) {
        Err(reason) => Some(reason.message.clone()),
        Ok(Target::Stdio(process)) if !host.is_dir(&process.working_folder(host)) => {
            Some("its `cwd` does not exist".to_owned())
        }
        Ok(Target::Stdio(process)) => {
            process.find_program(host).is_none().then(|| "its `command` is not found".to_owned())
        }
        Ok(Target::Remote(_)) => None,
    }
}

struct LaunchBuilder<'a, 'h> {
    reading: &'a mut Reading<'h>,
    environment: &'a Environment,
    name: &'a str,
    definition: &'a Node,
}

impl<'a> LaunchBuilder<'a, '_> {
    fn launch(&mut self) -> Result<Launch, Diagnostic> {
        let place = self.definition.get("environment_id");
        if let Some(place) = place.filter(|node| node.as_str().is_some_and(|id| id != "local")) {
            let text = "it is set to run in an environment other than this machine";
            return Err(Diagnostic::explanation(text).at(&place.at).fix("Remove `environment_id`"));
        }
        let target = match self.definition.text("command") {
            Some(program) => Target::Stdio(self.process(program)?),
            None => Target::Remote(self.remote()?),
        };
        Ok(Launch { target, timeout: self.timeout() })
    }

    fn timeout(&self) -> Option<Duration> {
        let given = |key| self.definition.get(key).and_then(schema::seconds);
        given("startup_timeout_sec").or_else(|| Some(given("startup_timeout_ms")? / 1000))
    }

    fn process(&mut self, program: &str) -> Result<Process, Diagnostic> {
        let mut env = self.environment.inherited.clone();
        for item in self.definition.items_of("env_vars") {
            if item.text("source") == Some("remote") {
                let reason =
                    Diagnostic::explanation("a local server cannot take a remote variable");
                return Err(reason.at(&item.at).fix("Write `source = \"local\"`"));
            }
            let name = item.get("name").unwrap_or(item);
            let overridden = name.as_str().and_then(|name| self.definition.find(&["env", name]));
            match self.variable(name) {
                Some(variable) => env.extend([variable]),
                None if overridden.is_some() => {}
                None => _ = self.report_unset(name, "the server starts without it"),
            }
        }
        env.extend(self.definition.pairs_of("env"));
        let arguments = self.definition.strings_of("args");
        let process = Process::new([program].into_iter().chain(arguments), env);
        Ok(Process { folder: self.definition.text("cwd").map(PathBuf::from), ..process })
    }

    fn remote(&mut self) -> Result<Remote, Diagnostic> {
        let mut remote =
            Remote::new(self.definition.text("url").unwrap_or_default(), RemoteProtocol::Http);
        for (header, value) in self.definition.pairs_of("http_headers") {
            add_valid_header(&mut remote, header, value);
        }
        for (header, name) in self.definition.members_of("env_http_headers") {
            match self.variable(name).filter(|(_, value)| !value.trim().is_empty()) {
                Some((_, value)) => add_valid_header(&mut remote, header, value),
                None => _ = self.report_unset(name, "no header is taken from it"),
            }
        }
        if let Some(name) = self.definition.given("bearer_token_env_var") {
            let token = self.variable(name).filter(|(_, value)| !value.is_empty());
            let (_, token) = token.ok_or_else(|| self.report_unset(name, "the server fails"))?;
            remote.add_header("Authorization", &format!("Bearer {token}"));
        }
        remote.network_env = Some(self.environment.variables.only(NETWORK_VARIABLES));
        remote.header_helper =
            self.definition.text("http_headers_helper").map(|script| self.helper(script));
        Ok(remote)
    }

    fn helper(&mut self, script: &str) -> HeaderHelper {
        let mut env = self.environment.inherited.clone();
        let names = self.definition.items_of("http_headers_helper_env_vars");
        env.extend(names.filter_map(|name| self.variable(name)));
        // A helper that is given variables runs without a shell.
        let process = match self.definition.get("http_headers_helper_env_vars") {
            Some(_) => Process::new([script], env),
            None => Process::shell(self.reading.host.os, script, env),
        };
        HeaderHelper { process, required: true, yields_authorization: true }
    }

    /// The name and value of the variable that `name` names.
    fn variable(&mut self, name: &'a Node) -> Option<(&'a str, &'a str)> {
        let name = name.as_str()?;
        let value = self.environment.variables.get(name)?;
        self.reading.remember(name, value);
        Some((name, value))
    }

    fn report_unset(&mut self, name: &Node, effect: &str) -> Diagnostic {
        // Text that is no variable's name may be a pasted secret, and must not be quoted.
        let Some(variable) = name.as_str().filter(|text| definition::is_variable_name(text)) else {
            let text = format!("it names no variable that is set, so {effect}");
            let fix = "Write the bare name of a variable, and set it";
            return Diagnostic::explanation(text).at(&name.at).fix(fix);
        };
        let mut problem =
            Diagnostic::unset_variable(variable, &name.at, effect, "set it in `~/.codex/.env`");
        if self.environment.variables.get(variable).is_some() {
            problem.message = format!("`{variable}` is empty, so {effect}");
        }
        self.reading.report(problem.server(self.name))
    }
}

/// Codex skips a header that HTTP cannot carry, and connects without it.
fn add_valid_header(remote: &mut Remote, name: &str, value: &str) {
    let in_value = |c: char| c == '\t' || !c.is_ascii_control();
    if is_header_name(name) && value.chars().all(in_value) {
        remote.add_header(name, value);
    }
}
