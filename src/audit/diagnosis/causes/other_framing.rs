//! The server does not write one message a line.

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let failed = evidence.failed().filter(|_| evidence.local().is_some())?;
    let starts_with = |start: &str| {
        evidence.output().find(|line| line.as_str().to_lowercase().starts_with(start))
    };
    let (how, line) = if let Some(line) = starts_with("content-length:") {
        ("frames its messages with `Content-Length` headers", Some(line))
    } else if let Some(line) = starts_with("\"jsonrpc\":") {
        ("spreads each message over several lines", Some(line))
    } else if failed.has_open_message {
        ("ends its messages without a newline", None)
    } else {
        return None;
    };
    let message = format!("it {how}, and MCP takes one message a line");
    let fix = "Update the server, or ask its author to write each message as one line";
    Some(Diagnosis::fails(message, fix).shown_by(line))
}
