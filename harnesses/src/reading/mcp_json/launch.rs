//! From a definition to the process or request that the harness would make of it.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use super::expander::{Expander, Inputs};
use super::server::{Reach, Server};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::EntryId;
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};
use crate::model::written::Field;
use crate::model::{placeholder, wildcard};
use crate::reading::{Reading, dotenv};

impl Server {
    /// Works out the launch and adds the entry. `project` is the folder that the harness has open.
    pub fn add(mut self, reading: &mut Reading, project: &Path) -> EntryId {
        resolve(reading, &mut self, project);
        reading.add(self.entry)
    }
}

/// Also expands an entry that does not load, since the mask needs its values too.
fn resolve(reading: &mut Reading, server: &mut Server, project: &Path) {
    let Some(reach) = server.reach else { return };
    let mut expander = Expander::new(reading.host, server, project);
    let target = match reach {
        Reach::Local => Target::Stdio(process(reading.host, server, &mut expander)),
        Reach::Remote(protocol) => Target::Remote(remote(server, protocol, &mut expander)),
    };
    for setting in server.entry.written.all(Field::Other) {
        expander.expand(Field::Other, setting.text());
    }
    let inputs = expander.inputs;
    for (name, value) in &inputs.values {
        reading.remember(name, value);
    }
    if server.entry.loads() {
        report_unset(reading, server, &inputs);
        let missing_file =
            report_files(reading, server, &inputs).filter(|_| server.format.needs_env_file);
        if let Target::Stdio(process) = &target {
            server.entry.needs_harness =
                (server.format.needs_harness)(reading.host, server, process);
        }
        let launch = missing_file.map_or(Ok(Launch { target, timeout: timeout(server) }), Err);
        let can_start = !inputs.unanswered && server.entry.needs_harness.is_none();
        server.entry.launch = (can_start || launch.is_err()).then_some(launch);
    }
    server.entry.shaped_by_project |= inputs.from_project;
    server.entry.sources.extend(inputs.files.into_iter().map(Into::into));
}

fn process(host: &Host, server: &Server, expander: &mut Expander) -> Process {
    let mut words = vec![expander.expand(Field::Program, server.text("command").unwrap_or(""))];
    let arguments = server.get("args").into_iter().flat_map(Node::items).filter_map(Node::as_text);
    words.extend(arguments.flat_map(|word| expander.arguments(&word)));
    let withheld =
        |name: &str| server.format.withheld.iter().any(|pattern| wildcard::matches(pattern, name));
    let mut env = match server.format.inherits_only_basics {
        true => host.env.basics(),
        false => host.env.filtered(|name, _| !withheld(name)),
    };
    env.extend(env_file(server, expander));
    for (name, node) in server.get("env").into_iter().flat_map(Node::members) {
        let inherited_path = env
            .get(name)
            .filter(|_| server.format.appends_path && name.eq_ignore_ascii_case("PATH"));
        match (node.as_text().map(|text| expander.expand(Field::Env, &text)), inherited_path) {
            (Some(value), Some(path)) => {
                env.set(name, &format!("{path}{}{value}", host.os.pick(':', ':', ';')))
            }
            (Some(value), None) => env.set(name, &value),
            (None, _) => env.remove(name),
        }
    }
    let folder = server.text("cwd").map(|text| {
        let folder = expander.expand(Field::Folder, text);
        server.plugin_root.as_deref().unwrap_or(Path::new("")).join(folder)
    });
    Process { folder, ..Process::new(words, env) }
}

fn env_file(server: &Server, expander: &mut Expander) -> Vec<(String, String)> {
    let Some(written) = server.text("envFile") else { return Vec::new() };
    let path = expander.expand(Field::Folder, written);
    let variables = dotenv::parse(&expander.file(&path).unwrap_or_default());
    expander.inputs.values.extend(variables.iter().cloned());
    variables
}

fn remote(server: &Server, protocol: RemoteProtocol, expander: &mut Expander) -> Remote {
    let url = expander.expand(Field::Url, server.url().unwrap_or_default());
    let mut remote = Remote::new(&url, protocol);
    for (name, node) in server.get("headers").into_iter().flat_map(Node::members) {
        if let Some(text) = node.as_text() {
            remote.add_header(name, &expander.expand(Field::Header, &text));
        }
    }
    remote
}

fn timeout(server: &Server) -> Option<Duration> {
    let seconds = server.get("timeout")?.as_number()? * server.format.timeout_unit?.as_secs_f64();
    Duration::try_from_secs_f64(seconds).ok().filter(|timeout| !timeout.is_zero())
}

fn report_unset(reading: &mut Reading, server: &Server, inputs: &Inputs) {
    let (format, entry) = (server.format, &server.entry);
    let mut unset: HashSet<&str> = inputs.unset.iter().map(String::as_str).collect();
    for setting in &entry.written.settings {
        for found in placeholder::find_all(setting.text()) {
            if format.variables.expands(setting.field, &found) && unset.remove(found.name) {
                let outcome = if format.variables.keeps_unset {
                    "the placeholder stays as written"
                } else {
                    "the placeholder becomes empty"
                };
                let otherwise = format!("set it where {} is started", reading.harness);
                let problem =
                    Diagnostic::unset_variable(found.name, &setting.at, outcome, &otherwise);
                reading.report(problem.server(&entry.name));
            }
        }
    }
}

/// Returns the problem of a missing file, if there is one.
fn report_files(reading: &mut Reading, server: &Server, inputs: &Inputs) -> Option<Diagnostic> {
    inputs.unreadable.iter().for_each(|fault| _ = reading.unknown(fault));
    inputs.missing_file.then(|| {
        let at = server.get("envFile").map_or(&server.entry.at, |node| &node.at);
        let outcome = if server.format.needs_env_file { "is not started" } else { "lacks them" };
        let message =
            format!("a file that the server takes values from does not exist, so it {outcome}");
        let fix = "Create the file, or correct its path";
        reading.report(
            Diagnostic::new(Code::UnsetVariable, at, message, fix).server(&server.entry.name),
        )
    })
}
