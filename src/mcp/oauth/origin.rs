//! An origin whose addresses were looked up and checked once, with a client that connects only to
//! those addresses. This prevents DNS rebinding.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use url::Url;

use super::address::AddressClass;
use crate::mcp::http::{HttpClient, Network, address, is_loopback, is_proxied};
use crate::mcp::{Failure, FailureKind};

/// Why there is no document. The texts are clauses in our own words, with the document as subject.
#[derive(Clone, Debug, PartialEq)]
pub enum FetchError {
    Absent,
    Faulty(String),
    /// It could not be fetched, but it may well exist.
    Unknown(String),
}

impl From<Failure> for FetchError {
    fn from(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::TimedOut => Self::Unknown(failure.cause.into()),
            _ => Self::Faulty(failure.cause.into()),
        }
    }
}

/// Parses an http or https URL and drops its user info, which would be sent as a header.
pub fn web_url(text: &str) -> Result<Url, FetchError> {
    let invalid = || FetchError::Faulty("is at no valid http or https URL".into());
    let mut url = crate::mcp::http::web_url(text).ok_or_else(invalid)?;
    let _ = (url.set_username(""), url.set_password(None));
    Ok(url)
}

#[derive(Clone)]
pub struct PinnedOrigin {
    pub client: HttpClient,
    url: Url,
    class: AddressClass,
}

impl PinnedOrigin {
    /// The origin of the server that the user named, which may be at any address. A name behind a
    /// proxy counts as public.
    pub async fn of_server(url: &Url, network: &Network) -> Result<Self, FetchError> {
        let addresses = match is_proxied(url, network) {
            true => written_addresses(url),
            false => look_up(url).await.ok_or_else(unknown_host)?,
        };
        Self::pin(url, &addresses, network)
    }

    /// The origin of a URL that this one referred to. Fails if it is more private than this one.
    pub async fn follow(&self, url: &Url, network: &Network) -> Result<Self, FetchError> {
        if self.serves(url) {
            return Ok(self.clone());
        }
        let proxied = is_proxied(url, network);
        let unclassified = || {
            FetchError::Unknown("is behind the proxy, at an address that cannot be judged".into())
        };
        let addresses = look_up(url).await;
        let addresses =
            addresses.ok_or_else(|| if proxied { unclassified() } else { unknown_host() })?;
        if !self.class.may_refer_to(&addresses) {
            let cause = "is at a private address, where toolscore does not follow";
            return Err(FetchError::Faulty(cause.into()));
        }
        // The proxy looks the name up again, and only a certificate then ties it to the host.
        if proxied && url.domain().is_some() && url.scheme() != "https" {
            return Err(unclassified());
        }
        Self::pin(url, &addresses, network)
    }

    pub fn serves(&self, url: &Url) -> bool {
        self.url.origin() == url.origin()
    }

    /// The same origin, taken to be public unless its URL is a private address or `localhost`.
    pub fn classified_by_url(&self) -> Self {
        Self { class: AddressClass::of_host(&written_addresses(&self.url)), ..self.clone() }
    }

    fn pin(url: &Url, addresses: &[IpAddr], network: &Network) -> Result<Self, FetchError> {
        // Port 0 stands for the URL's own.
        let sockets: Vec<_> = addresses.iter().map(|&ip| SocketAddr::new(ip, 0)).collect();
        let client = HttpClient::pinned(url, &sockets, network);
        let client = client.map_err(|failure| FetchError::Unknown(failure.cause.into()))?;
        Ok(Self { client, url: url.clone(), class: AddressClass::of_host(addresses) })
    }
}

fn unknown_host() -> FetchError {
    FetchError::Faulty("could not be reached: the host name was not found".into())
}

/// The URL's addresses, if they are known without a DNS look-up.
fn written_addresses(url: &Url) -> Vec<IpAddr> {
    match address(url) {
        Some(address) => vec![address],
        None if is_loopback(url) => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        None => Vec::new(),
    }
}

async fn look_up(url: &Url) -> Option<Vec<IpAddr>> {
    let mut addresses = written_addresses(url);
    if addresses.is_empty() {
        let found = tokio::net::lookup_host((url.domain()?, 0)).await.ok()?;
        addresses.extend(found.map(|socket| socket.ip()));
    }
    (!addresses.is_empty()).then_some(addresses)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use harnesses::host::{Host, Memory};
    use reqwest::Method;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn the_judged_address_is_the_one_connected_to() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let socket = listener.local_addr().unwrap();
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await.unwrap();
            assert!(stream.read(&mut [0; 1024]).await.unwrap() > 0);
            stream.write_all(b"HTTP/1.1 204 \r\n\r\n").await.unwrap();
        });
        // No look-up can find this name.
        let url: Url = format!("http://pinned.invalid:{}/", socket.port()).parse().unwrap();
        let host = Host::new(Arc::new(Memory::default()), "/home".into(), "/".into());
        let origin = PinnedOrigin::pin(&url, &[socket.ip()], &Network::own(&host)).unwrap();
        let response =
            origin.client.send(Method::GET, url, Default::default(), None).await.unwrap();
        assert_eq!(response.status(), 204);
        assert_eq!(
            (origin.class, origin.classified_by_url().class),
            (AddressClass::Loopback, AddressClass::Public)
        );
    }
}
