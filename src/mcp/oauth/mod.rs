//! Finds out how to log in to a remote server by reading what it publishes. It only ever sends
//! GET, so it neither logs in nor registers a client. All text in what it returns is unmasked.
//!
//! ```text
//! 401 challenge -> protected-resource metadata (RFC 9728) -> authorization server (RFC 8414, OpenID)
//! ```

mod challenge;
mod fetch;
pub mod login;
mod metadata;
mod site;
mod zone;

use harnesses::host::Env;
use harnesses::model::launch::Remote;
use url::Url;

use super::{Deadline, Failure, http};
use challenge::Challenge;
use fetch::Fetcher;
pub use fetch::Miss;
pub use metadata::{AuthorizationServer, Resource};
use site::Site;

pub struct Discovery {
    pub challenge: Challenge,
    pub resource: Result<Resource, Miss>,
    pub authorization_server: Result<AuthorizationServer, Miss>,
}

impl Discovery {
    /// `refusal` is how the server turned a request away.
    pub async fn run(remote: &Remote, refusal: &Failure, env: &Env, by: Deadline) -> Self {
        let challenge = Challenge::parse(refusal.challenge.as_deref().unwrap_or_default());
        let (fetcher, home) = match Fetcher::open(remote, env, by).await {
            Ok(opened) => opened,
            Err(miss) => {
                let resource = Err(miss.clone());
                return Self { challenge, resource, authorization_server: Err(miss) };
            }
        };
        let found = find_resource(&fetcher, &home, &challenge).await;
        let named =
            found.as_ref().ok().and_then(|(resource, site)| Some((resource.issuer()?, site)));
        let authorization_server = match named {
            Some((issuer, site)) => find_issuer(&fetcher, site, issuer).await,
            // Before RFC 9728, the protocol had each server be its own authorization server.
            None => {
                let origin = fetcher.server.origin().ascii_serialization();
                find_issuer(&fetcher, &home, &origin).await
            }
        };
        Self { challenge, resource: found.map(|(resource, _)| resource), authorization_server }
    }

    /// Who hands out tokens, as the server names it.
    pub fn issuer(&self) -> Option<&str> {
        let named = self.resource.as_ref().ok().and_then(Resource::issuer);
        named.or_else(|| self.authorization_server.as_ref().ok()?.issuer())
    }
}

async fn find_resource(
    fetcher: &Fetcher<'_>,
    home: &Site,
    challenge: &Challenge,
) -> Result<(Resource, Site), Miss> {
    let (document, site) = match &challenge.resource_metadata {
        None => fetcher.first(home, metadata::resource_places(&fetcher.server)).await?,
        Some(pointer) => {
            let pointer = web_url(pointer)?;
            // The challenge came over an earlier connection, perhaps from another address.
            let from = if home.serves(&pointer) { home.clone() } else { home.judged_by_url() };
            fetcher.first(&from, vec![pointer]).await?
        }
    };
    Ok((Resource(document), site))
}

async fn find_issuer(
    fetcher: &Fetcher<'_>,
    from: &Site,
    issuer: &str,
) -> Result<AuthorizationServer, Miss> {
    let (document, _) = fetcher.first(from, metadata::issuer_places(&web_url(issuer)?)).await?;
    Ok(AuthorizationServer(document))
}

/// Without user info, which would be sent as a header.
pub fn web_url(text: &str) -> Result<Url, Miss> {
    let invalid = || Miss::Faulty("is at no valid http or https URL".into());
    let mut url = http::web_url(text).ok_or_else(invalid)?;
    let _ = (url.set_username(""), url.set_password(None));
    Ok(url)
}
