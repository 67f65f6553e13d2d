//! The checks on what the handshake and the tool list showed.

use std::collections::HashSet;

use harnesses::model::entry::Transport;
use harnesses::model::offer::tool_name;
use rmcp::model::ProtocolVersion;
use serde_json::Value;

use crate::base::prose::{counted, some_of};
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::test::part::Check;
use crate::mcp::catalog::Listed;

const CAPABILITIES_SHOWN: usize = 12;

/// What the first connection showed.
pub struct ServerFacts<'a> {
    pub listed: &'a Listed,
    /// The capabilities as the server sent them, unmasked.
    pub capabilities: &'a Value,
    pub transport: Transport,
    pub version: Safe,
}

impl ServerFacts<'_> {
    /// Whether it speaks 2026-07-28 or later, which has no `initialize`, sessions or `ping`.
    pub fn is_modern(&self) -> bool {
        self.version.as_str() >= ProtocolVersion::V_2026_07_28.as_str()
    }

    pub fn declares(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }
}

pub fn handshake(server: &ServerFacts) -> Check {
    const ID: &str = "handshake";
    let given = |text: &Option<Safe>| text.clone().filter(|text| !text.as_str().trim().is_empty());
    match given(&server.listed.server_name).zip(given(&server.listed.server_version)) {
        Some((name, version)) => Check::passed(ID, safe!("it is {} {}", name, version)),
        None => Check::failed(
            ID,
            "it does not give both its name and its version",
            "set `name` and `version` in the server's info",
        ),
    }
}

pub fn version(server: &ServerFacts) -> Check {
    const ID: &str = "version";
    let version = &server.version;
    let is_known =
        ProtocolVersion::KNOWN_VERSIONS.iter().any(|known| known.as_str() == version.as_str());
    if !is_known {
        let detail = safe!("it speaks {}, which is no published version", version);
        Check::failed(ID, detail, "answer with a published protocol version")
    } else if version.as_str() < ProtocolVersion::V_2025_06_18.as_str() {
        let detail = safe!("it speaks only {}, which has no structured results", version);
        Check::failed(ID, detail, "update the MCP SDK")
    } else {
        Check::passed(ID, safe!("it speaks {}", version))
    }
}

pub fn paging(listed: &Listed) -> Check {
    const ID: &str = "paging";
    let tools = &listed.catalogue.tools;
    let (first, later) = tools.split_at(listed.catalogue.first_page.min(tools.len()));
    let on_first: HashSet<&str> = first.iter().map(tool_name).collect();
    if listed.cursor_looped {
        let fix = "leave `nextCursor` out of the last page";
        Check::failed(ID, "a page cursor repeats, so the tool list never ends", fix)
    } else if later.iter().any(|tool| on_first.contains(tool_name(tool))) {
        let fix = "start each page where its cursor points";
        Check::failed(ID, "a later page repeats tools of the first", fix)
    } else {
        let pages = if later.is_empty() { "one page" } else { "several pages" };
        let tools = counted(tools.len(), "tool");
        Check::passed(ID, safe!("the list of {} ends after {}", tools, pages))
    }
}

pub fn shown(server: &ServerFacts, mask: &Mask) -> [Check; 2] {
    let transport = match server.transport {
        Transport::Stdio => "stdio",
        Transport::Http => "Streamable HTTP",
        Transport::Sse => "HTTP+SSE, which is deprecated",
        Transport::WebSocket => "WebSocket",
    };
    let declared = server.capabilities.as_object().into_iter().flat_map(|map| map.keys());
    let optional = declared.filter(|name| *name != "tools" && server.declares(name));
    let optional: Vec<Safe> = optional.map(|name| mask.line(name).cut(40)).collect();
    let optional =
        if optional.is_empty() { "none".into() } else { some_of(&optional, CAPABILITIES_SHOWN) };
    [Check::shown("transport", transport), Check::shown("optional-capabilities", optional)]
}
