//! How OpenCode starts or reaches a merged entry.

use std::path::Path;
use std::time::Duration;

use super::NAME;
use crate::document::{Diagnostic, Node};
use crate::host::{Host, normalize};
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};

pub fn is_remote(entry: &Node) -> bool {
    entry.text("type") == Some("remote")
}

pub fn of(host: &Host, entry: &Node) -> Result<Launch, Diagnostic> {
    if let Some(problem) = obstacle(entry) {
        return Err(problem.clone());
    }
    let target = if is_remote(entry) {
        Target::Remote(remote(entry))
    } else {
        Target::Stdio(process(host, entry))
    };
    let timeout = entry.get("timeout").and_then(Node::as_number);
    Ok(Launch { target, timeout: timeout.map(|ms| Duration::from_millis(ms as u64)) })
}

/// What keeps a valid entry from ever starting.
pub fn obstacle(entry: &Node) -> Option<Diagnostic> {
    let fault = if is_remote(entry) {
        url_fault(entry.get("url")?)
    } else {
        command_fault(entry.get("command")?)
    };
    Some(Diagnostic::invalid_entry(NAME, &fault?))
}

fn url_fault(url: &Node) -> Option<Diagnostic> {
    let text = url.as_str()?;
    // Another harness's placeholder has a rule of its own.
    (!text.contains(['{', '$']) && url::Url::parse(text).is_err())
        .then(|| Diagnostic::partial_url("url", url))
}

fn command_fault(command: &Node) -> Option<Diagnostic> {
    match command.as_list()?.first().filter(|program| program.as_str() != Some("")) {
        None => {
            Some(Diagnostic::malformed(&command.at, "an empty `command`", "Name the program in it"))
        }
        Some(program) => {
            let cause = Diagnostic::unsplit_command(program, &['{'])?.message;
            Some(Diagnostic::malformed(&command.at, cause, "Make each word an item of `command`"))
        }
    }
}

fn process(host: &Host, entry: &Node) -> Process {
    let words = entry.strings_of("command");
    let mut process = Process::new(words, host.env.clone());
    if process.program() == "opencode" {
        process.env.set("BUN_BE_BUN", "1");
    }
    process.env.extend(entry.pairs_of("environment"));
    let folder = entry.text("cwd").map(|it| normalize(Path::new(it)));
    // `.` folds away to nothing, yet it asks for the project's folder.
    process.folder = folder.map(|it| if it.as_os_str().is_empty() { ".".into() } else { it });
    process
}

fn remote(entry: &Node) -> Remote {
    let url = entry.text("url").unwrap_or_default();
    let mut remote = Remote::new(url, RemoteProtocol::HttpThenSse);
    for (name, value) in entry.pairs_of("headers") {
        remote.add_header(name, value);
    }
    remote
}
