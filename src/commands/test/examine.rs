//! Talks to the server: lists its tools, runs the protocol checks and makes the calls.

use harnesses::model::entry::Transport;
use harnesses::model::launch::Target;

use super::calls;
use super::part::Part;
use super::plan::{Choices, Plan};
use super::protocol::{self, ServerFacts};
use super::session::Session;
use crate::base::redact::Mask;
use crate::mcp::catalog::Listed;
use crate::mcp::http::{Endpoint, Network};
use crate::mcp::{self, Connector, Deadline, Failure};

pub struct Examined {
    pub listed: Listed,
    /// Holds the result of each call that was made.
    pub plan: Plan,
    pub protocol: Option<Part>,
}

/// Fails only if the server cannot be listed. A dry run sends nothing after the listing.
pub async fn examine(
    connector: &Connector,
    network: &Network,
    choices: &Choices,
    mask: &Mask,
) -> Result<Examined, Failure> {
    let connection = connector.open().await?;
    let listing = mcp::list(&connection, Deadline::after(connector.job.timeout)).await?;
    let (tools, capabilities) = (listing.catalogue.tools.clone(), listing.capabilities.clone());
    let listed = Listed::new(listing, mask);
    let mut plan = Plan::new(&tools, &listed.catalogue.tools, choices, mask);
    if choices.dry_run {
        return Ok(Examined { listed, plan, protocol: None });
    }

    let transport = connection.transport();
    let version = listed.protocol_version.clone().unwrap_or_default();
    let server = ServerFacts { listed: &listed, capabilities: &capabilities, transport, version };
    let mut session = Session::new(connector, connection);
    let endpoint = match &connector.job.target {
        Target::Remote(remote) => Some(Endpoint::new(remote.url(), &remote.headers, network)?),
        Target::Stdio(_) => None,
    };
    let probed = protocol::probe(&mut session, &server, endpoint, mask).await;
    // A remote server is not pinged, since it may count every request against a rate limit.
    let pings = probed.answers_ping && transport == Transport::Stdio;
    calls::run(&mut plan, &mut session, pings, mask).await;
    Ok(Examined { listed, plan, protocol: Some(probed.finish(&session)) })
}
