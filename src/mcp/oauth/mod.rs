//! Finds out how to log in to a remote server by reading what it publishes. It only ever sends
//! GET, so it neither logs in nor registers a client. All text in what it returns is unmasked.
//!
//! ```text
//! 401 challenge -> protected-resource metadata (RFC 9728) -> authorization server (RFC 8414, OpenID)
//! ```

mod address;
mod challenge;
mod fetch;
pub mod login;
mod metadata;
mod origin;

use harnesses::model::launch::Remote;

use super::{Deadline, Failure};
use crate::mcp::http::Network;
use challenge::Challenge;
use fetch::{Document, Fetcher};
pub use metadata::{AuthorizationServer, Resource};
pub use origin::{FetchError, web_url};

pub struct Discovery {
    pub challenge: Challenge,
    pub resource: Result<Resource, FetchError>,
    pub authorization_server: Result<AuthorizationServer, FetchError>,
}

impl Discovery {
    /// `refusal` is the 401 or 403 with which the server answered a request.
    pub async fn run(
        remote: &Remote,
        refusal: &Failure,
        network: &Network,
        deadline: Deadline,
    ) -> Self {
        let challenge = Challenge::parse(refusal.challenge.as_deref().unwrap_or_default());
        let fetcher = match Fetcher::open(remote, network, deadline).await {
            Ok(fetcher) => fetcher,
            Err(error) => {
                let resource = Err(error.clone());
                return Self { challenge, resource, authorization_server: Err(error) };
            }
        };
        let found = find_resource(&fetcher, &challenge).await;
        let authorization_server = find_issuer(&fetcher, found.as_ref().ok()).await;
        Self { challenge, resource: found.map(|found| Resource(found.json)), authorization_server }
    }

    /// The authorization server that issues tokens, as the server names it.
    pub fn issuer(&self) -> Option<&str> {
        let named = self.resource.as_ref().ok().and_then(Resource::issuer);
        named.or_else(|| self.authorization_server.as_ref().ok()?.issuer())
    }
}

async fn find_resource(fetcher: &Fetcher<'_>, hint: &Challenge) -> Result<Document, FetchError> {
    let start = &fetcher.start;
    let Some(pointer) = &hint.resource_metadata else {
        return fetcher.first(start, metadata::resource_urls(&fetcher.server)).await;
    };
    let pointer = web_url(pointer)?;
    // The challenge came over an earlier connection, perhaps from another address.
    let from = if start.serves(&pointer) { start.clone() } else { start.classified_by_url() };
    fetcher.first(&from, vec![pointer]).await
}

async fn find_issuer(
    fetcher: &Fetcher<'_>,
    resource: Option<&Document>,
) -> Result<AuthorizationServer, FetchError> {
    // Before RFC 9728, the protocol had each server be its own authorization server.
    let own = fetcher.server.origin().ascii_serialization();
    let named = resource.and_then(|found| Some((metadata::issuer_in(&found.json)?, &found.origin)));
    let (issuer, from) = named.unwrap_or((&own, &fetcher.start));
    let found = fetcher.first(from, metadata::issuer_urls(&web_url(issuer)?)).await?;
    Ok(AuthorizationServer(found.json))
}
