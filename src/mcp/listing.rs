//! Reads a server's whole tool list.

use std::collections::HashSet;
use std::time::Duration;

use harnesses::model::entry::Transport;
use harnesses::model::offer::Catalogue;
use serde_json::{Value, json};

use super::limits::{Deadline, Limit, MAX_PAGES, tools_fit};
use super::{Connection, Failure, FailureKind, Reply, Request};
use crate::base::redact::Excerpt;

/// If the tools keep changing while they are listed, the last of this many listings is used.
const MAX_ROUNDS: usize = 3;
/// The pause before the first retry. Each further one doubles it.
const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub struct Listing {
    pub catalogue: Catalogue,
    pub server_name: Option<String>,
    pub server_version: Option<String>,
    pub protocol_version: String,
    pub capabilities: Value,
    /// Lines on stdout that were no protocol messages.
    pub noise_lines: usize,
    /// A page cursor repeated, which ended the list.
    pub cursor_looped: bool,
    /// The end of its stderr.
    pub stderr: Excerpt,
}

#[derive(Default)]
struct Pages {
    tools: Vec<Vec<Value>>,
    looped: bool,
}

pub async fn list(connection: &Connection, deadline: Deadline) -> Result<Listing, Failure> {
    let handshake = connection.link.dispatcher.handshake();
    let capabilities = &handshake["capabilities"];
    let pages = match capabilities["tools"] {
        Value::Null if !connection.client.lists_undeclared_tools => Pages::default(),
        _ => settled_pages(connection, deadline).await?,
    };
    let first_page = pages.tools.first().map_or(0, Vec::len);
    let tools: Vec<Value> = pages.tools.into_iter().flatten().collect();
    if !tools_fit(&tools) {
        return Err(Limit::Tools.into());
    }
    let identity = handshake.get("serverInfo");
    let identity = identity.unwrap_or(&handshake["_meta"]["io.modelcontextprotocol/serverInfo"]);
    let text = |value: &Value| value.as_str().map(str::to_owned);
    Ok(Listing {
        catalogue: Catalogue {
            first_page,
            tools,
            instructions: text(&handshake["instructions"]),
            offers_resources: !capabilities["resources"].is_null(),
            has_parameter_headers: connection.transport() == Transport::Http
                && handshake.get("supportedVersions").is_some(),
        },
        server_name: text(&identity["name"]),
        server_version: text(&identity["version"]),
        protocol_version: connection.protocol_version(),
        capabilities: capabilities.clone(),
        noise_lines: connection.noise_lines(),
        cursor_looped: pages.looped,
        stderr: connection.link.stderr(),
    })
}

/// Some servers add tools once they know the client, and say so while we are listing.
async fn settled_pages(connection: &Connection, deadline: Deadline) -> Result<Pages, Failure> {
    let dispatcher = &connection.link.dispatcher;
    for _ in 1..MAX_ROUNDS {
        let changes = dispatcher.list_changes();
        let pages = all_pages(connection, deadline).await?;
        if dispatcher.list_changes() == changes {
            return Ok(pages);
        }
    }
    all_pages(connection, deadline).await
}

async fn all_pages(connection: &Connection, deadline: Deadline) -> Result<Pages, Failure> {
    let link = &connection.link;
    link.dispatcher.reset_limits();
    let mut pages = Pages::default();
    let mut cursors = HashSet::new();
    let mut params = json!({});
    while pages.tools.len() < MAX_PAGES {
        let reply = page(connection, params, deadline).await?;
        let mut page = reply.map_err(|error| link.explain(error.failure("tools/list")))?;
        let Some(Value::Array(tools)) = page.get_mut("tools").map(Value::take) else {
            return Err(link.explain(Failure::broken("answered tools/list without a tool list")));
        };
        let cursor = page["nextCursor"].take();
        let is_last = cursor.is_null() || cursor == "" && !connection.client.follows_empty_cursor;
        pages.looped = !is_last && !cursors.insert(cursor.to_string());
        if pages.looped && connection.client.rejects_repeated_cursor {
            let failure = Failure::broken("repeats a page cursor in its tool list");
            return Err(link
                .explain(failure.fix("Have the server leave `nextCursor` out of its last page")));
        }
        // A server that ignores the cursor sends the same page again.
        if !(pages.looped && pages.tools.contains(&tools)) {
            pages.tools.push(tools);
        }
        if is_last || pages.looped {
            return Ok(pages);
        }
        params = json!({"cursor": cursor});
    }
    Err(link.explain(Limit::Pages.into()))
}

/// Asks for one page, and again after an HTTP error as often as the harness would.
async fn page(connection: &Connection, params: Value, deadline: Deadline) -> Reply {
    let client = connection.client;
    let ask = || connection.exchange(Request::new("tools/list", params.clone()), deadline);
    for attempt in 0..client.retries {
        match ask().await {
            Err(Failure { kind: FailureKind::HttpStatus(status), .. })
                if status >= 500 || status == 429 && client.retries_when_limited => {}
            reply => return reply,
        }
        deadline.bound(tokio::time::sleep(FIRST_PAUSE * (1 << attempt))).await?;
    }
    ask().await
}
