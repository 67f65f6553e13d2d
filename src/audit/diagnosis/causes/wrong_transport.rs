//! A right URL is contacted over a transport that its server does not speak.

use harnesses::model::entry::Transport;

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

const BRIDGE: &str =
    "Use the server's Streamable HTTP URL, often `/mcp`, or start it with `npx mcp-remote URL`";

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (harness, launching) = (evidence.harness_name(), evidence.launching());
    let url = evidence.entry.written.url()?;
    let diagnosis =
        match (evidence.failed().and_then(|failed| failed.answers_on), launching.sse_entry) {
            (Some(Transport::Sse), Some(keys)) => Diagnosis::fails(
                "it speaks only the old SSE transport, and the entry asks for Streamable HTTP",
                format!("Write {keys}"),
            ),
            (Some(Transport::Sse), None) => Diagnosis::fails(
                format!("it speaks only the old SSE transport, which {harness} lacks"),
                BRIDGE,
            ),
            (Some(_), _) => Diagnosis::fails(
                "it speaks Streamable HTTP, and the entry asks for the old SSE transport",
                format!("Write {}", launching.http_entry?),
            ),
            (None, None) if evidence.listed().is_none() && ends_in_sse(url.text()) => {
                launching.http_entry?;
                let message =
                    format!("the URL ends in `/sse`, and {harness} lacks the old SSE transport");
                Diagnosis::impairs(Kind::Transport, message, BRIDGE)
            }
            (None, _) => return None,
        };
    Some(diagnosis.at(&url.at))
}

fn ends_in_sse(url: &str) -> bool {
    url.split('?').next().unwrap_or(url).trim_end_matches('/').ends_with("/sse")
}
