//! An HTTP client that stays on one origin. It describes errors in its own words, because the
//! libraries' messages can quote a URL.

use std::error::Error;
use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;

use reqwest::header::HeaderMap;
use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Client, ClientBuilder, Method, Proxy, Response};
use url::Url;

use super::network::{Authorities, Network};
use super::proxy;
use crate::mcp::Failure;
use crate::mcp::FailureKind::{self, Tls, Unreachable};
use crate::mcp::failure::{CHECK_ENDPOINT, CHECK_PROXY};
use crate::mcp::runtime::lock;

const MAX_REDIRECTS: usize = 10;
const USER_AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));

/// Reading the system's certificates takes longer than many a listing, so clients are shared.
static CLIENTS: Mutex<Vec<HttpClient>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct HttpClient {
    client: Client,
    tls: bool,
    proxy: Option<Url>,
    authorities: Option<Authorities>,
}

impl HttpClient {
    /// A client for requests to `url`'s origin, through the network's proxy for it.
    pub fn new(url: &Url, network: &Network) -> Result<Self, Failure> {
        let proxy = proxy::for_url(url, &network.env)?;
        let (mut clients, tls) = (lock(&CLIENTS), needs_tls(url, &proxy));
        let is_same = |known: &&Self| {
            (known.tls, &known.proxy, &known.authorities) == (tls, &proxy, &network.authorities)
        };
        if let Some(known) = clients.iter().find(is_same) {
            return Ok(known.clone());
        }
        let builder = Client::builder().redirect(Policy::custom(within_origin));
        let client = Self::build(builder, url, proxy, network)?;
        clients.push(client.clone());
        Ok(client)
    }

    /// Connects to `addresses` without looking `url`'s host up again, and follows no redirect.
    /// A proxy makes its own look-up.
    pub fn pinned(url: &Url, addresses: &[SocketAddr], network: &Network) -> Result<Self, Failure> {
        let proxy = proxy::for_url(url, &network.env)?;
        let mut builder = Client::builder().redirect(Policy::none());
        if let (Some(name), None) = (url.domain(), &proxy) {
            builder = builder.resolve_to_addrs(name, addresses);
        }
        Self::build(builder, url, proxy, network)
    }

    fn build(
        builder: ClientBuilder,
        url: &Url,
        proxy: Option<Url>,
        network: &Network,
    ) -> Result<Self, Failure> {
        // reqwest panics without a provider. Installing it a second time changes nothing.
        #[cfg(not(windows))]
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds faster")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let tls = needs_tls(url, &proxy);
        let unusable = |_| match tls {
            true => {
                Failure::unreachable("needs TLS, but this system has no usable CA certificates")
                    .fix("Install the system's CA certificates")
            }
            false => Failure::unreachable("could not be reached: no HTTP client could be set up"),
        };
        // A pooled connection may close just as it is reused, which would fail a working server.
        // Retrying is not safe either, because a tool could run twice.
        let builder = builder.pool_max_idle_per_host(0);
        let mut builder = builder.user_agent(USER_AGENT).referer(false).no_proxy();
        if let Some(proxy) = &proxy {
            builder = builder.proxy(Proxy::all(proxy.clone()).map_err(unusable)?);
        }
        if !tls {
            builder = builder.tls_certs_only([]);
        } else if let Some(authorities) = &network.authorities {
            builder = super::tls::trust(builder, authorities);
        }
        let authorities = network.authorities.clone();
        Ok(Self { client: builder.build().map_err(unusable)?, tls, proxy, authorities })
    }

    /// An error status is returned as a response. So is a redirect to another origin, which is not
    /// followed.
    pub async fn send(
        &self,
        method: Method,
        url: Url,
        headers: HeaderMap,
        body: Option<String>,
    ) -> Result<Response, Failure> {
        let mut request = self.client.request(method, url).headers(headers);
        if let Some(body) = body {
            request = request.body(body);
        }
        request.send().await.map_err(|error| self.explain(&error))
    }

    pub(super) fn is_proxied(&self) -> bool {
        self.proxy.is_some()
    }

    fn explain(&self, error: &reqwest::Error) -> Failure {
        if error.is_redirect() {
            let cause = format!("redirected more than {MAX_REDIRECTS} times");
            return Failure::unreachable(cause).fix(CHECK_ENDPOINT);
        }
        if error.is_builder() {
            return bad_url();
        }
        if !error.is_connect() {
            return Failure::ended("closed the connection without a valid HTTP answer");
        }
        let (kind, obstacle) = self.obstacle(error);
        let route = if self.is_proxied() { " through the proxy" } else { "" };
        let failure = Failure::new(kind, format!("could not be reached{route}: {obstacle}"));
        if self.is_proxied() && kind == Unreachable { failure.fix(CHECK_PROXY) } else { failure }
    }

    /// Finds why no connection was made. The libraries underneath keep their error types private,
    /// so their messages have to be matched.
    fn obstacle(&self, error: &reqwest::Error) -> (FailureKind, &'static str) {
        const BY_WORDING: [(&str, FailureKind, &str); 9] = [
            ("dns error", Unreachable, "the host name was not found"),
            ("proxy authorization required", Unreachable, "the proxy asks for credentials"),
            ("tunnel error: unsuccessful", Unreachable, "the proxy refused the tunnel"),
            ("certificate expired", Tls, "its TLS certificate has expired"),
            ("not valid for name", Tls, "its TLS certificate is for another host"),
            ("certificate", Tls, "its TLS certificate is not trusted"),
            ("tcp connect error", Unreachable, "the connection failed"),
            ("tcp open error", Unreachable, "the connection failed"),
            ("tunnel", Unreachable, "the proxy broke off the tunnel"),
        ];
        let sources = || std::iter::successors(error.source(), |&error| error.source());
        let kind = sources()
            .filter_map(|cause| cause.downcast_ref::<io::Error>())
            .last()
            .map(io::Error::kind);
        let wording =
            sources().map(|cause| format!("{cause}\n")).collect::<String>().to_lowercase();
        match (kind, BY_WORDING.iter().find(|(words, ..)| wording.contains(words))) {
            (Some(io::ErrorKind::ConnectionRefused), _) => {
                (Unreachable, "the connection was refused")
            }
            (_, Some(&(_, kind, obstacle))) => (kind, obstacle),
            (_, None) if self.tls => (Tls, "the TLS handshake failed"),
            (_, None) => (Unreachable, "the connection failed"),
        }
    }
}

pub fn bad_url() -> Failure {
    Failure::unreachable("has no valid http or https URL")
        .fix("Give the whole address, such as https://example.com/mcp")
}

fn needs_tls(url: &Url, proxy: &Option<Url>) -> bool {
    proxy.iter().chain([url]).any(|url| url.scheme() == "https")
}

/// Follows redirects only within one origin. reqwest's default would send `x-api-key` and similar
/// headers wherever a server points.
fn within_origin(attempt: Attempt) -> Action {
    if attempt.previous().iter().any(|url| url.origin() != attempt.url().origin()) {
        attempt.stop()
    } else if attempt.previous().len() > MAX_REDIRECTS {
        attempt.error("too many redirects")
    } else {
        attempt.follow()
    }
}
