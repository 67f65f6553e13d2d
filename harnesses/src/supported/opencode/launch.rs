//! How OpenCode starts or reaches a merged entry.

use std::path::Path;
use std::time::Duration;

use super::profile::NAME;
use crate::document::{Diagnostic, Node};
use crate::host::{Host, normalize};
use crate::model::launch::{Launch, Process, Remote, RemoteProtocol, Target};

pub fn is_remote(entry: &Node) -> bool {
    entry.text("type") == Some("remote")
}

pub fn of(host: &Host, entry: &Node) -> Result<Launch, Diagnostic> {
    if let Some(problem) = fault(entry) {
        return Err(problem);
    }
    let target = if is_remote(entry) {
        let url = entry.text("url").unwrap_or_default();
        let mut remote = Remote::new(url, RemoteProtocol::HttpThenSse);
        entry.pairs_of("headers").for_each(|(name, value)| remote.add_header(name, value));
        Target::Remote(remote)
    } else {
        Target::Stdio(process(host, entry))
    };
    let timeout = entry.get("timeout").and_then(Node::as_number);
    Ok(Launch { target, timeout: timeout.map(|ms| Duration::from_millis(ms as u64)) })
}

/// What keeps a valid entry from ever starting.
pub fn fault(entry: &Node) -> Option<Diagnostic> {
    let fault = if is_remote(entry) { url_fault(entry)? } else { command_fault(entry)? };
    Some(Diagnostic::invalid_entry(NAME, &fault))
}

fn url_fault(entry: &Node) -> Option<Diagnostic> {
    let url = entry.get("url")?;
    let text = url.as_str()?;
    // Another harness's placeholder has a rule of its own.
    (!text.contains(['{', '$']) && url::Url::parse(text).is_err())
        .then(|| Diagnostic::partial_url("url", url))
}

fn command_fault(entry: &Node) -> Option<Diagnostic> {
    let command = entry.get("command")?;
    let Some(program) = command.as_list()?.first().filter(|word| word.as_str() != Some("")) else {
        let fix = "Name the program in it";
        return Some(Diagnostic::malformed(&command.at, "an empty `command`", fix));
    };
    let fault = Diagnostic::unsplit_command(program, &['{'])?;
    Some(fault.at(&command.at).fix("Make each word an item of `command`"))
}

fn process(host: &Host, entry: &Node) -> Process {
    let mut process = Process::new(entry.strings_of("command"), host.env.clone());
    if process.program() == "opencode" {
        process.env.set("BUN_BE_BUN", "1");
    }
    process.env.extend(entry.pairs_of("environment"));
    let folder = entry.text("cwd").map(|cwd| normalize(Path::new(cwd)));
    // Normalizing `.` gives an empty path, but `.` must stay, as it asks for the project's folder.
    process.folder = folder.map(|path| if path.as_os_str().is_empty() { ".".into() } else { path });
    process
}
