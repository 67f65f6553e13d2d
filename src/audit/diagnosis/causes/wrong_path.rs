//! The host answers, but has no server at this path.

use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::mcp::FailureKind;

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    evidence.failed().filter(|failed| matches!(failed.kind, FailureKind::HttpStatus(404 | 405)))?;
    let written = evidence.entry.written.url()?;
    let fix = match url::Url::parse(written.text()).ok()?.path() {
        "/" => "Add the endpoint's path, often `/mcp`",
        path if path.ends_with('/') => {
            "Remove the final `/`, and check the rest against the server's manual"
        }
        path if path.ends_with("/sse") => {
            "Write `/mcp` for `/sse`, which many servers have retired"
        }
        _ => "Check the path against the server's manual. Some want a final `/`",
    };
    Some(Diagnosis::fails("its host has no MCP server at this path", fix).at(&written.at))
}
