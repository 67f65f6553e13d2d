//! The command starts an HTTP server, which never reads its stdin.

use crate::audit::diagnosis::evidence::has_any;
use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::base::redact::Safe;

const LISTENING: [&str; 9] = [
    "running on http",
    "running at http",
    "listening on",
    "listening at",
    "started on port",
    "running on port",
    "serving on",
    "available at http",
    "server started at http",
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    if !evidence.timed_out() || evidence.local().is_none() {
        return None;
    }
    let is_address =
        |line: &Safe| has_any(line, &LISTENING) && !has_any(line, &["stdio", "stdin", "callback"]);
    let line = evidence.output().find(is_address);
    let words = evidence.entry.written.words();
    let is_asked_to = words.iter().flat_map(|word| word.split('=')).any(|word| {
        ["--http", "--sse", "http", "sse", "streamable-http", "streamableHttp"].contains(&word)
    });
    if line.is_none()
        && (!is_asked_to || evidence.runs(&["mcp-remote", "mcp-proxy", "supergateway"]))
    {
        return None;
    }
    let remote = evidence
        .launching()
        .http_entry
        .map(|keys| format!(". Or run it yourself, and write {keys}"));
    let fix = format!(
        "Start it in its stdio mode, often `--transport stdio` or `--stdio`{}",
        remote.unwrap_or_default()
    );
    Some(Diagnosis::fails("it listens on HTTP, and does not answer on stdio", fix).shown_by(line))
}
