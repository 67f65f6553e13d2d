//! An origin whose addresses were judged, with a client that connects to those and no others.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use harnesses::host::Env;
use url::Url;

use super::Miss;
use super::zone::Zone;
use crate::mcp::http::{HttpClient, address, is_loopback, is_proxied};

#[derive(Clone)]
pub struct Site {
    pub client: HttpClient,
    url: Url,
    zone: Zone,
}

impl Site {
    /// The server that the user named, wherever it is. A name behind a proxy counts as public.
    pub async fn home(url: &Url, env: &Env) -> Result<Self, Miss> {
        let addresses = match is_proxied(url, env) {
            true => written_addresses(url),
            false => look_up(url).await.ok_or_else(unknown_host)?,
        };
        Self::pin(url, &addresses, env)
    }

    /// The site of a URL that this one has named.
    pub async fn lead_to(&self, url: &Url, env: &Env) -> Result<Self, Miss> {
        if self.serves(url) {
            return Ok(self.clone());
        }
        let proxied = is_proxied(url, env);
        let unjudged =
            || Miss::Unknown("is behind the proxy, at an address that cannot be judged".into());
        let addresses = look_up(url).await;
        let addresses =
            addresses.ok_or_else(|| if proxied { unjudged() } else { unknown_host() })?;
        if !self.zone.may_lead_to(&addresses) {
            return Err(Miss::Faulty(
                "is at a private address, where toolscore does not follow".into(),
            ));
        }
        // The proxy looks the name up again, and only a certificate then ties it to the host.
        if proxied && url.domain().is_some() && url.scheme() != "https" {
            return Err(unjudged());
        }
        Self::pin(url, &addresses, env)
    }

    pub fn serves(&self, url: &Url) -> bool {
        self.url.origin() == url.origin()
    }

    /// The same site, public unless its URL alone says otherwise.
    pub fn judged_by_url(&self) -> Self {
        Self { zone: Zone::of_speaker(&written_addresses(&self.url)), ..self.clone() }
    }

    fn pin(url: &Url, addresses: &[IpAddr], env: &Env) -> Result<Self, Miss> {
        // Port 0 stands for the URL's own.
        let sockets: Vec<_> = addresses.iter().map(|&it| SocketAddr::new(it, 0)).collect();
        let client = HttpClient::pinned(url, &sockets, env);
        let client = client.map_err(|failure| Miss::Unknown(failure.cause.into()))?;
        Ok(Self { client, url: url.clone(), zone: Zone::of_speaker(addresses) })
    }
}

fn unknown_host() -> Miss {
    Miss::Faulty("could not be reached: the host name was not found".into())
}

/// Those that need no look-up.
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
    use harnesses::host::Os;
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
        let site = Site::pin(&url, &[socket.ip()], &Env::new(Os::Linux)).unwrap();
        let response = site.client.send(Method::GET, url, Default::default(), None).await.unwrap();
        assert_eq!(response.status(), 204);
        assert_eq!((site.zone, site.judged_by_url().zone), (Zone::Loopback, Zone::Public));
    }
}
